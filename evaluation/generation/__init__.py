"""Prompts, the LLM client, and runs that fill in missing answers."""
