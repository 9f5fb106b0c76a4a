"""A draft as its reviewer sees it, and storing the reviewer's decision."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.assessing.claims import note_presence, skip_task
from evaluation.assessing.kinds.review import is_author, is_reviewer, seat_round
from evaluation.errors import InputError
from evaluation.models import Drafting, Review, SourceText, Survey, Task, Unit
from evaluation.models.answer_key import follow_options
from evaluation.models.guards import judged_rows
from evaluation.models.usual_texts import USUAL_GUIDELINE, as_read


@dataclass(frozen=True)
class BlindDraft:
    """All that a reviewer may see. It names no model, no author and no other reviewer."""

    token: str
    #: Names this wording, so that a decision on another one can be told apart.
    version: str
    round: int
    rounds: int
    keyword: str
    source: str
    origin: str
    guideline: str
    content: dict[str, Any]
    #: The fields that can't change, because answers or judgments rest on them.
    fixed: tuple[str, ...]
    is_open: bool
    #: The reviewer's own, once they have given it.
    verdict: str
    comment: str


def blind_draft(task: Task) -> BlindDraft:
    unit, study = Unit.objects.get(jobs=task.job_id), task.assessor.study
    drafting, source = Drafting.of(study), SourceText.of(unit) or SourceText()
    own = unit.reviews.filter(assessor=task.assessor).first()
    content = own.after if own else unit.content
    shown = {name for name, value in content.items() if value}
    if "choice_question" not in shown:
        shown.add("question")
    if not study.show_reference:
        shown.discard("reference")
    number = own.round if own else unit.reviews.counted().count() + 1
    is_over = study.closed or bool(task.assessor.excluded)
    return BlindDraft(
        token=task.token,
        version=_version(task, unit),
        round=number,
        rounds=max(drafting.rounds, number),
        keyword=source.keyword,
        source=source.text,
        origin=source.origin,
        # The default is about drafting from a source, and would mislead about any other unit.
        guideline=as_read(drafting.wording if source.pk else drafting.guideline, USUAL_GUIDELINE),
        content={name: content[name] for name in Unit.CONTENT if name in shown},
        fixed=_fixed_fields(unit),
        is_open=not own and unit.role == Unit.Role.DRAFT and not is_over,
        verdict=own.verdict if own else "",
        comment=own.comment if own else "",
    )


def _version(task: Task, unit: Unit) -> str:
    shown = [task.token, unit.content, Drafting.of(task.assessor.study).wording]
    return sha256(json.dumps(shown).encode()).hexdigest()[:16]


def skip_draft(task: Task) -> None:
    with task.assessor.study.locked():
        task.refresh_from_db(fields=["seated", "finished"])
        if not (task.assessor.study.closed or task.assessor.excluded):
            skip_task(task)
            task.save(update_fields=["seated", "skipped"])


def record_review(
    task: Task, *, version: str, reject: bool, edits: Mapping[str, Any], comment: str
) -> None:
    """Store the decision once. A fault in `edits` is a ValidationError, by field.

    An InputError says that the decision came too late. One on the wording that still stands
    counts, even if its claim has lapsed.
    """
    assessor, study = task.assessor, task.assessor.study
    with study.locked():
        note_presence(assessor)
        if (unit := Unit.objects.filter(jobs=task.job_id).first()) is None:
            raise InputError(_("This draft is no longer in review, so nothing was saved."))
        if own := unit.reviews.filter(assessor=assessor).first():
            _check_repeat(own, reject=reject, edits=edits, comment=comment)
            return
        _check_open(task, unit, version)
        if reject and not comment:
            raise ValidationError({"reason": _("Say why you reject it.")})

        before = unit.content
        edits = {} if reject else _edit(unit, edits)
        verdict = Review.Verdict.EDITED if edits else Review.Verdict.ACCEPTED
        unit.reviews.create(
            assessor=assessor,
            round=unit.reviews.count() + 1,
            verdict=Review.Verdict.REJECTED if reject else verdict,
            before=before,
            after=unit.content,
            comment=comment,
        )
        if reject:
            unit.role = Unit.Role.REJECTED
        elif unit.reviews.counted().count() >= Drafting.of(study).rounds:
            unit.role = Unit.Role.TEST
        # Past the guard, which keeps everything but a review from doing this.
        Unit.objects.filter(pk=unit.pk).update(role=unit.role, **edits)
        _close_round(task, unit)


def _differing(stored: Mapping[str, Any], edits: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in edits.items() if value != stored[name]}


def _check_repeat(own: Review, *, reject: bool, edits: Mapping[str, Any], comment: str) -> None:
    is_same = (reject, comment) == (own.verdict == Review.Verdict.REJECTED, own.comment)
    stated = _differing(own.before, follow_options(Unit(**own.before), edits)) if not reject else {}
    if not is_same or stated != own.edits:
        raise InputError(_("You have reviewed this draft already, and that review stands."))


def _check_open(task: Task, unit: Unit, version: str) -> None:
    assessor = task.assessor
    if assessor.study.closed:
        raise InputError(_("The study is closed, so nothing was saved."))
    if assessor.excluded:
        raise InputError(_("The lead has ended your part in this study, so nothing more is saved."))
    if unit.role != Unit.Role.DRAFT:
        raise InputError(_("This draft is no longer in review, so nothing was saved."))
    if not is_reviewer(assessor) or is_author(assessor, unit):
        raise InputError(_("This draft is not for you to review, so nothing was saved."))
    if version != _version(task, unit):
        raise InputError(
            _(
                "The draft or its guideline was changed after you opened it. "
                "Read it as it is now, and decide again."
            )
        )


def _fixed_fields(unit: Unit) -> tuple[str, ...]:
    """The fields that a reviewer can't edit: only a lead can say whether answers still hold."""
    asked = Unit.PROMPT if unit.answers.exists() else ()
    is_chosen_from = unit.answers.exclude(setup__format="open").exists()
    chosen = ("choice_question", "options") if is_chosen_from else ()
    return (*judged_rows.fixed_fields(unit), *asked, *chosen)


def _edit(unit: Unit, edits: Mapping[str, Any]) -> dict[str, Any]:
    edits = _differing(vars(unit), follow_options(unit, edits))
    if edits.keys() & set(_fixed_fields(unit)):
        raise InputError(_("This can no longer be changed, so nothing was saved."))
    for name, value in edits.items():
        setattr(unit, name, value)
    unit.clean()
    return edits


def _close_round(task: Task, unit: Unit) -> None:
    done = {"seated": True, "started": True, "finished": True, "skipped": False}
    Task.objects.filter(pk=task.pk).update(**done, expires_at=None)
    job = unit.jobs.get(pk=task.job_id)
    seat_round(job, list(job.tasks.select_related("assessor")))
    # Planning takes long in a large study, so it is left alone unless the unit brings work.
    study = task.assessor.study
    if unit.role == Unit.Role.TEST and (
        unit.answers.exists() or Survey.objects.filter(study=study).exists()
    ):
        study.invalidate_plan()
