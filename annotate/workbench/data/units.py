"""Browsing and editing units."""

from functools import reduce
from operator import or_
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.answer_key_form import KeyedForm
from annotate.forms import ExactText, Line, Lines
from annotate.pages import asked, page, paginate, show_errors, submitted
from annotate.unit_labels import KEY_HELP
from annotate.workbench.data.transcripts import neighbours, unit_shown, with_places
from annotate.workbench.data.unit_history import unit_history
from annotate.workbench.data.unit_rubrics import rubrics_shown
from annotate.workbench.form_questions import posted_confirmations, show_questions
from annotate.workbench.page import edit_page, render_page, show_success, warn_of_dropped
from evaluation.generation.missing_answers import askable_units
from evaluation.loading.updates.reworded_units import dropped_note
from evaluation.models import Study, Unit
from evaluation.models.guards import judged_rows
from evaluation.studies.editing import save_unit
from evaluation.studies.removing import count_values, remove

ROLES = {
    Unit.Role.TEST.value: _("Test"),
    Unit.Role.PRACTICE.value: _("Practice"),
    Unit.Role.CHECK.value: _("Hidden check"),
    Unit.Role.EXAMPLE.value: _("Example"),
    Unit.Role.DRAFT.value: _("Draft"),
    Unit.Role.REJECTED.value: _("Rejected"),
    Unit.Role.RETIRED.value: _("Retired"),
}
_SEARCHED = ("key", "category", *Unit.PROMPT, "reference", "choice_question")
_UNITS_A_PAGE = 50


class UnitForm(KeyedForm):
    key = Line(label=_("Id"), help_text=_("Files name the unit by this."))
    category = Line(label=_("Category"), required=False, help_text=_("Results are split by it."))
    context = ExactText(label=_("Context"), rows=4)
    statement = ExactText(label=_("Statement"), rows=2)
    question = ExactText(label=_("Question"), rows=2)
    reference = ExactText(label=_("Reference answer"), help_text=_("It enters no prompt."))
    role = forms.ChoiceField(
        label=_("Role"), choices=ROLES, help_text=_("Only test units count in the results.")
    )
    choice_question = ExactText(label=_("Multiple-choice question"), rows=2)
    options = Lines(label=_("Options"), rows=4, help_text=_("One on each line."))
    correct = forms.IntegerField(
        label=_("Number of the correct option"),
        required=False,
        min_value=1,
        max_value=1000,
        help_text=KEY_HELP,
    )
    option_types = Lines(label=_("Types of the options"), help_text=_("One on each line."))
    rationale = ExactText(label=_("Worked reasoning"))
    expected = Line(label=_("Expected values"), required=False)
    group = Line(label=_("Group of paraphrases"), required=False)

    def __init__(self, data: Any, *, unit: Unit) -> None:
        super().__init__(data, initial={name: getattr(unit, name) for name in self.base_fields})
        self._tags = {f"tag_{n}": name for n, name in enumerate(sorted(unit.tags))}
        self._stored_tags = unit.tags
        for field, name in self._tags.items():
            self.fields[field] = ExactText(label=name, rows=1, initial=unit.tags[name])
        self.advanced = list(self.fields)[list(self.fields).index("role") :]
        self.fixed = [name for name in judged_rows.fixed_fields(unit) if name in self.fields]
        if "question" in self.fixed:
            self.fixed += (f for f, name in self._tags.items() if name in unit.study.show_tags)
        for name in self.fixed:
            self.fields[name].disabled = True
        self.fields["role"].choices = [(role, ROLES[role]) for role in judged_rows.open_roles(unit)]  # type: ignore[attr-defined]

    def unit_fields(self) -> dict[str, Any]:
        changes = self.changes()
        edited = {self._tags[f]: changes.pop(f) for f in self._tags if f in changes}
        tags = {name: value for name, value in (self._stored_tags | edited).items() if value}
        return changes | ({"tags": tags} if edited else {})


@page
def units(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    rows = study.units.order_by("id")
    if text := asked(request, "q"):
        rows = rows.filter(reduce(or_, (Q(**{f"{name}__icontains": text}) for name in _SEARCHED)))
    rows = rows.filter(**{n: asked(request, n) for n in ("category", "role") if asked(request, n)})
    judged = judged_rows.judged_units()
    if state := asked(request, "state"):
        rows = rows.filter(judged if state == "judged" else ~judged)
    found, context = paginate(request, rows.values_list("id", flat=True), _UNITS_A_PAGE)
    shown = rows.filter(id__in=list(found)).annotate(answer_count=Count("answers"), judged=judged)
    context |= {
        "rows": [(unit, ROLES[unit.role]) for unit in with_places(shown)],
        "has_any": study.units.exists(),
        "categories": categories(study),
        "roles": ROLES.items(),
        "states": [("judged", _("Judged")), ("unjudged", _("Not yet judged"))],
    }
    return render_page(request, study, "units", context)


def categories(study: Study) -> list[tuple[str, str]]:
    names = study.units.exclude(category="").values_list("category", flat=True).distinct()
    return [(name, name) for name in sorted(names)]


@edit_page
def unit(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    study = study_or_404(request, slug)
    row = _new_unit(study) if pk is None else get_object_or_404(study.units, pk=pk)
    by, key = lead_name(request, study), row.key
    if "remove" in request.POST:
        with show_errors(request):
            wholly = "with_judgments" in request.POST
            show_success(
                request, [remove(study, kind="unit", name=key, with_judgments=wholly, by=by)]
            )
            return redirect("units", slug=slug)
        return redirect(request.path)

    form = UnitForm(submitted(request), unit=row)
    context: dict[str, Any] = {"form": form, "row": row, "key": key, "role": row.role}
    if form.is_valid():
        with show_questions(form, context), warn_of_dropped(request, study):
            # A new unit gets the id that its page offered, even if that is taken by now.
            offered = {} if pk else {"key": form.cleaned_data["key"]}
            fields = form.unit_fields() | offered
            dropped = save_unit(study, row, fields, posted_confirmations(request, study))
            messages.success(request, gettext("Saved"))
            if dropped:
                messages.success(request, dropped_note(dropped))
            return redirect("unit", slug=slug, pk=row.pk)
    context["answers"] = pk and row.answers.count()
    context["can_generate"] = pk and _can_generate(study, row)
    if pk:
        stored = study.units.get(pk=pk)
        context |= {"history": unit_history(stored), "unit": unit_shown(stored, study)}
        context |= neighbours(stored) | {"judge_values": count_values(stored)}
        context |= {"rubrics": rubrics_shown(stored), "rubric_items": stored.rubric_items.count()}
    return render_page(request, study, "unit", context, tab="units")


def _new_unit(study: Study) -> Unit:
    numbers = [int(k) for k in study.units.values_list("key", flat=True) if k.isdecimal()]
    return Unit(study=study, key=str(max(numbers, default=0) + 1))


def _can_generate(study: Study, unit: Unit) -> bool:
    """Whether the unit has no answers in a setup that asks it, and a system can be called."""
    is_asked = any(
        askable_units(study, setup.format).filter(pk=unit.pk).exists()
        and not setup.answers.filter(unit=unit).exists()
        for setup in study.setups.all()
    )
    return is_asked and study.systems.exclude(endpoint=None).exists()
