"""Backing a whole installation up to one file, and restoring it into either database."""
