"""Invitation links, and who may open what."""
