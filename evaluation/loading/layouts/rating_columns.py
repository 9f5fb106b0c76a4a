"""Ratings that are laid out with a column for each assessor, or for each system."""

import re
from collections import Counter
from collections.abc import Mapping, Set

from django.utils.translation import gettext as _

from evaluation.criteria.base import folded
from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.checks.judge_columns import MODEL_NAME, way_for_models
from evaluation.loading.columns import (
    ASSESSOR_RATINGS,
    IGNORE,
    JUDGE_RATINGS,
    OTHER,
    SYSTEM_RATINGS,
    column_flags,
    header_means,
    squeezed,
)
from evaluation.loading.headers import RATINGS
from evaluation.loading.layouts.criterion_columns import rating_headers
from evaluation.loading.names import by_name_and_title, named_rows
from evaluation.loading.questions import column_offer
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.tags import header_name
from evaluation.loading.unit_finder import text_headers
from evaluation.models import Study
from evaluation.text import listed, quoted

_USES = {"assessor": ASSESSOR_RATINGS, "judge": JUDGE_RATINGS, "system": SYSTEM_RATINGS}
_HEADER_USES = {
    "assessor": HeaderUse.ASSESSOR,
    "judge": HeaderUse.JUDGE,
    "system": HeaderUse.RATED_SYSTEM,
}
_NUMBERED = {
    "assessor": re.compile(
        r"(annotator|rater|worker|evaluator|assessor|coder|expert|평가자|평정자|채점자)(\d+|[a-z])"
    ),
    "judge": re.compile(r"(judge|심사모델)(\d+|[a-rt-z])"),
}
_BETWEEN = re.compile(r"(?:['’]s|의)?[\s_:/(-]+|\.(?!\d)")
#: What a row of several assessors' or judges' ratings can't say of each.
_OF_ONE_RATER = (
    "status",
    "comment",
    "reason",
    "given_at",
    "seconds",
    "item",
    "position",
    "sitting",
)


def spread_ratings(study: Study, source: SourceFile) -> None:
    """If headers name the assessors or the systems, make a row of each cell under them."""
    told = [column for column, use in _USES.items() if use in source.match.told.values()]
    lacking = [column for column in (source.rater, "system") if not source.has(column)]
    for column in told:
        if source.has(column, "value") or told[1:]:
            cause = _("%(use)s needs a file that says neither the %(name)s nor the value otherwise")
            raise InputError(cause % {"use": _USES[column], "name": column})
    if not lacking or source.has("value"):
        return
    criteria = by_name_and_title(study.criteria.all()).keys()
    headers = rating_headers(source, study.criteria.all())
    found = {}
    for column in told or lacking:
        known = list(named_rows(study, column).values_list("name", flat=True))
        found[column] = _names(source, headers, column, known, criteria)
    column = max(found, key=lambda column: len(found[column]))
    names = found[column]
    unsure = [h for h in headers if h not in names and h not in source.match.told]
    if not names and (lacking != [source.rater] or not unsure or criteria & map(folded, unsure)):
        source.require(*lacking)
    source.require(*(other for other in lacking if other != column))
    if unsure:
        _ask(source, unsure, column, beside_others=bool(names))
    _spread(source, column, names)


def _names(
    source: SourceFile, headers: list[str], column: str, known: list[str], criteria: Set[str]
) -> dict[str, tuple[str, str]]:
    """By header: whose ratings it holds, if that is plain or told, and any criterion it names."""
    spellings = {folded(name): name for name in known}

    def known_as(text: str) -> str:
        if text in known or folded(text) in spellings:
            return text if text in known else spellings[folded(text)]
        return text if column in _NUMBERED and _NUMBERED[column].fullmatch(squeezed(text)) else ""

    splits = {header: header_splits(header_name(header)) for header in headers}
    # What goes with several known names is a criterion too, as in Kim_tact and Lee_tact.
    beside = Counter(rest for each in splits.values() for name, rest in each if known_as(name))
    names = {}
    for header in headers:
        whole, told = header_name(header), source.match.told.get(header)
        readings = [(known_as(whole), "")]
        guesses = []
        for name, rest in splits[header]:
            is_score = folded(rest) not in criteria and header_means(rest, "value", RATINGS)
            if is_score or folded(rest) in criteria:
                guesses.append((name, "" if is_score else rest))
            if is_score or folded(rest) in criteria or beside[rest] > 1:
                readings.append((known_as(name), "" if is_score else rest))
        if told == _USES[column]:
            readings += [*guesses, (whole, "")]
        if told in (None, _USES[column]) and (found := next((r for r in readings if r[0]), None)):
            names[header] = found
    return names


def header_splits(header: str) -> list[tuple[str, str]]:
    """Each way to read a header as a name and a criterion. The longest name comes first."""
    cuts = [(header[: c.start()], header[c.end() :].rstrip(")")) for c in _BETWEEN.finditer(header)]
    splits = [split for cut in cuts if all(cut) for split in (cut, (cut[1], cut[0]))]
    return sorted(splits, key=lambda split: -len(split[0]))


def _ask(source: SourceFile, headers: list[str], column: str, *, beside_others: bool) -> None:
    use, values = _USES[column], {"headers": listed(headers)}
    if column == "system":
        cause = _(
            "%(headers)s stands beside systems' ratings, but the study has no such system. "
            "Correct the header, or leave it out"
        )
        offers, flags = [], []
    elif column == "judge":
        cause = _(
            "no column names the judge, and %(headers)s could be judges or something else, "
            "such as criteria. Say which"
        )
        offers = [column_offer(_("They are judges"), use, headers)]
        flags = [column_flags(use, headers)]
    else:
        cause = _(
            "no column names the assessor, and %(headers)s could be assessors or something else, "
            "such as criteria. Say which"
        )
        offers = [column_offer(_("They are assessors"), use, headers)]
        flags = [column_flags(use, headers)]
        if any(map(MODEL_NAME.search, headers)):
            words, flag, offer = way_for_models("judge_ratings")
            cause, flags, offers = f"{cause}. {words}", [*flags, flag], [*offers, offer]
    if beside_others:
        offers.append(column_offer(_("Leave it out"), IGNORE, headers))
        flags.append(column_flags(IGNORE, headers))
    else:
        offers.append(column_offer(_("They are criteria"), OTHER, headers))
        flags.append("--whose NAME if they are criteria")
    source.ask(InputError(cause % values, flag=", or ".join(flags)), offers)
    source.check()


def _spread(source: SourceFile, column: str, names: Mapping[str, tuple[str, str]]) -> None:
    lost = [n for n in _OF_ONE_RATER if source.has(n)] if column == source.rater else []
    source.use([*source.others, *map(source.headers.__getitem__, lost)], HeaderUse.IGNORED)
    source.use(names, _HEADER_USES[column])
    kept = {name: header for name, header in source.headers.items() if name not in lost}
    views = []
    for header, (name, criterion) in names.items():
        if criterion and source.has("criterion"):
            cause = _("names a criterion, and so does %(header)s")
            raise InputError.at("", header, cause % {"header": quoted(kept["criterion"])})
        said = {column: name} | ({"criterion": criterion} if criterion else {})
        # The cells that the header stands for go under it too, with spaces to tell them apart.
        under = {each: header + " " * spaces for spaces, each in enumerate(said, start=1)}
        views.append((kept | under | {"value": header}, {under[n]: said[n] for n in said}))
    needed = [*kept.values(), *text_headers(source.match).values()]
    rows = []
    for row in source.rows:
        cells = {header: row.cells[header] for header in needed if header in row.cells}
        for headers, said in views:
            if (value := row.cells.get(headers["value"], "")).strip() or row.raw("status"):
                rows.append(
                    Row(row.sheet, row.at, cells | said | {headers["value"]: value}, headers)
                )
    source.rows, source.is_spread = rows, True
