"""A table's usual columns with an example row or two, for people to fill in."""

from collections.abc import Callable
from itertools import product

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.loading.loaders.distributions import SHARES
from evaluation.loading.loaders.source_texts import sources_template
from evaluation.models import Answer, Criterion, Setup, Study, Survey
from evaluation.survey.strata import crossed, split_attribute
from evaluation.tables.table import Table

# Example judgments go under a name of their own, so that one left in a file is easy to see.
_ASSESSOR = "example-assessor"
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


def _example_values(study: Study) -> list[tuple[str, float | str]]:
    """Each criterion's name, with its highest value."""
    types = map(type_of, study.criteria.all() or [Criterion(name="quality")])
    return [(each.criterion.name, each.write(each.values[-1])) for each in types]


def _ratings(study: Study) -> Table:
    pairs = product(_slots(_open_answers(study), study), _example_values(study))
    return Table(
        ["unit", "system", "setup", "trial", "assessor", "criterion", "value", "comment"],
        [[*slot, _ASSESSOR, *example, ""] for slot, example in pairs],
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


def _respondents(study: Study) -> Table:
    names = sorted({name for assessor in study.assessors.all() for name in assessor.attributes})
    attributes = dict.fromkeys(names, "") or {"age": "20s", "gender": "f"}
    return Table(["assessor", "excluded", *attributes], [[_ASSESSOR, "", *attributes.values()]])


def _settlements(study: Study) -> Table:
    """Rows with an empty value, since an example would pass for a lead's decision."""
    criterion = _example_values(study)[0][0]
    rated = _open_answers(study).filter(ratings__criterion__name=criterion)
    return Table(
        ["unit", "system", "setup", "trial", "criterion", "value", "comment", "lead"],
        [[*slot, criterion, None, "", ""] for slot in _slots(rated, study)],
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
    "answers": _answers,
    "ratings": _ratings,
    "preferences": _preferences,
    "respondents": _respondents,
    "settlements": _settlements,
    "error_tags": _error_tags,
    "opinions": _opinions,
    "population": _population,
    "distributions": _distributions,
    "sources": sources_template,
}
