"""A unit's rubrics on its page, and the page of one item."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.forms import EditForm, ExactText, Number
from annotate.pages import as_id, asked, submitted
from annotate.workbench.page import edit_page, render_page, show_success, warn_of_dropped
from evaluation.models import Criterion, RubricItem, Unit
from evaluation.models.guards import judged_rows
from evaluation.studies.rubrics import remove_item, rubric_criteria, save_item


class RubricItemForm(EditForm):
    text = ExactText(label=_("What an answer does"), rows=2, required=True)
    points = Number(
        label=_("Points"),
        min_value=-RubricItem.MOST_POINTS,
        max_value=RubricItem.MOST_POINTS,
        help_text=_("Negative for something that it shouldn’t do. Assessors don’t see them."),
    )

    def __init__(self, data: Any, *, item: RubricItem) -> None:
        initial = {"text": item.text, "points": item.points} if item.pk else {}
        super().__init__(data, initial=initial, auto_id=f"rubric_{item.criterion_id}_%s")
        self.is_rated = "text" in judged_rows.fixed_fields(item)
        self.fields["text"].disabled = self.is_rated


def rubrics_shown(unit: Unit) -> list[dict[str, Any]]:
    """For each of the study's rubric criteria, the unit's items and the form for one more."""
    shown = []
    for criterion in rubric_criteria(unit.study):
        items = list(unit.rubric_items.filter(criterion=criterion))
        form = RubricItemForm(None, item=RubricItem(unit=unit, criterion=criterion))
        has_room = len(items) < RubricItem.MOST_FOR_A_UNIT
        is_rated = criterion.ratings.filter(answer__in=unit.answers.all()).exists()
        shown.append(
            {"criterion": criterion, "items": items, "form": has_room and form, "rated": is_rated}
        )
    return shown


@edit_page
def rubric_item(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The address names the `item`, or the `criterion` that is to get a new one."""
    study = study_or_404(request, slug)
    unit, by = get_object_or_404(study.units, pk=pk), lead_name(request, study)
    back = reverse("unit", args=[slug, pk])
    if (item := _asked_item(request, unit, rubric_criteria(study))) is None:
        messages.error(request, _("This rubric or its item has been removed. Nothing was saved."))
        return redirect(back)
    if "remove" in request.POST and item.pk:
        try:
            with warn_of_dropped(request, study):
                remove_item(study, item, by=by)
        except ValidationError as error:
            messages.error(request, error.messages[0])
            return redirect(request.get_full_path())
        show_success(request, [_("Removed the item %s.") % item.key])
        return redirect(back)

    form = RubricItemForm(submitted(request), item=item)
    if form.is_valid():
        try:
            with warn_of_dropped(request, study):
                save_item(study, item, form.changes(), by=by)
        except ValidationError as error:
            form.refuse(error)
        else:
            show_success(request, [str(_("Saved"))])
            return redirect(back)
    context = {"form": form, "unit": unit, "item": item}
    return render_page(request, study, "rubric_item", context, tab="units")


def _asked_item(request: HttpRequest, unit: Unit, criteria: list[Criterion]) -> RubricItem | None:
    if asked(request, "item"):
        return unit.rubric_items.filter(pk=as_id(asked(request, "item"))).first()
    wanted = as_id(asked(request, "criterion"))
    return next((RubricItem(unit=unit, criterion=c) for c in criteria if c.pk == wanted), None)
