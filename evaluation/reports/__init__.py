"""One query of observations, and the tables made from it."""
