"""A study as a whole: its study file, bundles, copying, editing, removing and progress."""
