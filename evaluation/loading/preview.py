"""What loading a file would do, and how the file was understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError, Problem
from evaluation.loading.choices.answer_keys import KEY_BASE_FLAG
from evaluation.loading.columns import OTHER, ColumnMatch, option_number
from evaluation.loading.language import units_language
from evaluation.loading.layouts.path_tree import Branch, branches
from evaluation.loading.load import Load
from evaluation.loading.loaders import Loader
from evaluation.loading.questions import LoadQuestion
from evaluation.loading.source import HeaderUse
from evaluation.loading.summary import Summary
from evaluation.tables.table import RowPath, Sheet
from evaluation.text import excerpt, printable

_SAMPLES, _USUAL_OPTIONS = 3, 5
#: Each branch has a list of choices, so a page can hold only so many.
_BRANCHES, _BRANCHES_OF_A_COLUMN = 400, 120


@dataclass(frozen=True)
class Column:
    header: str
    #: The column that it was matched to, or what else the caller called it, or nothing.
    name: str
    #: What becomes of it, if it is not read as a column.
    role: str
    samples: list[str]
    #: The paths into its lists and objects, each followed by those within it.
    branches: list[tuple[Branch, "Column"]] = field(default_factory=list)


@dataclass(frozen=True)
class Preview:
    format: str
    #: The tool whose file it was taken for, if any.
    importer: str
    encoding: str
    excerpts: list[str]
    separator: str
    sheet: str
    sheets: list[str]
    #: Where else the rows could be.
    row_paths: list[RowPath]
    header_row: int | None
    row_count: int
    columns: list[Column]
    #: The names that a header can be given, besides "ignore" and "other".
    choices: list[str]
    required: list[str]
    #: None if there are problems.
    summary: Summary | None
    problems: list[Problem]
    asks_key_base: bool
    #: The first of the problems are these.
    questions: list[LoadQuestion]
    unset_scales: list[str]
    #: Of the file's units, if it can be told.
    language: str


def preview_table(*, slug: str, table: str, data: bytes, file_name: str, **options: Any) -> Preview:
    """Try the load, store nothing, and tell as much as could be learnt of even a bad file."""
    load = Load(table, data, file_name, **options)
    summary, problems, flag, asked = None, [], "", []
    try:
        load.read(slug)
        summary = load.store(slug, dry_run=True)
    except InputError as error:
        problems, flag = error.problems, error.flag
        asked = load.questions(error)
    read = load.content
    match, uses = (load.source.match, load.source.uses) if load.source else (ColumnMatch(), {})
    return Preview(
        format=read.format,
        importer=load.importer.title if load.importer else "",
        encoding=read.encoding,
        excerpts=list(map(excerpt, read.excerpts)),
        separator=read.separator,
        sheet=read.name,
        sheets=read.names,
        row_paths=read.row_paths,
        header_row=read.header_row,
        row_count=len(read.rows),
        columns=_columns(read, match, uses, with_paths=not load.importer),
        choices=_choices(load.loader, match),
        required=list(load.loader.required(match)),
        summary=summary,
        problems=problems,
        asks_key_base=flag == KEY_BASE_FLAG,
        questions=asked,
        unset_scales=load.source.unset_scales if load.source else [],
        language=units_language(load.source) if load.source else "",
    )


def _columns(
    sheet: Sheet, match: ColumnMatch, uses: Mapping[str, HeaderUse], *, with_paths: bool
) -> list[Column]:
    """The file's columns. A path that is read takes its place in its column's tree."""
    columns = {header: _column(header, sheet, match, uses.get(header)) for header in sheet.headers}
    left = _BRANCHES if with_paths else 0
    for header in (header for header in sheet.headers if left and header not in sheet.parents):
        found = branches(sheet, header, min(left, _BRANCHES_OF_A_COLUMN))
        left -= len(found)
        for branch in found:
            unread = Column(printable(branch.path), "", "", list(map(excerpt, branch.samples)))
            read = columns.pop(branch.path) if branch.path in sheet.parents else unread
            columns[header].branches.append((replace(branch, step=printable(branch.step)), read))
    return list(columns.values())


def _column(header: str, sheet: Sheet, match: ColumnMatch, use: HeaderUse | None) -> Column:
    told = match.told.get(header, "")
    name = next((name for name in match.headers if match.headers[name] == header), told)
    roles = {
        HeaderUse.TAG: _("kept as a tag"),
        HeaderUse.ATTRIBUTE: _("kept as an attribute"),
        HeaderUse.SYSTEM: _("a system's answers"),
        HeaderUse.CRITERION: _("a criterion"),
        HeaderUse.RUBRIC: _("each unit’s rubric"),
        HeaderUse.ASSESSOR: _("an assessor's ratings"),
        HeaderUse.JUDGE: _("a judge’s ratings"),
        HeaderUse.REASON: _("the reasons for a criterion"),
        HeaderUse.RATED_SYSTEM: _("the ratings of a system"),
        HeaderUse.FINDS_UNIT: _("says which unit is meant"),
        HeaderUse.QUESTION: _("a survey question"),
        HeaderUse.LATER: _("left for the next step"),
        HeaderUse.IGNORED: _("ignored"),
    }
    cells = (cells.get(header, "").strip() for _number, cells in sheet.rows)
    return Column(
        header=printable(header),
        name="" if name == OTHER else name,
        role=roles[use] if use else "",
        samples=[excerpt(cell) for cell in islice(filter(None, cells), _SAMPLES)],
    )


def _choices(loader: Loader, match: ColumnMatch) -> list[str]:
    names = list(loader.columns)
    if "options" in names:
        numbers = {n for name in match.headers if (n := option_number(name)) is not None}
        most = max(_USUAL_OPTIONS, min(len(numbers) + len(match.others), 26))
        at = names.index("options")
        names[at:at] = [f"option_{n}" for n in sorted(numbers | set(range(1, most + 1)))]
    return [*names, *loader.uses]
