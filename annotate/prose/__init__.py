"""Rendering users' and models' text, with its Markdown and maths, as safe HTML."""
