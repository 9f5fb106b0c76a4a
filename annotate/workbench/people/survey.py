"""Watching a survey or a crowd, and each question's result.

Reports are imported in each view, because pandas and SciPy would slow every command's start.
"""

from collections import Counter
from datetime import timedelta

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.accounts.invitations import public_link
from annotate.pages import asked, form_page, page, paginate, posted, show_errors
from annotate.workbench.page import render_page, set_design
from annotate.workbench.people.team import exclude_or_include
from evaluation.assessing.crowd import participants
from evaluation.errors import InputError
from evaluation.models import Crowd, Kind, Participant, Study, Unit
from evaluation.models.survey import Weighting
from evaluation.reports.code_words import code_words
from evaluation.studies.progress import study_progress
from evaluation.survey.public_link import crowd_warnings, why_empty
from evaluation.survey.strata import NO_ANSWER
from evaluation.text import quoted

_COUNTS_A_PAGE, _QUESTIONS_A_PAGE = 25, 20


@form_page
def survey_status(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.parts import survey as parts
    from evaluation.reports.survey import survey_tables
    from evaluation.reports.survey.weighted_opinions import SurveyData

    study = study_or_404(request, slug)
    if request.method == "POST":
        with show_errors(request):
            _act(request, study, posted(request, "action"))
        return redirect("survey", slug=slug)

    survey, crowd = SurveyData(study), Crowd.objects.filter(study=study).first()
    joined = Participant.objects.filter(crowd__study=study)
    lately = timezone.now() - timedelta(minutes=study.claim_minutes)
    at_work = joined.filter(finished_at=None, active_at__gt=lately)
    # Someone who is still at work has simply not met their checks yet.
    unscreened = set(at_work.values_list("assessor", flat=True))
    verdicts = Counter(v for pk, v in survey.verdicts.items() if pk not in unscreened)
    strata, counts = list(survey_tables.strata(survey)), survey_tables.question_counts(survey)
    quotas = [row.filled for row in strata if row.stratum != NO_ANSWER]
    shown, context = paginate(request, counts, _COUNTS_A_PAGE)
    units = study.units.in_bulk([row.unit for row in shown])
    is_comparing = bool(crowd and crowd.task == Kind.COMPARE)
    empty = why_empty(crowd) if crowd else ""
    context |= {
        "crowd": crowd,
        "link": crowd and public_link(crowd),
        "design": survey.screen.survey,
        "is_surveyed": bool(survey.everyone) or not is_comparing,
        "comparing": [w for w in study_progress(study) if is_comparing and w.kind == Kind.COMPARE],
        "filled": quotas and parts.share_done(sum(quotas) / len(quotas)),
        "people": {
            _("Joined"): joined.count(),
            _("At work now"): len(unscreened),
            _("Finished"): joined.exclude(finished_at=None).count(),
            _("Given no question"): joined.filter(assessor__tasks=None).count(),
        }.items(),
        "why_empty": empty,
        "cautions": []
        if is_comparing or empty
        else [*parts.check_cautions(survey), *crowd_warnings(study)],
        "weighting": code_words(next(reversed(survey.opinion_weights), Weighting.NONE.value)),
        "strata": parts.strata_grid(strata, survey.screen.survey.per_stratum),
        "screening": parts.screening_grid(verdicts),
        "consistency": parts.consistency_grid(list(survey_tables.consistency(survey))),
        "evidence_at": reverse("evidence", args=[study.slug]),
        "survey": survey,
        "counts": [(units[row.unit], row) for row in shown],
    }
    return render_page(request, study, "survey", context)


def _act(request: HttpRequest, study: Study, action: str) -> None:
    if action in ("open", "shut"):
        crowd = Crowd.objects.filter(study=study).first()
        if action == "open" and crowd and (cause := why_empty(crowd)):
            raise InputError(cause)
        set_design(request, study, crowd={"open": action == "open"})
        return
    name, by = posted(request, "name"), lead_name(request, study)
    if not name or not (who := participants.find(study, name)):
        raise InputError(_("No participant has the id or code %s.") % quoted(name))
    if action == "erase":
        participants.withdraw(who, by=by)
        messages.success(request, _("The participant and all their answers are erased."))
    else:
        messages.success(request, exclude_or_include(request, who.assessor, by=by) % name)


@page
def questions(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.results import Results
    from evaluation.reports.survey.questions import questions

    study = study_or_404(request, slug)
    results = Results(study)
    survey, weighting = results.survey, asked(request, "weighting")
    weighting = weighting if weighting in survey.shares else survey.headline
    found = questions(survey, results.replies, weighting)
    if text := asked(request, "q"):
        fits = Q(key=text) | Q(category=text)
        for name in Unit.PROMPT:
            fits |= Q(**{f"{name}__icontains": text})
        ids = set(study.units.filter(fits).values_list("id", flat=True))
        found = [question for question in found if question.unit in ids]
    shown, context = paginate(request, found, _QUESTIONS_A_PAGE)
    units = study.units.in_bulk([question.unit for question in shown])
    context |= {
        "rows": [(units[question.unit], question) for question in shown],
        "weightings": [(code, code_words(code)) for code in survey.shares],
        "weighting": weighting,
    }
    return render_page(request, study, "questions", context, tab="results")
