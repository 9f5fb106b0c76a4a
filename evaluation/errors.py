"""The error for input that a user can correct, shared by pages, the API and commands."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.i18n import gettext as _
from evaluation.i18n import ngettext
from evaluation.text import quoted

_PROBLEMS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Problem:
    #: Such as "row 7", or empty for the whole file.
    place: str
    #: The header as the file has it, or empty.
    column: str
    cause: str

    def __str__(self) -> str:
        column = self.column and _("column %(header)s") % {"header": quoted(self.column)}
        where = ", ".join(filter(None, (self.place, column)))
        return f"{where}: {self.cause}" if where else self.cause


class InputError(Exception):
    """Something that the user can mend. The message names the place, the cause and the cure.

    Pages, the API and commands all show the message, so it names no flag. `flag` holds the one that
    would help, as in "--encoding cp949", and only a command adds it. `problems` holds everything
    that is wrong, of which the message may show only the start.
    """

    def __init__(self, message: str, *, flag: str = "", problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.flag = flag
        self.problems = list(problems) or [Problem("", "", message)]

    @classmethod
    def at(cls, place: str, column: str, cause: str, *, flag: str = "") -> "InputError":
        return cls.listing([Problem(place, column, cause)], flag=flag)

    @classmethod
    def listing(cls, problems: Sequence[Problem], *, flag: str = "") -> "InputError":
        lines = [str(problem) for problem in problems[:_PROBLEMS_SHOWN]]
        if (count := len(problems)) > 1:
            heading = ngettext("%(count)s problem", "%(count)s problems", count)
            lines.insert(0, heading % {"count": f"{count:,}"})
        if count > _PROBLEMS_SHOWN:
            lines.append(_("and %(count)s more") % {"count": f"{count - _PROBLEMS_SHOWN:,}"})
        return cls("\n  ".join(lines), flag=flag, problems=problems)

    @classmethod
    def joining(cls, errors: Sequence["InputError"]) -> "InputError":
        flag = next((error.flag for error in errors if error.flag), "")
        return cls.listing([problem for error in errors for problem in error.problems], flag=flag)


class SettingError(InputError):
    """A setting that can't be. Files and the API name it by its key, which a page never shows.

    `cause` follows the name of the setting. `sentence`, if there is one, says it all for a page,
    and `in_full` for a file.
    """

    def __init__(self, key: str, cause: str, *, sentence: str = "", in_full: str = "") -> None:
        super().__init__(in_full or f"{key}: {cause}")
        self.key, self.cause, self.sentence = key, cause, sentence

    @property
    def is_in_a_file(self) -> bool:
        """Whether the message has since been given a file's name, whose reader needs the key."""
        return str(self) != self.problems[0].cause

    def without_key(self) -> str:
        name = self.key.partition(".")[2].rpartition(".")[0]
        cause = f"{quoted(name)}: {self.cause}" if name else self.cause
        return self.sentence or _("Nothing was saved: %s") % cause
