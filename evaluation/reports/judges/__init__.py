"""The figures of judges, which never enter those of the assessors."""
