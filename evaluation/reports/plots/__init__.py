"""A report's plots as files. Importing `drawing` loads matplotlib, which is slow."""

PLOT_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
