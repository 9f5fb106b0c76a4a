"""How a unit is put to a system, and how a choice is read from the reply."""
