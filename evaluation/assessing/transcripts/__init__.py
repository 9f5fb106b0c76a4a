"""What is shown with a unit and its answers: earlier turns, reasoning, steps, documents, tags."""
