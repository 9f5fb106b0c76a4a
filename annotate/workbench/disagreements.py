from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import form_page, paginate, posted
from annotate.workbench.page import render_page, set_design
from evaluation.judging.planning import ensure_plan
from evaluation.judging.settling import blind_split, settle
from evaluation.models import Criterion, Study

_SPLITS_A_PAGE = 10


@form_page
def queue(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.disagreements import splits

    study = study_or_404(request, slug)
    if request.method == "POST":
        if "use_settled" in request.POST:
            set_design(request, study, use_settled=posted(request, "use_settled") == "yes")
        elif split := next((s for s in splits(study) if s.token == posted(request, "split")), None):
            _settle(request, study, split.answers, split.criterion)
        else:
            messages.error(request, _("The assessors no longer disagree on that answer."))
        return redirect(request.get_full_path())

    ensure_plan(study)  # Which also searches new answers for names to mask.
    found, showing_settled = splits(study), "settled" in request.GET
    chosen = [split for split in found if bool(split.settlement) == showing_settled]
    page, pages = paginate(request, chosen, _SPLITS_A_PAGE)
    settled = sum(bool(split.settlement) for split in found)
    context = {
        "cards": [
            {
                "token": split.token,
                "view": blind_split(study, answers=split.answers, criterion=split.criterion),
                "settled": (s := split.settlement)
                and {"value": s.value, "comment": s.comment, "lead": s.lead},
            }
            for split in page
        ],
        "showing_settled": showing_settled,
        "counts": {"open": len(found) - settled, "settled": settled},
        **pages,
    }
    return render_page(request, study, "disagreements", context)


def _settle(
    request: HttpRequest, study: Study, answers: tuple[int, ...], criterion: Criterion
) -> None:
    value = {str(point): point for point in criterion.points}.get(posted(request, "value"))
    if undoing := "undo" in request.POST:
        value = None
    elif value is None:
        messages.error(request, _("That value is not on the scale."))
        return
    comment, lead = posted(request, "comment"), lead_name(request, study)
    settle(answers=answers, criterion=criterion, value=value, comment=comment, lead=lead)
    done = _("The answer is open again.") if undoing else _("Settled at %s.") % value
    messages.success(request, done)
