"""The pages that show and download results."""
