"""Tables from ratings: scores, agreement, differences and power."""
