"""The page on which an assessor accepts, edits or rejects a draft."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotate.answer_key_form import KeyedForm
from annotate.desk.first_visit import opens_guidelines
from annotate.forms import ExactText, Lines
from annotate.pages import posted
from annotate.unit_labels import KEY_HELP, LABELS, as_text
from evaluation.assessing.assigning import open_task
from evaluation.assessing.blinding import blind_desk
from evaluation.assessing.kinds.review_decisions import (
    BlindDraft,
    blind_draft,
    record_review,
    skip_draft,
)
from evaluation.assessing.kinds.review_time import add_review_time
from evaluation.assessing.transcripts.transcript import Transcript, is_chat
from evaluation.errors import InputError
from evaluation.models import Task, Unit
from evaluation.studies.assessor_progress import assessor_progress
from evaluation.text import decimal_number

_LONGEST_COMMENT = 5000


class ReviewForm(KeyedForm):
    def __init__(self, data: Any, *, draft: BlindDraft) -> None:
        super().__init__(data, initial=draft.content | {"comment": draft.comment})
        for name in draft.content:
            self.fields[name] = _field(name)
            self.fields[name].disabled = name in draft.fixed
        self.fields["comment"] = ExactText(
            label=_("Comment"), rows=2, max_length=_LONGEST_COMMENT, help_text=_("For the lead.")
        )
        self.fields["reason"] = ExactText(
            label=_("Reason for rejecting"), rows=2, max_length=_LONGEST_COMMENT
        )
        self.rejects = "reject" in self.data
        if self.rejects and (key := self.fields.get("correct")):
            # A rejection stores no edit, so a faulty one doesn't hold it up.
            key.required, key.validators = False, []
        if data is None and not draft.is_open:
            del self.fields["reason"]
            for field in self.fields.values():
                field.disabled, field.help_text = True, ""

    def at_stake(self) -> Collection[str]:
        """Name no field, because the draft's version is checked as a whole."""
        return ()

    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"].strip()
        if reason and not self.rejects:
            raise ValidationError(
                _("You gave a reason for rejecting. Reject the draft, or empty this to accept it.")
            )
        return reason

    def comment(self) -> str:
        return "\n".join(self.cleaned_data[name].strip() for name in ("reason", "comment")).strip()

    def edits(self) -> dict[str, Any]:
        return {name: value for name, value in self.changes().items() if name in Unit.CONTENT}


def _field(name: str) -> forms.Field:
    if name == "correct":
        return forms.IntegerField(
            label=LABELS[name], min_value=1, max_value=1000, help_text=KEY_HELP
        )
    if name == "options":
        return Lines(label=LABELS[name], rows=4, help_text=_("One on each line."))
    return ExactText(label=LABELS[name], rows=4)


def review(request: HttpRequest, task: Task) -> HttpResponse:
    assessor = task.assessor
    add_review_time(task, decimal_number(posted(request, "seconds")) or 0)
    onward = redirect("desk:resume", desk=assessor.token, kind=task.kind)
    if "skip" in request.POST:
        skip_draft(task)
        return onward
    if request.method != "POST" and not open_task(task):
        return onward

    draft, version = blind_draft(task), posted(request, "version")
    form = ReviewForm(request.POST or None, draft=draft)
    context: dict[str, Any] = {}
    try:
        # Only a button decides.
        if form.is_valid() and (form.rejects or "accept" in request.POST):
            edits, comment = form.edits(), form.comment()
            record_review(task, version=version, reject=form.rejects, edits=edits, comment=comment)
            return onward
    except ValidationError as error:
        form.refuse(error)
    except InputError as error:
        entered = [(form[name].label, as_text(value)) for name, value in form.changes().items()]
        context = {"problem": str(error), "entered": entered}
        draft = blind_draft(task)
        form = ReviewForm(None, draft=draft)
    transcript = Transcript(unit := task.job.unit, assessor.study, mask_names=True)
    for name, heading in assessor.study.headings.items():
        if name in form.fields:
            form[name].label = heading
    context |= {
        "is_chat": is_chat(unit, assessor.study, ()),
        "unit": transcript.unit(),
        "desk": blind_desk(assessor),
        "progress": assessor_progress(assessor),
        "task": {"kind": task.kind},
        "opens_guidelines": opens_guidelines(request, assessor),
        "draft": draft,
        "form": form,
        # A form that comes back with a fault still holds the wording that it was opened on.
        "version": version if form.is_bound else draft.version,
    }
    return render(request, "desk/review.html", context, status=409 if "problem" in context else 200)
