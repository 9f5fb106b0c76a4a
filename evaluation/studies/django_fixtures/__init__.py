"""Django's JSON fixtures, and the checks that they pass."""
