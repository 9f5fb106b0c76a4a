"""The release bundle: writing one, and loading one as a study."""
