"""How a file lays its table out: a column for each system, criterion or assessor, or nested."""
