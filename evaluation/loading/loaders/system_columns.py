"""Answers that are laid out with a column for each system."""

import re

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import SYSTEM_ANSWERS, TAG, ColumnMatch, column_flag, squeezed
from evaluation.loading.headers import ERROR, KEY_OR_REFERENCE, KEY_OR_TAG
from evaluation.loading.source import SourceFile
from evaluation.loading.tags import header_name
from evaluation.models import Study
from evaluation.text import printable, quoted

_ABOUT_THE_UNIT = re.compile(
    "(sub)?(source|topic|domain|subject|type|category|task|tag|label|note|comment|remark|memo)s?"
    r"|difficulty|level|language|lang|split|author|date|url|title|length|index|no|unnamed\d+"
    "|출처|주제|분야|영역|과목|난이도|언어|작성자|날짜|제목|비고|메모|의견|태그|순번|연번|격률"
    "|.*(의견|메모|비고|코멘트|담당자?|검토자?|comments?|notes?|remarks?|reviewer)"
)
_MODEL = re.compile(
    "gpt|claude|gemini|gemma|llama|mi[sx]tral|qwen|deepseek|clova|solar|exaone|model|system"
    "|모델|시스템|클로바"
)
_SAYS_ANSWER = re.compile(
    r"(?P<name>.+?)(?:의?[ _]*\(?(?:답변|응답|출력)\)?"
    r"|(?:'s)?[ _]+\(?(?:answer|response|output)s?\)?)",
    re.IGNORECASE,
)
_LIKE_NO_ANSWER = re.compile(
    f"({KEY_OR_REFERENCE}|{KEY_OR_TAG}|expected|solution)(answer|output|response)?s?|{ERROR}"
    "|.*(prompt|message|instruction|error|reasoning|rationale|explanation|reference|프롬프트)s?"
)
_NUMBER = re.compile(r"[\d\s.,:/%+-]+")
_LABEL_LENGTH = 30


def is_wide(match: ColumnMatch) -> bool:
    return bool(match.others) and not match.has("system", "text", "prompt_to_copy")


def find_systems(study: Study, source: SourceFile) -> dict[str, str]:
    """The system under each header that holds answers. What could as well be a tag is an error."""
    known = {_loosely(name): name for name in study.systems.values_list("name", flat=True)}
    tags = {_loosely(name) for tags in study.units.values_list("tags", flat=True) for name in tags}
    sure: list[str] = []
    unsure: list[str] = []
    for header in source.others:
        told, key = source.match.told.get(header), _loosely(_system_name(source, header, known))
        if told == TAG or not source.filled(header):
            continue
        if told == SYSTEM_ANSWERS or key in known:
            sure.append(header)
        elif key not in tags and not _ABOUT_THE_UNIT.fullmatch(squeezed(header)):
            is_system = _MODEL.search(key) or _SAYS_ANSWER.fullmatch(header)
            is_sure = is_system and not _LIKE_NO_ANSWER.fullmatch(squeezed(header))
            (sure if is_sure else unsure).append(header)
    if not sure and not unsure:
        source.require("system", "text")
    # A lone column could be the text of a file that lacks its system column.
    alone = len(sure) + len(unsure) == 1
    if doubtful := [header for header in unsure if alone or _is_doubtful(source, header)]:
        raise InputError.joining([_doubt(header) for header in doubtful])
    return _named(source, [h for h in source.others if h in sure or h in unsure], known, study)


def _loosely(name: str) -> str:
    return "".join(name.casefold().split())


def _system_name(source: SourceFile, header: str, known: dict[str, str]) -> str:
    """The header without a closing "answer", which would keep the name from being masked."""
    name = header_name(source.parents.get(header, header))
    said = None if _loosely(name) in known else _SAYS_ANSWER.fullmatch(name)
    return said["name"].strip() if said else name


def _is_doubtful(source: SourceFile, header: str) -> bool:
    cells = source.filled(header)
    is_sparse = 2 * len(cells) < len(source.rows)
    return is_sparse or _holds_labels(cells) or bool(_LIKE_NO_ANSWER.fullmatch(squeezed(header)))


def _holds_labels(cells: list[str]) -> bool:
    """Whether the cells are numbers, or a few short words over and over."""
    repeated = len(cells) >= 3 and len(set(cells)) <= max(1, len(cells) // 2)
    short = all(len(cell) <= _LABEL_LENGTH for cell in cells)
    return short and (repeated or all(map(_NUMBER.fullmatch, cells)))


def _doubt(header: str) -> InputError:
    cause = _(
        "could be a system's answers, or say something about the unit. "
        "Match it to system_answers or to tag, or ignore it"
    )
    return InputError.at("", printable(header), cause, flag=column_flag(SYSTEM_ANSWERS, header))


def _named(
    source: SourceFile, headers: list[str], known: dict[str, str], study: Study
) -> dict[str, str]:
    exact = set(study.systems.values_list("name", flat=True))
    systems: dict[str, str] = {}
    for header in headers:
        name = _system_name(source, header, known)
        name = name if name in exact else known.get(_loosely(name), name)
        if name in systems.values():
            raise InputError(_("two columns are called %(header)s") % {"header": quoted(name)})
        systems[header] = name
    return systems
