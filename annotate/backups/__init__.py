"""A whole installation in one file, for either database and for every later version."""
