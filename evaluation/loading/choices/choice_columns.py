"""Headers that mean options or a key only in some files, as A, B, C and answer do."""

import re
from collections import defaultdict
from contextlib import suppress

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.choices.answer_keys import options_with_text, parse_position
from evaluation.loading.choices.inline_options import Options, has_inline_options
from evaluation.loading.choices.option_lists import listed_options
from evaluation.loading.choices.options import OptionFinder, question_column, skipped_columns
from evaluation.loading.columns import (
    choose_one,
    column_flag,
    is_units_export,
    option_letter,
    squeezed,
)
from evaluation.loading.headers import (
    KEY_OR_REFERENCE,
    KEY_OR_TAG,
    NUMBERED_OPTION,
    OPTION_LIST,
)
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.text import printable, quoted

_USUAL_OPTIONS = 5
_MAY_MARK = ("correct", "label", "정답")


def match_choice_columns(
    source: SourceFile, others: list[str], summary: Summary, *, beside_answers: bool = False
) -> list[str]:
    """Add to the source's columns from `others`, and return the headers that are left."""
    if is_units_export(source.match):
        return others
    before = list(source.headers.values())
    free = [header for header in others if header not in source.match.told]
    keys = [header for header in free + _synonyms(source) if _may_be_key(header)]
    keyed = bool(keys) or source.has("correct")
    if not _has_option_columns(source) and (not beside_answers or (keyed and source.has("text"))):
        _match_options(source, free, keyed=keyed)
    if beside_answers:
        _check_marks(source, keys)
        # Beside an open answer, "answer" and "label" may be about that answer.
        keys = [h for h in keys if h not in free or _is_key(source, h)]
    if keys and source.headers.get("correct", keys[0]) in keys:
        _match_key(source, keys, summary)
    taken = set(source.headers.values())
    source.others[:] = [h for h in dict.fromkeys(source.others + before) if h not in taken]
    return [header for header in dict.fromkeys(others + before) if header not in taken]


def offers_options(source: SourceFile) -> bool:
    """Whether a file of answers has options, matched or not."""
    free = [header for header in source.others if header not in source.match.told]
    if _has_option_columns(source) or any(_series(free, keyed=False)):
        return True
    if any(re.fullmatch(OPTION_LIST, squeezed(h)) and _holds_lists(source, h) for h in free):
        return True
    # An open question may hold a list too, but isn't answered with a label.
    return all(
        parse_position((row.raw("text") or "").strip())
        and has_inline_options(row.raw(question_column(row)) or "")
        for row in source.rows
    )


def _check_marks(source: SourceFile, keys: list[str]) -> None:
    """Ask about a key of only 0 and 1, which beside answers may say whether each was right."""
    if "correct" in source.match.chosen:
        return
    for header in [source.headers["correct"]] if source.has("correct") else keys:
        cells = {cell.lower() for cell in source.filled(header)}
        is_marks = "0" in cells and cells <= {"0", "1"} and squeezed(header) in _MAY_MARK
        if is_marks and _is_key(source, header):
            cause = _(
                "could be the key, or say whether each answer was right. "
                "Match it to correct, or ignore it"
            )
            raise InputError.at("", printable(header), cause, flag=column_flag("correct", header))


def _may_be_key(header: str) -> bool:
    return bool(re.fullmatch(f"{KEY_OR_REFERENCE}|{KEY_OR_TAG}", squeezed(header)))


def _synonyms(source: SourceFile) -> list[str]:
    names = [name for name in ("correct", "reference") if name not in source.match.chosen]
    return [source.headers[name] for name in names if source.has(name)]


def _has_option_columns(source: SourceFile) -> bool:
    return source.has("options") or bool(OptionFinder(source).columns)


def _match_options(source: SourceFile, free: list[str], *, keyed: bool) -> None:
    series = [found for found in _series(free, keyed=keyed) if found]
    if len(series) > 1:
        firsts = [found[min(found)] for found in series]
        raise choose_one(firsts, "option_1")
    if series:
        source.headers.update({f"option_{n}": header for n, header in series[0].items()})
        return
    lists = [h for h in free if re.fullmatch(OPTION_LIST, squeezed(h)) and _holds_lists(source, h)]
    if len(lists) > 1:
        raise choose_one(lists, "options")
    if lists:
        source.headers["options"] = lists[0]


def _series(headers: list[str], *, keyed: bool) -> list[dict[int, str]]:
    """Each set of headers that differ only in a letter or a number, by their options' numbers."""
    found: dict[tuple[str, bool], list[tuple[int, str]]] = defaultdict(list)
    for header in headers:
        if (letter := option_letter(header)) is not None:
            found[squeezed(header)[:-1], True].append((letter, header))
        # With no key, answer1 and answer2 are more likely two references.
        elif keyed and (numbered := re.fullmatch(NUMBERED_OPTION, squeezed(header))):
            found[numbered[1], False].append((int(numbered[2]), header))
    return [_in_order(sorted(members)) for members in found.values()]


def _in_order(members: list[tuple[int, str]]) -> dict[int, str]:
    if members[0][0] > 1:
        return {}
    run = dict(members[:1])
    for number, header in members[1:]:
        if number in run:
            raise choose_one([run[number], header], f"option_{number}")
        if number == max(run) + 1:
            run[number] = header
        elif number <= max(max(run) + 2, _USUAL_OPTIONS):
            raise skipped_columns([*run.values(), header])
    return run if len(run) > 1 else {}


def _holds_lists(source: SourceFile, header: str) -> bool:
    """Whether the column lists options. 보기 may also head the statements that are asked about."""
    if any(has_inline_options(row.raw(question_column(row)) or "") for row in source.rows):
        return squeezed(header) != "보기"
    for cell in source.filled(header):
        with suppress(ValueError):
            if len(listed_options(cell).texts) > 1:
                return True
    return False


def _match_key(source: SourceFile, headers: list[str], summary: Summary) -> None:
    for name in ("correct", "reference"):
        if source.headers.get(name) in headers:
            del source.headers[name]
    keys = [header for header in headers if _is_key(source, header)]
    if len(keys) > 1:
        raise choose_one(keys, "correct")
    answers = [h for h in headers if h not in keys and re.fullmatch(KEY_OR_REFERENCE, squeezed(h))]
    if not keys and _has_option_columns(source):
        # Its cells then get their own messages, rather than leave every unit without a key.
        keys = [header for header in answers if squeezed(header) != "gold"][:1]
    if keys:
        source.headers["correct"] = keys[0]
    if not source.has("reference"):
        _match_reference(source, [header for header in answers if header not in keys], summary)


def _match_reference(source: SourceFile, headers: list[str], summary: Summary) -> None:
    if len(headers) > 1:
        raise choose_one(headers, "reference")
    if not headers:
        return
    source.headers["reference"] = headers[0]
    places = [parse_position(cell) for cell in source.filled(headers[0])]
    if places and all(p and not p.rest and 0 <= p.number <= _USUAL_OPTIONS for p in places):
        warning = _(
            "Warning: %(header)s looks like a key, but no options were found, "
            "so it is read as the reference."
        )
        summary.warnings.append(warning % {"header": quoted(headers[0])})


def _is_key(source: SourceFile, header: str) -> bool:
    finder = OptionFinder(source)
    cells = [(row, key) for row in source.rows if (key := row.cells.get(header, "").strip())]
    found = [(row, key, _options(finder, row)) for row, key in cells]
    if not any(o is None or (o.texts and _could_name(key, o)) for _row, key, o in found):
        return False
    bare = [row for row, _key, options in found if options is not None and not options.texts]
    if bare and not _has_option_columns(source):
        if not any(o and o.texts and _could_name(key, o) for _row, key, o in found):
            return False
        cause = _(
            "could be the key or the reference: it names an option in other rows, "
            "but this question has none. Match it to correct or to reference"
        )
        flag = column_flag("reference", header)
        raise InputError.at(bare[0].place, printable(header), cause, flag=flag)
    return True


def _options(finder: OptionFinder, row: Row) -> Options | None:
    """The row's options, or None if they are there but can't be read."""
    try:
        return finder.find(row, keyed=True)[1]
    except InputError:
        return None


def _could_name(key: str, options: Options) -> bool:
    place = parse_position(key)
    # "1. First, …" opens a reference that answers a question's parts in turn.
    return bool(
        options_with_text(key, options)
        or (place and (not place.rest or options_with_text(place.rest, options)))
    )
