"""The study itself. Knows no request and no page."""
