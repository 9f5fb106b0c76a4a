"""Accounts, private links, API tokens, and who may open what."""
