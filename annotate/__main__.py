"""Runs the `nunchi` command as `python -m annotate`."""

from annotate.cli import main

main()
