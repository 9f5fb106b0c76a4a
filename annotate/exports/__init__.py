"""Exporting tables, reports, plots and bundles, for pages, the API and commands. Each is logged.

Each is read from one snapshot, so it holds no write lock and waits for none.

Reports are imported inside functions, because pandas, SciPy and matplotlib would slow every
command's start.
"""
