"""What Nunchi adds to the database layer. It imports no model."""
