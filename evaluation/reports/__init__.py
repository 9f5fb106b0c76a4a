"""Result tables from one query of the judgments that count, and the report that shows them."""
