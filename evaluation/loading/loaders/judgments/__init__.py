"""Loading what people said of answers and units."""
