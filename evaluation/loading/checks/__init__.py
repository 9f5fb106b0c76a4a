"""What a file's rows are checked for as a whole, beyond their cells."""
