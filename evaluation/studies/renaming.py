"""Giving a system or a criterion another name. Its answers and judgments stay as they are."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from evaluation.assessing.own_names import find_own_names
from evaluation.criteria.base import folded
from evaluation.errors import InputError
from evaluation.models import Activity, Answer, Call, Criterion, GenerationRun, Study, System
from evaluation.models.activity import BY_COMMAND
from evaluation.models.guards.active_runs import refuse_while_judging
from evaluation.models.guards.judge_settings import asked_about
from evaluation.models.judges import PREFERENCE
from evaluation.reports.publishing.ordinary_words import WORDS
from evaluation.studies.design.section_settings import generated_answers
from evaluation.studies.removing import what_it_is
from evaluation.text import clean_name, quoted

_SHORTEST_TELLING = 3


def rename(study: Study, *, kind: str, name: str, to: str, by: str = BY_COMMAND) -> str:
    """Rename it in this study, and say what was done. The log's earlier lines keep the old name."""
    try:
        name, to = clean_name(name), clean_name(to)
    except ValueError as error:
        raise InputError(str(error)) from None
    if not to:
        raise InputError(_("The new name is empty."))
    section, carry_out = RENAMABLE[kind]
    with study.locked():
        rows, what = getattr(study, section), what_it_is(kind, name)
        if (row := rows.filter(name=name).first()) is None:
            raise InputError(_("The study has no %s.") % what)
        if rows.filter(name=to).exists():
            raise InputError(_("The study has a %s already.") % what_it_is(kind, to))
        carry_out(row, to)
        changes = [(f"{section}.{name}.name", name, to)]
        Activity.log(study, Activity.Action.DESIGN, by=by, changes=changes)
        study.invalidate_plan()
    done = _("Renamed the %(what)s to %(name)s. Files must use the new name from now on.")
    return done % {"what": what, "name": quoted(to)}


def _rename_system(system: System, to: str) -> None:
    study, old = system.study, system.name
    Call.refuse_while_live(study)
    GenerationRun.refuse_while_active(study, needing=system)
    find_own_names(study)
    masked = _own_names(system)
    if system.endpoint_id or generated_answers(system):
        system.model = system.model_id
    system.name = to
    _add_aliases(system, {old} if old != system.model and _is_telling(old, system) else set())
    # The old name may have told the model's family too, and so other names to look for.
    now = _own_names(system)
    if lost := {name for pk, names in masked.items() for name in names - now.get(pk, set())}:
        _add_aliases(system, lost)

    for run in study.runs.filter(purpose="answers"):
        run.systems = [to if name == old else name for name in run.systems]
        run.tallies = [t | {"system": to} if t["system"] == old else t for t in run.tallies]
        run.save(update_fields=["systems", "tallies"])


def _own_names(system: System) -> dict[int, set[str]]:
    naming = system.answers.filter(own_names__0__isnull=False)
    return {pk: set(names or ()) for pk, names in naming.values_list("id", "own_names")}


def _is_telling(name: str, system: System) -> bool:
    """Whether it is more than a word, such as "base", which an alias would mask in every use."""
    if len(name) < _SHORTEST_TELLING or name.lower() in WORDS:
        return False
    innocent = system.answers.filter(own_names=[], text__icontains=name)
    return not (name.isalpha() and innocent.exists())


def _add_aliases(system: System, names: set[str]) -> None:
    system.aliases = [*system.aliases, *sorted(names.difference(system.aliases))]
    system.save()
    system.answers.update(own_names=None)
    find_own_names(system.study)


def _rename_criterion(criterion: Criterion, to: str) -> None:
    """Its wording's edition stays, so entries that wait in assessors' browsers still fit."""
    study, old = criterion.study, criterion.name
    refuse_while_judging(study.judges.all())
    if PREFERENCE in (old, to) and any(PREFERENCE in j.criteria for j in study.judges.all()):
        raise InputError(_("A judge is asked for its votes by that name. Change that first."))
    for judge in asked_about(criterion):
        criteria = [to if name == old else name for name in judge.criteria]
        study.judges.filter(pk=judge.pk).update(criteria=criteria)
    for answer in Answer.objects.filter(unit__study=study, expected__contains=old):
        parts = (part.rpartition("=") for part in answer.expected.split(";"))
        expected = ";".join(
            (name.replace(old, to) if name.strip() == old else name) + equals + values
            for name, equals, values in parts
        )
        if expected.count(";") != answer.expected.count(";"):
            raise InputError(_("Intended ratings name the criterion, so its name can’t hold a ;"))
        Answer.objects.filter(pk=answer.pk).update(expected=expected)
    # Such a title would go on showing the old name.
    is_spelling = criterion.is_default or folded(criterion.title) == folded(old)
    title = "" if is_spelling else criterion.title
    study.criteria.filter(pk=criterion.pk).update(name=to, title=title, is_default=False)


#: By kind: its section of the study file, and what renames it.
RENAMABLE: dict[str, tuple[str, Callable[[Any, str], None]]] = {
    "system": ("systems", _rename_system),
    "criterion": ("criteria", _rename_criterion),
}
