"""Bytes to rows and back, in every file format."""
