"""Tables about assessors and participants."""
