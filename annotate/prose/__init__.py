"""Users' and models' text as safe HTML."""
