"""The pages on which a lead designs a study."""
