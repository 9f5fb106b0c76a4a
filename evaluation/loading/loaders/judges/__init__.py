"""Loaders of what judges gave: models and metrics, which are never assessors."""
