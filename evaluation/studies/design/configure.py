"""Applying a study file, or a form or request that says the same."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.summary import Summary
from evaluation.loading.transaction import file_errors, log_file, study_transaction
from evaluation.models import (
    Activity,
    Crowd,
    JudgeVersion,
    Kind,
    Pairwise,
    Reader,
    Stopping,
    Study,
    Survey,
)
from evaluation.models.activity import BY_COMMAND
from evaluation.models.guards.judge_settings import check_judge
from evaluation.models.guards.judge_values import telling_of_dropped, values_in
from evaluation.models.guards.rewording import SETUP, rewordings
from evaluation.studies.design.current_design import design_changes, design_of
from evaluation.studies.design.section_settings import (
    apply_background,
    apply_criterion,
    apply_drafting,
    apply_fields,
    apply_judge,
    apply_pairwise,
    apply_setup,
    apply_system,
    connected_fields,
    find_named,
    refusals_at,
)
from evaluation.studies.design.stopping_settings import (
    check_stopping,
    drop_stopping,
    other_work_warnings,
    stopping_fields,
    stopping_warnings,
)
from evaluation.studies.design.study_file import (
    SECTIONS,
    PairwiseSection,
    StudyFile,
    read_design,
    read_study_file,
)
from evaluation.studies.review_submission import releasing
from evaluation.survey.public_link import check_crowd, crowd_warnings
from evaluation.tables.decoding import detect_encoding, encoding_notes
from evaluation.text import listed

_READ_BY_JUDGES = re.compile(
    r"guidelines|show_\w+|mask_names|pairwise\.question|criteria\..+\.(description|labels\..+)"
)


def configure(*, data: bytes, file_name: str, **options: Any) -> Summary:
    """Read a study file, and apply it. `options` are those of `apply_study_file`."""
    with file_errors(file_name):
        file = read_study_file(data)
    summary = apply_study_file(file, data=data, file_name=file_name, **options)
    encoding = detect_encoding(data)
    summary.notes += encoding_notes(data.decode(encoding), encoding)
    return summary


def apply_study_file(
    file: StudyFile,
    *,
    slug: str,
    data: bytes,
    file_name: str,
    by: str = BY_COMMAND,
    as_admin: bool = True,
    reword: bool = False,
    release_drafts: bool = False,
) -> Summary:
    """Apply the file whole, or raise InputError and change nothing. What it leaves out stays."""
    summary = Summary()
    with (
        study_transaction(slug, summary, file_name=file_name) as study,
        _rewording(summary, reword),
        releasing(study, summary, allowed=release_drafts, by=by),
    ):
        if changes := _design(study, file, summary, as_admin=as_admin):
            log_file(study, Activity.Action.DESIGN, file_name, data, by=by, changes=changes)
    return summary


def change_design(
    study: Study,
    values: object,
    *,
    by: str,
    as_admin: bool = False,
    reword: bool = False,
    release_drafts: bool = False,
) -> Summary:
    """Apply values that are shaped like a study file. Only an admin may name a new endpoint."""
    summary = Summary()
    file = read_design(values)
    with (
        study.locked(),
        telling_of_dropped(summary.warnings.append, study, by=by),
        _rewording(summary, reword),
        releasing(study, summary, allowed=release_drafts, by=by),
    ):
        if changes := _design(study, file, summary, as_admin=as_admin):
            Activity.log(study, Activity.Action.DESIGN, by=by, changes=changes)
        study.invalidate_plan()
    return summary


@contextmanager
def _rewording(summary: Summary, allowed: bool) -> Iterator[None]:
    with rewordings(allowed=allowed) as found:
        yield
    if any(rewording.kind != SETUP for rewording in found):
        summary.warnings.append(
            _("The earlier wording stays on record with its judgments, and the report says so.")
        )


def _design(study: Study, file: StudyFile, summary: Summary, *, as_admin: bool) -> list[Any]:
    before, versions = design_of(study), _versions(study)
    if "stopping" in file.model_fields_set and file.stopping is None:
        drop_stopping(study)
    elif file.stopping and file.stopping.rate_everything and (stored_plan := Stopping.of(study)):
        # First, because it frees units_to_rate.
        apply_fields(stored_plan, {"rate_everything": True}, "stopping.", summary)
    apply_fields(study, file.given(*SECTIONS), "", summary)
    summary.warnings += _absent_tags(study, file.show_tags)
    # Defaults go first, so that the study keeps the file's order even if the file names one.
    study.drop_unused_defaults(
        criterion=_starts_with_another(file.criteria, before["criteria"]),
        setup=_starts_with_another(file.setups, before["setups"]),
    )
    for name, criterion in file.criteria.items():
        apply_criterion(find_named(study.criteria, name, summary), criterion, summary)
    for name, system in file.systems.items():
        apply_system(find_named(study.systems, name, summary), system, summary, as_admin=as_admin)
    for name, setup in file.setups.items():
        apply_setup(find_named(study.setups, name, summary), setup, summary)
    if file.pairwise is not None:
        apply_pairwise(study, file.pairwise, summary)
    for name, judge in file.judges.items():
        apply_judge(find_named(study.judges, name, summary), judge, summary, as_admin=as_admin)
    for stored in study.judges.exclude(name__in=file.judges):
        with refusals_at(f"judges.{stored.name}."):
            check_judge(stored)
    if file.reader is not None:
        reader = Reader.objects.get_or_create(study=study)[0]
        fields = connected_fields(reader, file.reader, "reader.", as_admin=as_admin)
        apply_fields(reader, fields, "reader.", summary)
    if file.drafting is not None:
        apply_drafting(study, file.drafting, summary, as_admin=as_admin)
    if file.survey is not None:
        apply_fields(
            Survey.objects.get_or_create(study=study)[0], file.survey.given(), "survey.", summary
        )
    for name, background in file.background.items():
        apply_background(find_named(study.background, name, summary), background, summary)
    if file.crowd is not None:
        apply_fields(
            Crowd.objects.get_or_create(study=study)[0], file.crowd.given(), "crowd.", summary
        )
    if _needs_pairs(study, file):
        pairs = PairwiseSection(assessors_per_pair=Pairwise().assessors_per_pair)
        apply_pairwise(study, pairs, summary)
    if _leaves_it_to_a_crowd(study, file, before):
        apply_fields(study, {"assessors_per_unit": 0}, "", summary)
        summary.warnings.append(
            _("A crowd compares, so rating is off. For a team to rate too, turn it on in Design.")
        )
    check_crowd(study)
    summary.warnings += crowd_warnings(study)
    study.ensure_defaults()
    if file.stopping is not None:
        stopping = Stopping.of(study) or Stopping(study=study)
        apply_fields(stopping, stopping_fields(stopping, file.stopping), "stopping.", summary)
    check_stopping(study)
    if file.model_fields_set & {"stopping", "units_to_rate"}:
        summary.warnings += stopping_warnings(study, is_new=not before["stopping"])
    if file.model_fields_set & {"stopping", "pairwise"}:
        summary.warnings += other_work_warnings(study)

    changes = design_changes(before, design_of(study))
    _warn_judges(study, changes, summary)
    return changes + [
        (f"judges.{name}.version", versions[name], number)
        for name, number in _versions(study).items()
        if versions.get(name, number) != number
    ]


def _needs_pairs(study: Study, file: StudyFile) -> bool:
    """Whether the file sets a crowd to compare while comparing is off, and doesn't keep it off."""
    return bool(
        file.crowd
        and file.crowd.task == Kind.COMPARE.value
        and not (file.pairwise and "assessors_per_pair" in file.pairwise.model_fields_set)
        and not Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).exists()
    )


def _leaves_it_to_a_crowd(study: Study, file: StudyFile, before: dict[str, Any]) -> bool:
    """Whether the file sets a crowd to compare, in a study where nobody has asked for ratings."""
    compared = before["crowd"] and before["crowd"]["task"] == Kind.COMPARE
    if compared or not (file.crowd and file.crowd.task == Kind.COMPARE.value):
        return False
    is_set = "assessors_per_unit" in file.model_fields_set
    plan = file.stopping.given() if file.stopping else before["stopping"] or {}
    return not (
        is_set
        or study.assessors_per_unit != StudyFile().assessors_per_unit
        or study.criteria.filter(name=plan.get("criterion")).exists()
        or study.assessors.team().exists()
        or study.criteria.filter(ratings__isnull=False).exists()
    )


def _absent_tags(study: Study, names: list[str]) -> list[str]:
    """A warning if no unit has one of these tags."""
    if not names:
        return []
    known = {name for tags in study.units.values_list("tags", flat=True) for name in tags}
    if not (absent := [name for name in names if name not in known]):
        return []
    warning = _("Warning: no unit has these tags, so nothing is shown for them: %s") % listed(
        absent
    )
    return [f"{warning}. " + _("The units have %s") % listed(sorted(known)) if known else warning]


def _starts_with_another(given: Iterable[str], stored: Iterable[str]) -> bool:
    return bool(given) and next(iter(given)) != next(iter(stored), None)


def _versions(study: Study) -> dict[str, int]:
    current = JudgeVersion.objects.filter(judge__study=study, is_current=True)
    return dict(current.values_list("judge__name", "number"))


def _warn_judges(study: Study, changes: list[Any], summary: Summary) -> None:
    """Warn where judges were asked in words that have changed, though not in what they rated."""
    is_read = any(_READ_BY_JUDGES.fullmatch(path) for path, _old, _new in changes)
    if is_read and any(values.exclude(call=None).exists() for values in values_in(study)):
        warning = _(
            "Warning: judges keep the values that they gave before this change to what they "
            "read. To have them all asked anew, add a judge."
        )
        summary.warnings.append(warning)
