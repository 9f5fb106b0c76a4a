"""Arrays in, estimates out. docs/methods.md defines each figure."""
