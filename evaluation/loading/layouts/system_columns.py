"""Answers that are laid out with a column for each system."""

import re
from collections.abc import Collection, Iterable
from copy import copy

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import is_missing
from evaluation.loading.checks.judge_columns import MODEL_NAME
from evaluation.loading.columns import (
    OTHER,
    SYSTEM_ANSWERS,
    TAG,
    ColumnMatch,
    column_flag,
    column_flags,
    header_means,
    is_units_export,
    squeezed,
)
from evaluation.loading.headers import ANSWERS, ERROR, KEY_OR_REFERENCE, KEY_OR_TAG, PREFERENCES
from evaluation.loading.layouts.column_contents import (
    NUMBER,
    holds_labels,
    is_judgment,
    is_prose,
    mentions_judgment,
    names_models,
)
from evaluation.loading.layouts.missing_columns import WRAPPING, ask_for_columns, has_nested_text
from evaluation.loading.layouts.other_readings import table_offer
from evaluation.loading.layouts.paired_columns import find_pairs
from evaluation.loading.questions import column_offer
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import header_name
from evaluation.models import Study, Unit
from evaluation.models.guards.judge_values import drop_for_unit
from evaluation.tables.nested import parse
from evaluation.text import clean_text, listed, printable, quoted

_ABOUT_THE_UNIT = re.compile(
    "(sub)?(source|topic|domain|subject|type|category|task|tag|label|note|comment|remark|memo)s?"
    r"|difficulty|level|language|lang|split|author|date|url|title|length|index|no|turn|unnamed\d+"
    "|출처|주제|분야|영역|과목|난이도|언어|작성자|날짜|제목|비고|메모|의견|태그|순번|연번|격률"
    "|.*(의견|메모|비고|코멘트|담당자?|검토자?|comments?|notes?|remarks?|reviewer)"
)
_MODEL = re.compile(
    "gpt|claude|gemini|gemma|llama|mi[sx]tral|qwen|deepseek|clova|solar|exaone|model|system"
    "|모델|시스템|클로바"
)
_PLAINLY_A_MODEL = re.compile(
    r"claude|gemma|grok|solar|(하이퍼)?클로바|(model|system|모델|시스템)(\d+|[a-z])(답변|answer|output|response)?$"
)
_OF_A_MODEL = re.compile("(name|id|version|label|score|correct|category|difficulty|question)s?$")
_SAYS_ANSWER = re.compile(
    r"(?P<name>.+?)(?:의?[ _]*\(?(?:답변|응답|출력)\)?"
    r"|(?:'s)?[ _]+\(?(?:answer|response|output)s?\)?)",
    re.IGNORECASE,
)
_LIKE_NO_ANSWER = re.compile(
    f"({KEY_OR_REFERENCE}|{KEY_OR_TAG}|expected|solution)(answer|output|response)?s?|{ERROR}"
    "|.*(prompt|message|instruction|error|reasoning|rationale|explanation|reference|프롬프트)s?"
)


def is_wide(match: ColumnMatch) -> bool:
    return bool(match.others) and not match.has("system", "text", "prompt_to_copy")


def find_systems(study: Study, source: SourceFile) -> dict[str, str]:
    """The system under each header that holds answers. What could as well be a tag is asked."""
    known = _known(study)
    units = list(study.units.values_list("tags", *Unit.PROMPT))
    tags = {_loosely(name) for unit in units for name in unit[0]}
    prompts = {text.strip() for unit in units for text in unit[1:]}
    sure: list[str] = []
    unsure: list[str] = []
    tagged: list[str] = []
    names = {header: _system_name(source, header, known) for header in source.others}
    for header in source.others:
        told, key = source.match.told.get(header), _loosely(names[header])
        if told == TAG or not (cells := source.filled(header)):
            continue
        if told == SYSTEM_ANSWERS or key in known:
            sure.append(header)
        elif _rates_another(source, header, names) or (is_judgment(header) and not is_prose(cells)):
            source.use([header], HeaderUse.IGNORED)
        elif _ABOUT_THE_UNIT.fullmatch(squeezed(header)) or prompts.issuperset(cells):
            continue
        elif key in tags or _loosely(header) in tags:
            (sure if _is_a_model(source, header) else tagged).append(header)
        else:
            is_system = _MODEL.search(key) or _SAYS_ANSWER.fullmatch(header)
            (sure if is_system and not _is_like_no_answer(source, header) else unsure).append(
                header
            )
    if not sure and not _are_alike(source, unsure) and has_nested_text(source):
        ask_for_columns(study, source, ANSWERS, ["system", "text"])
    if not (sure or unsure or tagged):
        source.require("system", "text")
    # A lone column could be the text of a file that lacks its system column.
    alone = len(sure) + len(unsure) == 1
    doubtful = [header for header in unsure if alone or _is_doubtful(source, header)]
    # The same sheet may have been loaded as units, which made tags of all its other columns.
    if not (sure or unsure) or any(_loosely(header) in tags for header in sure):
        sure += _sibling_answers(source, tagged, sure)
        doubtful += [header for header in tagged if header not in sure]
    for header in doubtful:
        _ask(source, header)
    if doubtful:
        source.check()
    return _named(source, [h for h in source.others if h in sure or h in unsure], known, study)


def ask_about_systems(study: Study, source: SourceFile, stored: Iterable[Unit]) -> None:
    """In a file of units, ask before a system's answers become a tag."""
    if source.in_bundle or is_units_export(source.match):
        return
    known, tags = _known(study), {name for unit in stored for name in unit.tags}
    new = [h for h in source.others if h not in source.match.told and header_name(h) not in tags]
    found = [
        header
        for header in new
        if _is_a_model(source, header)
        or (_loosely(_system_name(source, header, known)) in known and source.filled(header))
    ]
    found += [header for pair in find_pairs(source.sheet) for header in pair if header in new]
    # A tool's file has no column for each system, whatever else it has.
    found += [] if source.is_imported else _sibling_answers(source, new, found)
    if headers := [header for header in new if header in found]:
        cause = _(
            "%(headers)s could be systems' answers. If so, load the file as answers, "
            "which creates its units too"
        )
        flag = f"the table answers, or {column_flags(OTHER, headers)} to keep tags"
        offers = [table_offer("answers"), column_offer(_("Keep them as tags"), OTHER, headers)]
        source.ask(InputError(cause % {"headers": listed(headers)}, flag=flag), offers)


def drop_answer_tags(
    source: SourceFile, headers: Iterable[str], units: Iterable[Unit], summary: Summary
) -> None:
    """Take away the tags that an earlier load made of these answers. They name their systems."""
    texts = {header_name(header): header for header in headers}
    tagged = [unit for unit in units if texts.keys() & unit.tags.keys()]
    if not tagged:
        return
    answers = {name: set(map(clean_text, source.filled(header))) for name, header in texts.items()}
    dropped: dict[str, None] = {}
    for unit in tagged:
        stored, unit.tags = copy(unit), dict(unit.tags)
        for name in [n for n, text in unit.tags.items() if text.strip() in answers.get(n, ())]:
            dropped[name] = None
            del unit.tags[name]
        drop_for_unit(unit, stored)
    Unit.objects.bulk_update(tagged, ["tags"], batch_size=500)
    if dropped:
        summary.notes.append(_("Now answers, and no longer tags: %s") % listed(dropped))


def _sibling_answers(source: SourceFile, headers: list[str], sure: list[str]) -> list[str]:
    """The columns of differing prose, if there are several, or any beside one that is `sure`."""
    prose = {
        header: tuple(cells)
        for header in headers
        if not _ABOUT_THE_UNIT.fullmatch(squeezed(header))
        if is_prose(cells := source.filled(header)) and not _is_doubtful(source, header)
    }
    return list(prose) if sure or len(set(prose.values())) > 1 else []


def _known(study: Study) -> dict[str, str]:
    return {_loosely(name): name for name in study.systems.values_list("name", flat=True)}


def _are_alike(source: SourceFile, headers: list[str]) -> bool:
    """Whether two columns hold lists, or objects with the same keys, as two systems' would."""
    firsts = filter(None, (parse(source.filled(header)[0]) for header in headers))
    shapes = [tuple(first) if isinstance(first, dict) else () for first in firsts]
    return len(set(shapes)) < len(shapes)


def _rates_another(source: SourceFile, header: str, names: dict[str, str]) -> bool:
    """Whether the column has numbers about the answers in another, as "gpt-4o score" has."""

    def has_numbers(header: str) -> bool:
        return all(NUMBER.fullmatch(cell) or is_missing(cell) for cell in source.filled(header))

    starts = {header[: found.start()] for found in re.finditer("[ _]", header)}
    rated = (other for other, name in names.items() if name in starts and other != header)
    return has_numbers(header) and not all(map(has_numbers, rated))


def _is_a_model(source: SourceFile, header: str) -> bool:
    """Whether the header is plainly a model's name, over cells that could be its answers."""
    key = squeezed(header)
    if not (MODEL_NAME.search(header) or _PLAINLY_A_MODEL.match(key)):
        return False
    if _ABOUT_THE_UNIT.fullmatch(key) or _OF_A_MODEL.search(key):
        return False
    has_numbers = all(map(NUMBER.fullmatch, source.filled(header)))
    return not (has_numbers or _is_like_no_answer(source, header))


def names_a_system(header: str, cells: list[str], known: Collection[str]) -> bool:
    """Whether a column plainly holds a system's answers. `known` has squeezed names."""
    said = _SAYS_ANSWER.fullmatch(header)
    key = squeezed(said["name"] if said else header)
    if key in known or squeezed(header) in known:
        return True
    is_named = MODEL_NAME.search(header) or _PLAINLY_A_MODEL.match(key)
    is_about = _ABOUT_THE_UNIT.fullmatch(key) or _OF_A_MODEL.search(key)
    is_other = is_about or _LIKE_NO_ANSWER.fullmatch(squeezed(header)) or mentions_judgment(header)
    return bool(is_named and cells and not is_other)


def _loosely(name: str) -> str:
    return "".join(name.casefold().split())


def _system_name(source: SourceFile, header: str, known: dict[str, str]) -> str:
    """The header without a closing "answer", which would keep the name from being masked."""
    parent = source.parents.get(header, header)
    # In responses.gpt-4o the key names the system, and in gpt-4o.text the column does.
    inner = WRAPPING.sub("", header)[len(parent) + 1 :]
    told = source.match.told
    has_siblings = (
        sum(p == parent and told.get(h) == SYSTEM_ANSWERS for h, p in source.parents.items()) > 1
    )
    is_keyed = (has_siblings or _MODEL.search(inner.casefold())) and not MODEL_NAME.search(parent)
    name = header_name(inner if inner and is_keyed else parent)
    said = None if _loosely(name) in known else _SAYS_ANSWER.fullmatch(name)
    return said["name"].strip() if said else name


def _is_doubtful(source: SourceFile, header: str) -> bool:
    cells = source.filled(header)
    is_sparse = 2 * len(cells) < len(source.rows)
    return is_sparse or holds_labels(cells) or _is_like_no_answer(source, header)


def _is_like_no_answer(source: SourceFile, header: str) -> bool:
    by_header = _LIKE_NO_ANSWER.fullmatch(squeezed(header)) or mentions_judgment(header)
    cells = source.filled(header)
    # In a file of votes, model_a holds names.
    is_side = any(header_means(header, side, PREFERENCES) for side in ("system_a", "system_b"))
    is_voted_on = is_side and any(map(is_judgment, source.others)) and not is_prose(cells)
    return bool(by_header) or is_voted_on or names_models(cells)


def _ask(source: SourceFile, header: str) -> None:
    cause = _(
        "could be a system's answers, or say something about the unit. Say which, or leave it out"
    )
    offers = [
        column_offer(_("One system’s answers"), SYSTEM_ANSWERS, [header]),
        column_offer(_("Tag"), TAG, [header]),
    ]
    flag = column_flag(SYSTEM_ANSWERS, header)
    source.ask(InputError.at("", printable(header), cause, flag=flag), offers)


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
