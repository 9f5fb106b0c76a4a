"""Calling models: the client, the runner, background runs, and the purposes that they serve."""
