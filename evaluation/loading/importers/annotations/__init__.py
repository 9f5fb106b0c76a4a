"""Importers of what people marked in other annotation tools."""
