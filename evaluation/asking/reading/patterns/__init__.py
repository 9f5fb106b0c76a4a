"""The English and Korean wording that the rules look for."""
