"""The pages that start a round, and that show all of them."""
