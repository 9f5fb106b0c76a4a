class InputError(Exception):
    """Something that the user can mend. The message names the place, the cause and the cure."""
