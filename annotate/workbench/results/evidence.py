"""The answers behind the report's figures, by cell and by unit, where a lead can also tag them.

Reports are imported in each view, because pandas and SciPy would slow every command's start.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from annotate.accounts.access import study_or_404
from annotate.pages import as_id, asked, form_page, page, paginate, posted, posted_id, show_errors
from annotate.workbench.data.transcripts import answers_shown, neighbours, unit_shown, with_places
from annotate.workbench.page import render_page
from annotate.workbench.results.survey_evidence import is_of_survey, survey_evidence
from evaluation.assessing.blinding import BlindUnit
from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.loaders.error_tags import error_types, tag_answer
from evaluation.models import Answer, Criterion, Study
from evaluation.models.usual_texts import setup_caption, severity_caption
from evaluation.reports.code_words import code_words

if TYPE_CHECKING:
    from evaluation.reports.evidence.answer_cards import Card
    from evaluation.reports.evidence.finding import EvidenceRow
    from evaluation.reports.observations import Observations

_ENTRIES_A_PAGE, _UNITS_A_PAGE = 20, 50
_CARDS_A_PAGE, _PAIRS_A_PAGE = 50, 150
_FILTERS = (
    *("setup", "measure", "system", "versus", "category", "outcome", "error", "kind", "place"),
    *("label", "severity", "item", "look", "base", "attribute", "level", "bias", "answered"),
)


def _tag(request: HttpRequest, study: Study) -> HttpResponse:
    answers = Answer.objects.filter(unit__study=study)
    answer = get_object_or_404(answers, pk=posted_id(request, "answer"))
    with show_errors(request):
        added = [posted(request, "add"), posted(request, "new")]
        tag_answer(study, answer, add=added, drop=[posted(request, "drop")])
    return redirect(f"{request.get_full_path()}#answer-{answer.pk}")


def _render(request: HttpRequest, study: Study, name: str, context: dict[str, Any]) -> HttpResponse:
    return render_page(
        request, study, name, context | {"error_types": error_types(study)}, tab="results"
    )


def _add_transcripts(cards: Collection["Card"], study: Study) -> None:
    told = answers_shown((card.answer for card in cards), study)
    for card in cards:
        card.told = told.get(card.answer.pk)


def _asked(answer: Answer, study: Study) -> BlindUnit:
    shown = unit_shown(unit := answer.unit, study)
    return (
        replace(shown, question=unit.choice_question or unit.question) if answer.outcome else shown
    )


def _has_score(criterion: Criterion | None) -> bool:
    return criterion is None or type_of(criterion).has_score


def shown_entries(
    study: Study, observations: "Observations", entries: Sequence["EvidenceRow"], measure: str
) -> list[tuple["EvidenceRow", list["Card"], object, BlindUnit]]:
    """Each entry with its answers' cards, the votes on them, and what was asked."""
    from evaluation.reports.evidence import answer_cards

    ids = {pk for entry in entries for pk in entry.answers}
    by_id = answer_cards.cards(observations, ids, measure=measure)
    _add_transcripts(by_id.values(), study)
    with_places(card.answer.unit for card in by_id.values())
    votes = answer_cards.votes_among(ids) if measure == observations.vote_measure else {}
    return [
        (
            entry,
            [by_id[pk] for pk in entry.answers],
            votes.get(frozenset(entry.answers)),
            _asked(by_id[entry.answers[0]].answer, study),
        )
        for entry in entries
    ]


@form_page
def evidence(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.by_type.score_words import reworded, score_words
    from evaluation.reports.choices.choice_frame import kind_name
    from evaluation.reports.evidence import cell_query
    from evaluation.reports.evidence.finding import find_evidence
    from evaluation.reports.evidence.of_plan import plan_evidence
    from evaluation.reports.evidence.of_stability import stability_finding
    from evaluation.reports.observations import STANCE
    from evaluation.reports.parts.span_counts import label_name
    from evaluation.reports.parts.survey import level_name
    from evaluation.reports.results import Results

    study = study_or_404(request, slug)
    if request.method == "POST":
        return _tag(request, study)
    if asked(request, "judge"):
        return redirect(reverse("trust", args=[slug], query=request.GET))
    if key := asked(request, "unit"):
        return redirect("unit_results", slug=slug, pk=get_object_or_404(study.units, key=key).pk)
    try:
        if is_of_survey(request):
            return survey_evidence(request, study)
        results = Results(study, split=asked(request, "by"))
    except InputError:
        raise Http404 from None
    observations = results.observations
    orders = {
        cell_query.WORST: _("Worst first"),
        cell_query.BEST: _("Best first"),
        cell_query.DIVISIVE: _("Most divisive first"),
    }
    wanted = cell_query.CellQuery(
        **{name: asked(request, name) for name in _FILTERS},
        assessors=request.GET.getlist("assessor")[:2],
        gave=request.GET.getlist("gave"),
        order=asked(request, "order") if asked(request, "order") in orders else cell_query.WORST,
    )
    found = plan_evidence(study, observations, wanted, find_evidence(study, observations, wanted))
    entries, context = paginate(request, found, _ENTRIES_A_PAGE)
    is_votes = wanted.measure == observations.vote_measure
    criterion = observations.criterion_of(wanted.setup, wanted.measure)
    is_unordered = any((wanted.error, wanted.bias, wanted.measure == STANCE))
    caption = criterion.caption if criterion else code_words(wanted.measure)
    context |= {
        "wanted": wanted,
        "finding": asked(request, "stability") and stability_finding(results, wanted),
        "setup": setup_caption(wanted.setup),
        "base": setup_caption(wanted.base),
        "caption": score_words(criterion).directed(caption) if _has_score(criterion) else caption,
        "gave": [reworded(criterion, value) for value in wanted.gave],
        "narrowing": [
            wanted.label and label_name(wanted.label),
            severity_caption(wanted.severity),
            wanted.attribute and f"{wanted.attribute}: {level_name(wanted.level)}",
            wanted.answered and _("Among answered"),
            cell_query.item_text(observations, wanted),
            wanted.look and f"{_('Look')} {wanted.look}",
        ],
        "is_votes": is_votes,
        "kind": kind_name(wanted.kind),
        "several_setups": len(observations.setups) > 1,
        "orders": {} if is_unordered or not _has_score(criterion) else orders.items(),
        "entries": shown_entries(study, observations, entries, wanted.measure),
    }
    return _render(request, study, "evidence", context)


@page
def units(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.by_type.score_words import score_words
    from evaluation.reports.observing import observe
    from evaluation.reports.ratings import unit_ranking as ranking

    study = study_or_404(request, slug)
    observations = observe(study)
    measures = ranking.measures(observations)
    if not measures:
        return _render(request, study, "unit_ranking", {})
    chosen = min(as_id(asked(request, "measure")), len(measures) - 1)
    is_votes = measures[chosen][1] == observations.vote_measure
    orders = {ranking.HARDEST: _("Hardest first"), ranking.EASIEST: _("Easiest first")}
    criterion = observations.criterion_of(*measures[chosen])
    has_score = not is_votes and _has_score(criterion)
    orders = (orders if has_score else {}) | {ranking.DIVISIVE: _("Most divisive first")}
    if measures[chosen][0] in dict(observations.chosen()) and not is_votes:
        del orders[ranking.DIVISIVE]
    order = asked(request, "order") if asked(request, "order") in orders else next(iter(orders))
    rows = ranking.rank_units(observations, *measures[chosen], order)
    shown, context = paginate(request, rows, _UNITS_A_PAGE)
    by_key = {unit.key: unit for unit in study.units.filter(key__in=[row.key for row in shown])}
    several_setups = len({setup for setup, _measure in measures}) > 1
    captions = {c.name: c.caption for c in observations.criteria}
    captions[observations.vote_measure] = _("Preferences")
    words = score_words(criterion)
    context |= {
        "rows": [(by_key[row.key], row) for row in shown],
        "measures": [
            captions.get(name, code_words(name))
            + (f" · {setup_caption(setup)}" if several_setups else "")
            for setup, name in measures
        ],
        "chosen": chosen,
        "mean": words.directed(words.mean) if has_score else "",
        "is_labels": not _has_score(criterion),
        "is_scaled": words.is_scaled,
        "orders": orders.items(),
        "order": order,
    }
    return _render(request, study, "unit_ranking", context)


@form_page
def unit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    from evaluation.reports.evidence import answer_cards
    from evaluation.reports.observing import observe

    study = study_or_404(request, slug)
    row = get_object_or_404(study.units, pk=pk)
    if request.method == "POST":
        return _tag(request, study)
    ids = list(row.answers.values_list("id", flat=True))
    observations = observe(study)
    cards = answer_cards.cards(observations, ids).values()
    lists: dict[str, Paginator[Any]] = {
        "cards": Paginator(answer_cards.best_first(cards, observations.criteria), _CARDS_A_PAGE),
        "pairs": Paginator(list(answer_cards.votes_among(ids).values()), _PAIRS_A_PAGE),
    }
    here, context = paginate(request, range(max(each.num_pages for each in lists.values())), 1)
    for name, each in lists.items():
        context[name] = list(each.page(here.number)) if here.number <= each.num_pages else []
    _add_transcripts(context["cards"], study)
    context |= {**neighbours(row), "row": row, "unit": unit_shown(row, study)}
    return _render(request, study, "unit_results", context)
