"""A study's design: what its study file may say, and applying it."""
