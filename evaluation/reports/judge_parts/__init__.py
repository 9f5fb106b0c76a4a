"""The report's parts on judges, which the page "Can I trust it?" also shows."""
