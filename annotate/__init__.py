"""The site: all that a person or a client touches."""
