"""Tables from systems' replies to multiple-choice questions."""
