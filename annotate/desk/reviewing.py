"""The page on which an assessor accepts, edits or rejects a draft."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotate.forms import EditForm, ExactText, Lines
from annotate.pages import posted
from annotate.unit_labels import LABELS, as_text
from evaluation.errors import InputError
from evaluation.judging.assigning import open_task
from evaluation.judging.blinding import blind_desk
from evaluation.judging.progress import assessor_progress
from evaluation.judging.reviewing import BlindDraft, blind_draft, record_review, skip_draft
from evaluation.models import Kind, Task, Unit

_LONGEST_COMMENT = 5000


class ReviewForm(EditForm):
    def __init__(self, data: Any, *, draft: BlindDraft) -> None:
        super().__init__(data, initial=draft.content | {"comment": draft.comment})
        for name in draft.content:
            self.fields[name] = _field(name)
            self.fields[name].disabled = name in draft.fixed
        self.fields["comment"] = ExactText(
            label=_("Comment"),
            rows=2,
            max_length=_LONGEST_COMMENT,
            help_text=_("For the lead. To reject the draft, say why."),
        )
        if data is None and not draft.is_open:
            for field in self.fields.values():
                field.disabled, field.help_text = True, ""

    def edits(self) -> dict[str, Any]:
        return {name: value for name, value in self.changes().items() if name in Unit.CONTENT}


def _field(name: str) -> forms.Field:
    if name == "correct":
        return forms.IntegerField(label=LABELS[name], min_value=1, max_value=1000)
    if name == "options":
        return Lines(label=LABELS[name], rows=4, help_text=_("One on each line."))
    return ExactText(label=LABELS[name], rows=4)


def review(request: HttpRequest, task: Task) -> HttpResponse:
    assessor = task.assessor
    onward = redirect("desk:resume", desk=assessor.token, kind=Kind.REVIEW.value)
    if "skip" in request.POST:
        skip_draft(task)
        return onward
    if request.method != "POST" and not open_task(task):
        return onward

    draft, version = blind_draft(task), posted(request, "version")
    form = ReviewForm(request.POST or None, draft=draft)
    context: dict[str, Any] = {}
    try:
        if form.is_valid():
            reject, comment = "reject" in request.POST, form.cleaned_data["comment"].strip()
            record_review(task, version=version, reject=reject, edits=form.edits(), comment=comment)
            return onward
    except ValidationError as error:
        form.refuse(error)
    except InputError as error:
        entered = [(form[name].label, as_text(value)) for name, value in form.changes().items()]
        context = {"problem": str(error), "entered": entered}
        draft = blind_draft(task)
        form = ReviewForm(None, draft=draft)
    context |= {
        "desk": blind_desk(assessor),
        "progress": assessor_progress(assessor),
        "task": {"kind": Kind.REVIEW.value},
        "draft": draft,
        "form": form,
        # A form that comes back with a fault still holds the wording that it was opened on.
        "version": version if form.is_bound else draft.version,
    }
    return render(request, "desk/review.html", context, status=409 if "problem" in context else 200)
