"""Participants who come by a public link: joining, quotas and their share of the work."""
