"""Building the prompt for a unit, and parsing the model's reply."""
