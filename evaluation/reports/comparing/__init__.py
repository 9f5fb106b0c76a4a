"""Tests and ranks of systems or setups, whatever the measure."""
