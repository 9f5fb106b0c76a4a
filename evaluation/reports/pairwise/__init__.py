"""Tables from pairwise votes."""
