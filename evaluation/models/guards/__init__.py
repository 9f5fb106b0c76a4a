"""The checks on saving and deleting that every route passes, the admin and fixtures included."""
