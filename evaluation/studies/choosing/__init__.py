"""Choosing a design: what each question would cost, and what it gives up."""
