"""Statistics as pure functions from arrays to estimates. docs/methods.md defines each."""
