"""The page on which a lead settles the answers that assessors disagree on."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import lead_name, study_or_404
from annotate.desk.folds import render_fold
from annotate.forms import EditForm, ExactText
from annotate.pages import form_page, page, paginate, posted
from annotate.workbench.page import render_page, set_design
from evaluation.assessing.adjudication import BlindSplit, blind_split, settle, settlement_of
from evaluation.assessing.blinding import Fold
from evaluation.assessing.planning import ensure_plan
from evaluation.assessing.transcripts.transcript import Transcript
from evaluation.criteria import type_of, written
from evaluation.models import Answer, Study

if TYPE_CHECKING:
    from evaluation.reports.ratings.disagreements import Disagreement

_SPLITS_A_PAGE = 10


class SettlementForm(EditForm):
    value = forms.ChoiceField(
        label=gettext_lazy("Settled rating"),
        error_messages={"invalid_choice": gettext_lazy("That value is not on the scale.")},
    )
    comment = ExactText(label=gettext_lazy("Reason"), rows=1)

    def __init__(self, data: Any, *, split: "Disagreement") -> None:
        self.split = split
        self.settled = settled = settlement_of(split.answers, split.criterion)
        initial = {}
        if settled:
            initial = {"value": written(split.criterion, settled.value), "comment": settled.comment}
        super().__init__(data, initial=initial, auto_id=f"%s-{split.token}")
        value: Any = self.fields["value"]
        choices = type_of(split.criterion).choices()
        value.choices = [("", "…"), *((c.value, f"{c.point} {c.label}".strip()) for c in choices)]
        value.required = "undo" not in self.data

    def at_stake(self) -> Collection[str]:
        """All the fields, since a settlement is replaced, or taken back, as a whole."""
        return self.fields


@form_page
def disagreements(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.ratings.disagreements import find_disagreements

    study = study_or_404(request, slug)
    if "use_settled" in request.POST:
        set_design(request, study, use_settled=posted(request, "use_settled") == "yes")
        return redirect(request.get_full_path())

    ensure_plan(study)  # Which also searches new answers for names to mask.
    found, showing_settled = find_disagreements(study), "settled" in request.GET
    refused = []
    if sent := next((s for s in found if s.token == posted(request, "split")), None):
        with study.locked():
            if (form := SettlementForm(request.POST, split=sent)).is_valid():
                _settle(request, study, form)
                return redirect(request.get_full_path())
        refused = [form]
    elif request.method == "POST":
        gone = _("The assessors no longer disagree on that answer.")
        messages.error(request, f"{gone}\n{posted(request, 'comment')}".strip())
        return redirect(request.get_full_path())

    chosen = [s for s in found if bool(s.settlement) == showing_settled and s is not sent]
    shown, pages = paginate(request, chosen, _SPLITS_A_PAGE)
    settled = sum(bool(split.settlement) for split in found)
    context = {
        "cards": [
            (form, _shown(study, form.split))
            for form in [*refused, *(SettlementForm(None, split=split) for split in shown)]
        ],
        "showing_settled": showing_settled,
        "counts": {"open": len(found) - settled, "settled": settled},
        **pages,
    }
    return render_page(request, study, "disagreements", context)


def _shown(study: Study, split: "Disagreement") -> BlindSplit:
    return blind_split(study, answers=split.answers, criterion=split.criterion, ref=split.token)


@page
def fold(request: HttpRequest, slug: str) -> HttpResponse:
    """A long part of a disagreement, as blind as its card."""
    from evaluation.reports.ratings.disagreements import find_disagreements

    study = study_or_404(request, slug)

    def find(part: str, back: int, ref: str) -> Fold | None:
        if not (split := next((s for s in find_disagreements(study) if s.token == ref), None)):
            return None
        answers = list(Answer.objects.filter(id__in=split.answers))
        return Transcript(answers[0].unit, study, mask_names=True).whole(part, back, answers, ref)

    return render_fold(request, study, find)


def _settle(request: HttpRequest, study: Study, form: SettlementForm) -> None:
    chosen = form.cleaned_data["value"]
    value = None if "undo" in request.POST else type_of(form.split.criterion).parse_entry(chosen)
    settle(
        answers=form.split.answers,
        criterion=form.split.criterion,
        value=value,
        comment=form.cleaned_data["comment"].strip(),
        lead=lead_name(request, study),
    )
    done = _("The answer is open again.") if value is None else _("Settled at %s.") % chosen
    messages.success(request, done)
