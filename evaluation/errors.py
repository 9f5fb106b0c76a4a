class InputError(Exception):
    """Something that the user can mend. The message names the place, the cause and the cure.

    Pages, the API and commands all show the message, so it names no flag. `flag` holds the one that
    would help, as in "--encoding cp949", and only a command adds it.
    """

    def __init__(self, message: str, *, flag: str = "") -> None:
        super().__init__(message)
        self.flag = flag
