"""Rounds: studies that follow one another, with the same units, design and team."""
