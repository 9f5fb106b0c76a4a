"""Files and study files in, rows of a study out."""
