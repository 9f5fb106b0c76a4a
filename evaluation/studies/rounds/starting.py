"""Starting a study's next round."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.checks.round_offer import answering_systems
from evaluation.models import Activity, Answer, Assessor, Kind, Study, Unit
from evaluation.studies.lifecycle import (
    apply_copied_design,
    copied_design,
    copy_answers,
    copy_units,
    new_study,
)
from evaluation.studies.rounds.proposal import next_number, next_title, series_title
from evaluation.text import listed, quoted

_FOR_ASSESSORS = Q(unit__role__in=(Unit.Role.PRACTICE, Unit.Role.CHECK))


def start_round(
    study: Study, slug: str, *, keep: Collection[str], title: str = "", baseline: str = "", by: str
) -> Study:
    """A new study with this one's design, units and assessors, and the kept systems' answers.

    It knows nothing of links and leads: `annotate.accounts.rounds` carries those over.
    """
    with study.locked():
        design = copied_design(study, title=title or next_title(study))
        kept = _kept_systems(design, keep, baseline)
        answers = Answer.objects.filter(
            Q(system__name__in=kept) | _FOR_ASSESSORS, unit__study=study
        )
        _drop_systems(design, kept, set(answers.values_list("system__name", flat=True)))
        new = new_study(slug)
        new.round_number, new.series_title = next_number(study), series_title(study)
        new.previous_round = study
        new.save()
        apply_copied_design(study, new, design, by=by)
        copy_units(study, new)
        copy_answers(study, new, answers)
        new.systems.filter(name__in=answering_systems(new)).update(is_kept=True)
        new.setups.update(is_kept=True)
        _copy_assessors(study, new)
        Activity.log(new, Activity.Action.ROUND, study.slug, by=by)
    return new


def _kept_systems(design: dict[str, Any], keep: Collection[str], baseline: str) -> set[str]:
    """The names of the systems to keep. The design is given its baseline, which is among them."""
    for name in filter(None, (*keep, baseline)):
        if name not in design["systems"]:
            cause = _("The study has no system %(name)s. It has %(known)s")
            known = listed(design["systems"]) or _("none")
            raise InputError(cause % {"name": quoted(name), "known": known})
    kept, plan = set(filter(None, keep)), design["stopping"]
    if not (plan and plan["baseline"]):
        if baseline:
            raise InputError(_("The study has no baseline, so its next round can’t have one."))
        return kept
    if not baseline and kept and plan["baseline"] not in kept:
        if len(kept) > 1:
            cause = _("The baseline %(name)s is not kept. Say which of %(kept)s takes its place.")
            cause %= {"name": quoted(plan["baseline"]), "kept": listed(sorted(kept))}
            raise InputError(cause, flag="--baseline SYSTEM")
        [baseline] = kept
    plan["baseline"] = baseline or plan["baseline"]
    return kept | {plan["baseline"]}


def _drop_systems(design: dict[str, Any], kept: set[str], answering: set[str]) -> None:
    """One that answered a practice or check unit keeps its name, but is asked nothing more."""
    unasked = {"base_url": "", "key_env": ""}
    design["systems"] = {
        name: system if name in kept else system | unasked
        for name, system in design["systems"].items()
        if name in kept | answering
    }
    if pairwise := design["pairwise"]:
        paired = [name for name in pairwise["systems"] if name in kept]
        # A list would leave the new systems out, so it stays only if it leaves out a kept one.
        pairwise["systems"] = paired if 1 < len(paired) < len(kept) else []


def _copy_assessors(study: Study, new: Study) -> None:
    practised = _who_has_practised(study)
    Assessor.objects.bulk_create(
        Assessor(
            study=new,
            name=assessor.name,
            is_lead=assessor.is_lead,
            attributes=assessor.attributes,
            practised_earlier=assessor.practised_earlier or assessor.pk in practised,
        )
        for assessor in study.assessors.team().filter(excluded="").order_by("id")
    )


def _who_has_practised(study: Study) -> set[int]:
    jobs = study.jobs.filter(kind=Kind.PRACTICE, seats__gt=0)
    done = Count("tasks", filter=Q(tasks__job__in=jobs, tasks__finished=True))
    finishers = study.assessors.alias(done=done).filter(done__gte=jobs.count() or 1)
    return set(finishers.values_list("id", flat=True))
