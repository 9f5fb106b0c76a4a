"""What a load asks, where a file could mean two things."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models.activity import BY_COMMAND
from evaluation.text import excerpt, printable

#: The options by which a lead says what is to become of stored answers.
CONFIRMATIONS = ("reword", "drop_answers", "replace", "next_trial")
#: What the answers can be that a file of error spans doesn't list.
UNLISTED = CLEAN, UNRATED = ("clean", "unrated")


class Offer(NamedTuple):
    """An answer that a lead can give with one click."""

    words: str
    #: The load's option that it sets, such as column or keep_json.
    option: str
    #: As the command takes it, such as assessor=judge.
    value: str = ""
    sample: str = ""


def column_offer(words: str, name: str, headers: Iterable[str], sample: str = "") -> Offer:
    """The offer to match each of the headers to a name. A printable header holds no tab."""
    value = "\t".join(f"{name}={printable(header)}" for header in headers)
    return Offer(words, "column", value, excerpt(sample))


class QuestionError(InputError):
    """A change that waits for the lead to take one of the offers."""

    def __init__(self, message: str, *, flag: str, offers: list[Offer]) -> None:
        super().__init__(message, flag=flag)
        self.offers = offers


@dataclass(frozen=True)
class Confirmations:
    """What the lead has said is to become of stored answers, and who the lead is."""

    reword: bool = False
    drop_answers: bool = False
    replace: bool = False
    next_trial: bool = False
    by: str = BY_COMMAND

    def __post_init__(self) -> None:
        if self.reword and self.drop_answers:
            raise InputError(_("The answers can be kept or dropped, but not both."))
        if self.replace and self.next_trial:
            raise InputError(_("The answers can replace the stored ones or join them, not both."))


@dataclass(frozen=True)
class LoadQuestion:
    """What a file is refused for until the lead takes one of the offers."""

    error: InputError
    offers: list[Offer]
