"""Browsing and editing answers."""

import json
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotate.accounts.access import lead_name, study_or_404
from annotate.forms import EditForm, ExactText, Line, validator_from
from annotate.pages import asked, form_page, paginate, show_errors, submitted
from annotate.workbench.data.transcripts import answers_shown, unit_shown
from annotate.workbench.data.units import categories
from annotate.workbench.form_questions import posted_confirmations, show_questions
from annotate.workbench.page import edit_page, render_page, warn_of_dropped
from evaluation.asking.choices import offered
from evaluation.asking.formats import shown_question
from evaluation.criteria.expected_ratings import check_expected
from evaluation.generation.coverage import EMPTY
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.models import Answer, Criterion, Study, Unit
from evaluation.models.conversations import earlier_units
from evaluation.models.finish_reasons import TRUNCATED
from evaluation.models.guards import judged_rows
from evaluation.models.guards.counted_answers import is_counted
from evaluation.studies.editing import edit_answer
from evaluation.studies.outdated_answers import keep_outdated, outdated_answers
from evaluation.studies.removing import count_values
from evaluation.studies.repair_answers import find_flaws

_ANSWERS_A_PAGE = 50
_FILTERS = {
    "system": "system__name",
    "setup": "setup__name",
    "category": "unit__category",
    "unit": "unit__key",
}
_JUDGED = judged_rows.judged()
_STATES = {
    "empty": (_("Empty"), EMPTY),
    "truncated": (_("Truncated"), TRUNCATED),
    "judged": (_("Judged"), _JUDGED),
    "unjudged": (_("Not yet judged"), ~_JUDGED),
}


class AnswerForm(EditForm):
    text = ExactText(label=_("Answer"), rows=12)
    expected = Line(
        label=_("Intended rating"),
        required=False,
        help_text=_("As in 4, or 4|5, or tact=4|5; wit=2."),
    )
    explanation = ExactText(label=_("Explanation"), help_text=_("Shown after a practice attempt."))

    def __init__(self, data: Any, *, answer: Answer) -> None:
        super().__init__(data, initial={name: getattr(answer, name) for name in self.base_fields})
        self.fields["text"].disabled = "text" in judged_rows.fixed_fields(answer)
        criteria = list(answer.unit.study.criteria.all())
        check = validator_from(lambda text: check_expected(text, criteria, unit=answer.unit_id))
        self.fields["expected"].validators.append(check)
        if answer.unit.role not in (Unit.Role.PRACTICE, Unit.Role.CHECK):
            del self.fields["expected"], self.fields["explanation"]

    @property
    def is_fixed(self) -> bool:
        return all(field.disabled for field in self.fields.values())


@form_page
def answers(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    everything = Answer.objects.filter(unit__study=study)
    rows = everything.filter(
        **{path: asked(request, name) for name, path in _FILTERS.items() if asked(request, name)}
    )
    if text := asked(request, "q"):
        rows = rows.filter(Q(text__icontains=text) | Q(unit__key=text))
    if state := _STATES.get(asked(request, "state")):
        rows = rows.filter(state[1])
    if asked(request, "state") == "flawed":
        rows = rows.filter(id__in=[flaw.answer for flaw in find_flaws(study)])
    if is_outdated := asked(request, "state") == "outdated":
        rows = rows.filter(id__in=outdated_answers(study).values("id"))
    # These are the ones to ask for again, with a higher token limit, say.
    is_faulty = is_outdated or asked(request, "state") in ("empty", "truncated")
    faulty = judged_rows.removable(study, rows) if is_faulty else None
    if request.method == "POST":
        if is_outdated and "keep" in request.POST:
            keep_outdated(study, rows, by=lead_name(request, study))
            return redirect("check", slug=slug)
        if faulty is not None:
            _remove(request, study, faulty)
        return redirect("systems", slug=slug)
    rows = rows.order_by("unit", "system", "setup", "trial")
    found, context = paginate(request, rows.values_list("id", flat=True), _ANSWERS_A_PAGE)
    shown = rows.filter(id__in=list(found)).select_related("unit", "system", "setup")
    context |= {
        "rows": shown.annotate(judged=_JUDGED),
        "faulty": faulty is not None and faulty.count(),
        "is_outdated": is_outdated,
        "has_choices": everything.exclude(outcome="").exists(),
        "has_any": everything.exists(),
        "systems": [(system.name, system.name) for system in study.systems.all()],
        "setups": [(setup.name, setup.caption) for setup in study.setups.all()],
        "categories": categories(study),
        "states": [
            *((name, label) for name, (label, _condition) in _STATES.items()),
            ("flawed", _("With reasoning, or broken off")),
            ("outdated", _("Given to another wording")),
        ],
    }
    return render_page(request, study, "answers", context)


@edit_page
def answer(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_or_404(request, slug)
    row = get_object_or_404(Answer.objects.filter(unit__study=study), pk=pk)
    if "remove" in request.POST:
        _remove(request, study, Answer.objects.filter(pk=pk))
        return redirect("answers", slug=slug)

    form = AnswerForm(submitted(request), answer=row)
    context: dict[str, Any] = {}
    if form.is_valid():
        with show_questions(form, context), warn_of_dropped(request, study):
            saved = edit_answer(study, row, form.changes(), posted_confirmations(request, study))
            messages.success(request, _("Saved"))
            return redirect("answer", slug=slug, pk=saved.pk)
    unit = unit_shown(row.unit, study)
    if row.outcome:
        unit = replace(unit, question=shown_question(row.unit, row.setup), reference="")
    context |= {
        "form": form,
        "row": row,
        "is_counted": is_counted(row),
        "unit": unit,
        "told": answers_shown([row], study).get(row.pk),
        "earlier_turns": earlier_units(row.unit),
        "options": offered(row, study.language) if row.outcome else [],
        "provenance": _provenance(row),
        "card": _card(row, study),
        "judge_values": count_values(row),
    }
    return render_page(request, study, "answer", context, tab="answers")


def _card(answer: Answer, study: Study) -> object:
    """Its ratings, unless they are only points of scales, which the unit's page lists."""
    if not answer.ratings.exclude(criterion__type=Criterion.USUAL_TYPE).exists():
        return None
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.evidence.answer_cards import cards
    from evaluation.reports.observing import observe

    return cards(observe(study), [answer.pk])[answer.pk]


def _remove(request: HttpRequest, study: Study, rows: QuerySet[Answer]) -> None:
    with show_errors(request), warn_of_dropped(request, study):
        has_later = rows.filter(trial__gt=F("setup__trials")).exists()
        count = delete_answers(study, rows, by=lead_name(request, study))
        done = ngettext(
            "%s answer is removed, and counts as missing again.",
            "%s answers are removed, and count as missing again.",
            count,
        )
        messages.success(request, (_("Answers removed: %s.") if has_later else done) % f"{count:,}")


def _provenance(answer: Answer) -> list[tuple[Any, str]]:
    sent = ((_("Messages sent"), answer.messages), (_("Parameters"), answer.parameters))
    texts = [(name, json.dumps(v, ensure_ascii=False, indent=1)) for name, v in sent if v]
    return [*texts, (_("Thinking"), answer.thinking)] if answer.thinking else texts
