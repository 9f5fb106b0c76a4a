"""The page on which a lead settles the answers that assessors disagree on."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.desk.folds import render_fold
from annotate.pages import form_page, page, paginate, posted
from annotate.workbench.page import render_page, set_design
from annotate.workbench.results.settlement_forms import SettlementForm, settlement_form
from evaluation.assessing.adjudication import blind_split, settle
from evaluation.assessing.blinding import Fold
from evaluation.assessing.planning import ensure_plan
from evaluation.assessing.transcripts.transcript import Transcript
from evaluation.models import Answer, Study

_SPLITS_A_PAGE = 10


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
            if (form := settlement_form(request.POST, study, sent)).is_valid():
                _settle(request, study, form)
                return redirect(request.get_full_path())
        refused = [form]
    elif request.method == "POST":
        gone = _("The assessors no longer disagree on that answer.")
        messages.error(request, f"{gone}\n{posted(request, 'comment')}".strip())
        return redirect(request.get_full_path())

    chosen = [s for s in found if s.is_settled == showing_settled and s is not sent]
    shown, pages = paginate(request, chosen, _SPLITS_A_PAGE)
    settled = sum(split.is_settled for split in found)
    forms = [*refused, *(settlement_form(None, study, split) for split in shown)]
    context = {
        "cards": [
            (f, blind_split(study, answers=f.split.answers, ref=f.split.token)) for f in forms
        ],
        "layouts": {form.layout for form in forms if form.its_type.level != "ordinal"},
        "showing_settled": showing_settled,
        "counts": {"open": len(found) - settled, "settled": settled},
        **pages,
    }
    return render_page(request, study, "disagreements", context)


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
    values = dict.fromkeys(form.settled) if form.is_undoing else form.chosen()
    for part, value in values.items():
        settle(
            answers=form.split.answers,
            criterion=form.split.criterion,
            part=part,
            value=value,
            comment=form.cleaned_data["comment"].strip(),
            lead=lead_name(request, study),
        )
    done = _("The answer is open again.") if form.is_undoing else form.confirmation()
    messages.success(request, done)
