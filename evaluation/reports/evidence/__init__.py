"""The answers behind a report's figures, and all that was said of them."""
