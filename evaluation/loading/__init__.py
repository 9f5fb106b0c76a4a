"""Loading a file's rows into a study's tables."""
