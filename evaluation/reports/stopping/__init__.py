"""What a study that stops early reports."""
