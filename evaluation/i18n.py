"""Translation for the code that may not import Django. It is English until the app is ready."""

import gettext as standard
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

#: Korean's polite endings, which pages use, and those of a paper. The longest that fits holds.
_WRITTEN_ENDINGS = {
    "습니다": "다",
    "않습니다": "않는다",
    "입니다": "이다",
    "아닙니다": "아니다",
    "합니다": "한다",
    "동등합니다": "동등하다",
    "큽니다": "크다",
    "둡니다": "둔다",
    "셉니다": "센다",
}
_POLITE_ENDING = re.compile("|".join(_WRITTEN_ENDINGS))
_is_written = ContextVar("is_written", default=False)


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...


_translator: Translator = standard.NullTranslations()


def translate_with(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _styled(_translator.gettext(message))


def ngettext(singular: str, plural: str, number: int) -> str:
    return _styled(_translator.ngettext(singular, plural, number))


@contextmanager
def written_style() -> Iterator[None]:
    """Have this module translate as a paper is written, for sentences that pages show too.

    The endings change before a name is filled in, so nobody's own words do.
    """
    token = _is_written.set(True)
    try:
        yield
    finally:
        _is_written.reset(token)


def _styled(message: str) -> str:
    if not _is_written.get():
        return message
    return _POLITE_ENDING.sub(lambda found: _WRITTEN_ENDINGS[found[0]], message)
