"""Tables and documents for reading, as LaTeX or Markdown."""
