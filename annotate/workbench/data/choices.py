"""The page on which a person reads the replies that the rules couldn't, or overrules a reading."""

from collections.abc import Collection

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.forms import EditForm, ExactText
from annotate.pages import as_id, asked, form_page, paginate, posted, posted_id, show_errors
from annotate.workbench.data.generating import PaceForm, valid_data
from annotate.workbench.page import render_page
from evaluation.asking.choices import offered
from evaluation.asking.formats import has_options, shown_question
from evaluation.generation import reread_choices
from evaluation.generation.background import start_run
from evaluation.models import Answer, Study
from evaluation.models.answers import INVALID, REFRAINED

_REPLIES_A_PAGE = 20
_STATES = {
    "undecided": (_("Undecided"), Q(undecided=True)),
    "invalid": (_("Invalid"), Q(outcome=INVALID, undecided=False)),
    "refrained": (_("Refrained"), Q(outcome=REFRAINED)),
    "model": (_("Read by a model"), Q(method=Answer.Method.MODEL)),
    "person": (_("Read by a person"), Q(method=Answer.Method.PERSON)),
    "all": (_("All"), Q(id__gt=0)),
}
_FILTERS = {"system": "system__name", "setup": "setup__name", "unit": "unit__key"}


class ReadingForm(EditForm):
    outcome = ExactText()

    def at_stake(self) -> Collection[str]:
        return self.fields


@form_page
def read_replies(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with show_errors(request):
            return _act(request, study)
        return redirect(request.get_full_path())

    rows = reread_choices.choices(study).filter(
        **{path: asked(request, name) for name, path in _FILTERS.items() if asked(request, name)}
    )
    counts = rows.aggregate(**{f"n_{s}": Count("id", filter=q) for s, (_l, q) in _STATES.items()})
    state = asked(request, "state") if asked(request, "state") in _STATES else "undecided"
    if one := asked(request, "answer"):
        rows, state = rows.filter(pk=as_id(one)), ""
    else:
        rows = rows.filter(_STATES[state][1])
    rows = rows.select_related("unit", "system", "setup").order_by("unit", "setup", "trial", "id")
    found, context = paginate(request, rows, _REPLIES_A_PAGE)
    context |= {
        "replies": [
            (a, shown_question(a.unit, a.setup), offered(a, study.language)) for a in found
        ],
        "state": state,
        "pace": PaceForm(),
        "states": [(name, label, counts[f"n_{name}"]) for name, (label, _q) in _STATES.items()],
        "systems": [(system.name, system.name) for system in study.systems.all()],
        "setups": [
            (setup.name, setup.caption) for setup in study.setups.all() if has_options(setup)
        ],
        "reader": reread_choices.find_reader(study),
        "undecided": reread_choices.undecided(study).count(),
        "last": reread_choices.choices(study).filter(pk=as_id(asked(request, "last"))).first(),
    }
    return render_page(request, study, "choices", context, tab="answers")


def _act(request: HttpRequest, study: Study) -> HttpResponse:
    by = lead_name(request, study)
    if "model" in request.POST:
        run = start_run(study, "choice_reading", **valid_data(PaceForm(request.POST)), by=by)
        return redirect("run", slug=study.slug, pk=run.pk)
    if "again" in request.POST:
        changed = reread_choices.read_again(study, undo_model="undo_model" in request.POST, by=by)
        messages.success(request, _("Readings that changed: %s.") % f"{changed:,}")
        return redirect(request.get_full_path())
    with study.locked():
        answer = get_object_or_404(reread_choices.choices(study), pk=posted_id(request, "answer"))
        form = ReadingForm(request.POST, initial={"outcome": answer.outcome})
        # What the rules or a model have read since is a person's to overrule.
        if answer.method in (Answer.Method.PERSON, Answer.Method.FILE) and not form.is_valid():
            cause = _(
                "Someone read this reply after you opened the page, so nothing was saved. "
                "Their reading is marked. To replace it, choose again."
            )
            messages.error(request, cause)
            return redirect(f"{request.path}?answer={answer.pk}")
        reread_choices.decide(study, answer, posted(request, "outcome"), by=by)
    query = request.GET.copy()
    query["last"] = str(answer.pk)
    return redirect(f"{request.path}?{query.urlencode()}#reply-{posted_id(request, 'place')}")
