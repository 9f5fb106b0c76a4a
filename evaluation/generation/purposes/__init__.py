"""What a model is called for: answers, drafts and the reading of choices."""
