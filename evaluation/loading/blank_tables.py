"""A table's usual columns with an example row or two, for people to fill in."""

import re
from collections.abc import Callable
from itertools import product

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.questions import Question, questions_of
from evaluation.criteria.spans import Spans
from evaluation.loading.headers import JUDGE_VERSIONS
from evaluation.loading.loaders.distributions import SHARES
from evaluation.loading.loaders.source_texts import sources_template
from evaluation.models import Answer, Criterion, Setup, Study, Survey
from evaluation.survey.strata import crossed, split_attribute
from evaluation.tables.table import Table

# Example judgments go under a name of their own, so that one left in a file is easy to see.
_ASSESSOR = "example-assessor"
_JUDGE = "example-judge"
_UNITS = ("example-1", "example-2")
_SYSTEMS = ("example-system-a", "example-system-b")
_SLOT = ("unit__key", "system__name", "setup__name", "trial")


def blank_table(table: str, study: Study) -> Table:
    return _TEMPLATES[table](study)


def _units(study: Study) -> Table:
    texts = [
        _("The situation, if there is one"),
        _("What someone says in it"),
        _("The question that each system answers"),
        _("A model answer, if there is one"),
    ]
    category = study.units.values_list("category", flat=True).first() or ""
    columns = ["id", "category", "context", "statement", "question", "reference"]
    rows: list[list[object]] = [
        [_UNITS[0], category, *texts],
        [_UNITS[1], category, "", "", texts[2], ""],
    ]
    if study.units.exclude(history=[]).exists():
        history = [{"role": "system", "content": _("What each system is told first")}]
        _add_column(columns, rows, "history", history, [])
    if study.units.exclude(follows="").exists():
        _add_column(columns, rows, "follows", "", _UNITS[0])
    return Table(columns, rows)


def _add_column(columns: list[str], rows: list[list[object]], name: str, *cells: object) -> None:
    """Add a column that only some studies use, with a cell for each row."""
    columns.append(name)
    for row, cell in zip(rows, cells, strict=False):
        row.append(cell)


def _setup(study: Study) -> str:
    setups = study.setups.values_list("name", flat=True)
    return setups.filter(format=Setup.Format.OPEN).first() or setups.first() or "open"


def _answers(study: Study) -> Table:
    """Rows for the next trial of each answer, so that an example never replaces a real one."""
    unit = study.units.order_by("id").values_list("key", flat=True).first()
    systems = list(study.systems.values_list("name", flat=True)[:2]) or _SYSTEMS
    setup = _setup(study)
    answers = Answer.objects.filter(unit__study=study, unit__key=unit or "", setup__name=setup)
    question = {} if unit else {"question": _("The question that each system answers")}
    rows: list[list[object]] = []
    for system in systems:
        trial = (answers.filter(system__name=system).aggregate(n=Max("trial"))["n"] or 0) + 1
        text = _("The system's answer")
        rows.append([unit or _UNITS[0], *question.values(), system, setup, trial, text])
    columns = ["unit", *question, "system", "setup", "trial", "text"]
    call = {"id": "1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
    examples = {
        "steps": [
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "content": _("What the tool returned"), "tool_call_id": "1"},
        ],
        "documents": [{"title": _("Title"), "text": _("What the system retrieved")}],
    }
    for name, example in examples.items():
        if Answer.objects.filter(unit__study=study).exclude(**{name: []}).exists():
            _add_column(columns, rows, name, example, [])
    return Table(columns, rows)


def _slots(answers: QuerySet[Answer], study: Study) -> list[tuple[object, ...]]:
    """The unit, system, setup and trial of the first two answers, or of made-up ones."""
    found = list(answers.order_by("id").values_list(*_SLOT).distinct()[:2])
    return [*found] or [(_UNITS[0], system, _setup(study), 1) for system in _SYSTEMS]


def _open_answers(study: Study) -> QuerySet[Answer]:
    return Answer.objects.filter(unit__study=study, setup__format=Setup.Format.OPEN)


def _rubrics(study: Study) -> Table:
    """Items with ids of their own, so that an example never replaces a real one."""
    unit = study.units.order_by("id").values_list("key", flat=True).first() or _UNITS[0]
    criterion = _first_of_type(study, "rubric", "rubric").name
    return Table(
        ["unit", "criterion", "rubric_item", "text", "points"],
        [
            [unit, criterion, "example-1", _("Something that a good answer does"), 5],
            [unit, criterion, "example-2", _("Something that an answer shouldn’t do"), -2],
        ],
    )


def _first_of_type(study: Study, type: str, usual_name: str) -> Criterion:
    return study.criteria.filter(type=type).first() or Criterion(name=usual_name, type=type)


def _questions(study: Study, unit: object) -> list[Question]:
    """What is asked of an answer to this unit, which may be made up."""
    pk = study.units.filter(key=unit).values_list("id", flat=True).first() or 0
    return questions_of(study.pk, pk)


def _item_columns(study: Study) -> list[str]:
    """The item's wording is there to be read, and is ignored by a load. Its points stay hidden."""
    return ["rubric_item", "item_text"] if study.criteria.filter(type="rubric").exists() else []


def _item_cells(question: Question, columns: list[str]) -> list[str]:
    item = question.rubric_item
    return [item.key, item.text] if item else [""] * len(columns)


def _example_value(criterion: Criterion) -> float | str:
    """Its highest value, or its first label."""
    its_type = type_of(criterion)
    return its_type.write(its_type.values[-1] if its_type.values else criterion.choices[:1])


def _ratings(study: Study) -> Table:
    of_item = _item_columns(study)
    return Table(
        ["unit", "system", "setup", "trial", "assessor", "criterion", *of_item, "value", "comment"],
        [
            [
                *slot,
                _ASSESSOR,
                asked.criterion.name,
                *_item_cells(asked, of_item),
                _example_value(asked.criterion),
                "",
            ]
            for slot in _slots(_open_answers(study), study)
            for asked in _questions(study, slot[0])
            if asked.criterion.type != "spans"
        ],
    )


def _spans(study: Study) -> Table:
    """An error in one answer's first word, and a row that finds none in another."""
    criterion = _first_of_type(study, "spans", "errors")
    (its_type := Spans(criterion)).clean_settings()
    answers = _open_answers(study)
    text = answers.order_by("id").values_list("text", flat=True).first() or ""
    place = [*word.span(), word[0]] if (word := re.search(r"\w{1,20}", text)) else ["", "", ""]
    errors = [[*place, [*criterion.choices, ""][0], its_type.severities[0]], [""] * 5]
    of_error = ["start", "end", "text", "label", "severity", "comment"]
    return Table(
        ["unit", "system", "setup", "trial", "assessor", "criterion", *of_error],
        [
            [*slot, _ASSESSOR, criterion.name, *error, ""]
            for slot, error in zip(_slots(answers, study), errors, strict=False)
        ],
    )


def _preferences(study: Study) -> Table:
    answers = _open_answers(study)
    rivals = answers.filter(unit=OuterRef("unit"), setup=OuterRef("setup"))
    a = answers.filter(Exists(rivals.exclude(system=OuterRef("system")))).order_by("id").first()
    if a and (b := answers.filter(unit=a.unit, setup=a.setup).exclude(system=a.system).first()):
        pair = [a.unit.key, a.setup.name, a.system.name, a.trial, b.system.name, b.trial]
    else:
        pair = [_UNITS[0], _setup(study), _SYSTEMS[0], 1, _SYSTEMS[1], 1]
    return Table(
        ["unit", "setup", "system_a", "trial_a", "system_b", "trial_b", "assessor", "winner"],
        [[*pair, _ASSESSOR, "a"]],
    )


def _of_a_judge(table: Table) -> Table:
    """An assessors' table as a judge's, which gives a reason and no comment."""
    kept = [at for at, name in enumerate(table.columns) if name != "comment"]
    columns = ["judge" if table.columns[at] == "assessor" else table.columns[at] for at in kept]
    rows = [[_JUDGE if row[at] == _ASSESSOR else row[at] for at in kept] for row in table.rows]
    return Table([*columns, "reason"], [[*row, ""] for row in rows])


def _judge_versions(study: Study) -> Table:
    told = _("What the judge is told, besides the guidelines")
    return Table(list(JUDGE_VERSIONS), [[_JUDGE, 1, "yes", _JUDGE, {}, told]])


def _respondents(study: Study) -> Table:
    names = sorted({name for assessor in study.assessors.all() for name in assessor.attributes})
    attributes = dict.fromkeys(names, "") or {"age": "20s", "gender": "f"}
    return Table(["assessor", "excluded", *attributes], [[_ASSESSOR, "", *attributes.values()]])


def _settlements(study: Study) -> Table:
    """Rows with an empty value, since an example would pass for a lead's decision."""
    criterion, of_item = study.criteria.first(), _item_columns(study)
    rated = _open_answers(study).filter(ratings__criterion=criterion)
    return Table(
        ["unit", "system", "setup", "trial", "criterion", *of_item, "value", "comment", "lead"],
        [
            [*slot, asked.criterion.name, *_item_cells(asked, of_item), None, "", ""]
            for slot in _slots(rated, study)
            for asked in _questions(study, slot[0])
            if asked.criterion == criterion
        ],
    )


def _error_tags(study: Study) -> Table:
    return Table(
        ["unit", "system", "setup", "trial", "error_type"],
        [[*slot, "example-error"] for slot in _slots(_open_answers(study), study)],
    )


def _question(study: Study) -> str:
    return study.units.survey_questions().values_list("key", flat=True).first() or _UNITS[0]


def _opinions(study: Study) -> Table:
    return Table(["unit", "assessor", "value"], [[_question(study), _ASSESSOR, 4]])


def _population(study: Study) -> Table:
    """Rows for the study's own levels if it asks for any, with even shares to overwrite."""
    levels = dict(study.background.values_list("name", "levels")) or {"example": ["a", "b"]}
    if (parts := split_attribute(Survey.of(study).strata)) and set(parts) <= levels.keys():
        strata = list(map(crossed, product(*map(levels.pop, parts))))
        levels = {crossed(parts): strata} | levels
    rows = [[name, level, 1 / len(own)] for name, own in levels.items() for level in own]
    return Table(["attribute", "level", "share"], rows)


def _distributions(study: Study) -> Table:
    return Table(["unit", *SHARES, "weighting"], [[_question(study), *[0.2] * 5, "none"]])


_TEMPLATES: dict[str, Callable[[Study], Table]] = {
    "units": _units,
    "rubrics": _rubrics,
    "answers": _answers,
    "ratings": _ratings,
    "spans": _spans,
    "preferences": _preferences,
    "respondents": _respondents,
    "settlements": _settlements,
    "error_tags": _error_tags,
    "opinions": _opinions,
    "population": _population,
    "distributions": _distributions,
    "sources": sources_template,
    "judge_versions": _judge_versions,
    "judge_ratings": lambda study: _of_a_judge(_ratings(study)),
    "judge_preferences": lambda study: _of_a_judge(_preferences(study)),
}
