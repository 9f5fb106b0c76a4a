"""What becomes of stored rows when a load or an edit changes them."""
