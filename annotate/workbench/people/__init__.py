"""The pages about a study's assessors and participants."""
