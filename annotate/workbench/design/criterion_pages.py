"""The page on which a lead adds or changes a criterion, and its line on the Design page."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name
from annotate.pages import asked, posted, posted_id, submitted
from annotate.workbench.design.criterion_forms import FORMS, CriterionForm
from annotate.workbench.design.ready_designs import READY_DESIGNS
from annotate.workbench.design.rewording import ask_rewording, saves
from annotate.workbench.page import render_page, set_design, show_success
from evaluation.criteria import TYPES, type_of
from evaluation.errors import InputError
from evaluation.models import Criterion, Study
from evaluation.models.guards import judged_rows
from evaluation.studies.design.criterion_settings import tried_default
from evaluation.studies.removing import count_values, remove
from evaluation.studies.renaming import rename
from evaluation.studies.rubrics import rubric_coverage

_LONGEST_SUMMARY = 90


def edit_criterion(request: HttpRequest, study: Study, row: Criterion) -> HttpResponse:
    """The address may name another `type`, or for a new criterion a ready `design`."""
    ready = None if row.pk else READY_DESIGNS.get(asked(request, "design"))
    # The criterion that a study starts with may be taken over by name, until it is rated.
    unused = study.criteria.filter(is_default=True, ratings=None, judge_ratings=None)
    taken = study.criteria.exclude(pk__in=unused).values_list("name", flat=True)
    can_retype = "type" not in judged_rows.fixed_fields(row)
    wanted = posted(request, "type") or (can_retype and asked(request, "type"))
    forms = []
    language = study.language or get_language() or ""
    for place, start in enumerate(ready.rows(language) if ready else [row]):
        type_name = wanted if wanted and wanted in TYPES and not ready else start.type
        options: dict[str, Any] = {"row": start, "type_name": type_name, "taken": set(taken)}
        form_class = FORMS.get(type_name, CriterionForm)
        forms.append(form_class(submitted(request), prefix=str(place or ""), **options))

    is_decided, tried = posted(request, "default") in ("replace", "keep"), tried_default(study)
    asks = False
    if (saves(request) or is_decided) and (sections := _sections(forms)):
        asks = bool(tried and not row.pk and not is_decided)
        if not asks:
            with ask_rewording(forms[0], request, study), transaction.atomic():
                show_success(request, [_("Saved"), *_save(request, study, row, sections)])
                return redirect("design", slug=study.slug)
    context = {
        "tried": tried,
        "trial_ratings": tried and tried.ratings.count(),
        "asks": asks,
        "forms": forms,
        "row": row,
        "ready": ready,
        "ready_designs": READY_DESIGNS,
        "types": {name: each.title for name, each in TYPES.items()} if can_retype else {},
        "judge_values": count_values(row) if row.pk else 0,
        "rubric_items": row.rubric_items.count() if row.pk else 0,
    }
    return render_page(request, study, "criterion", context, tab="design")


def _save(
    request: HttpRequest, study: Study, row: Criterion, sections: dict[str, Any]
) -> list[str]:
    by, tried, said = lead_name(request, study), tried_default(study), []
    if row.pk and row.name not in sections:
        [name] = sections
        said.append(rename(study, kind="criterion", name=row.name, to=name, by=by))
    warnings = set_design(request, study, criteria=sections).warnings
    if tried and not row.pk and posted(request, "default") == "replace":
        if posted_id(request, "trial_ratings") != tried.ratings.count():
            raise InputError(_("More has been rated since you were asked, so nothing was saved."))
        wholly = {"with_judgments": True, "with_trial_ratings": True}
        return [remove(study, kind="criterion", name=tried.name, **wholly, by=by)]
    return said + warnings


def _sections(forms: list[CriterionForm]) -> dict[str, Any]:
    """What the forms say, by the criterion's name. Nothing, unless all are valid."""
    sections = {}
    for form in (form for form in forms if form.is_valid()):
        if (name := form.cleaned_data["name"]) in sections:
            form.add_error("name", _("The other criterion has this name."))
        else:
            sections[name] = form.section()
    return sections if len(sections) == len(forms) else {}


def criterion_lines(study: Study) -> list[dict[str, Any]]:
    """Each criterion with the facts that sum it up, and for a rubric its coverage."""
    rubrics = {coverage.criterion: coverage for coverage in rubric_coverage(study)}
    return [
        {"row": row, "facts": _facts(row), "rubrics": rubrics.get(row)}
        for row in study.criteria.all()
    ]


def _facts(row: Criterion) -> list[str]:
    its_type = type_of(row)
    is_alone = row.study.criteria.count() == 1
    facts = [Truncator(its_type.summary).chars(_LONGEST_SUMMARY)]
    if row.severities and (count := len(row.choices)):
        facts.append(ngettext("%s kind of error", "%s kinds of error", count) % count)
    if its_type.has_score and (row.better or its_type.is_lower_better):
        directions = FORMS.get(row.type, CriterionForm).directions
        facts.append(str(directions[its_type.is_lower_better]))
    return [*facts, _("until you add your own")] if row.is_default and is_alone else facts
