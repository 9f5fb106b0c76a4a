"""Tables from a survey's opinions."""
