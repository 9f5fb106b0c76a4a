"""Conversations, steps and documents on the lead's pages, where no name is masked."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotate.accounts.access import study_or_404
from annotate.desk.folds import render_fold
from annotate.pages import as_id, page
from evaluation.assessing.blinding import BlindAnswer, BlindUnit, Fold
from evaluation.assessing.transcripts.places import places_of
from evaluation.assessing.transcripts.transcript import Transcript, is_chat
from evaluation.models import Answer, Study, Unit
from evaluation.models.conversations import earlier_units

_BRANCHES = 50


def unit_shown(unit: Unit, study: Study) -> BlindUnit:
    """The unit as assessors see it, but always with its reference."""
    shown = Transcript(unit, study, mask_names=None).unit(f"unit-{unit.pk}")
    return replace(shown, reference=unit.reference)


def answers_shown(answers: Iterable[Answer], study: Study) -> dict[int, BlindAnswer]:
    """By id, those of the answers that have more to show than their text."""
    chats = [answer for answer in answers if is_chat(answer.unit, study, [answer])]
    transcripts = {
        unit.pk: Transcript(unit, study, mask_names=None, showings=len(chats))
        for unit in {answer.unit for answer in chats}
    }
    return {a.pk: transcripts[a.unit_id].answer([a], f"answer-{a.pk}") for a in chats}


def neighbours(unit: Unit) -> dict[str, list[Unit]]:
    """The turns before the unit, and those that follow it at once, for turns.html."""
    later = Unit.objects.filter(study=unit.study_id, follows__gt="", follows=unit.key)
    return {
        "earlier_turns": earlier_units(unit),
        "next_turns": list(later.order_by("id")[:_BRANCHES]),
    }


def with_places(units: Iterable[Any]) -> list[Any]:
    """The units, each with the `place` that place.html shows."""
    places = places_of(units := list(units))
    for unit in units:
        unit.place = places.get(unit.pk)
    return units


@page
def fold(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)

    def find(part: str, back: int, ref: str) -> Fold | None:
        kind, _dash, pk = ref.partition("-")
        if kind == "unit":
            unit, answers = get_object_or_404(study.units, pk=as_id(pk)), []
        else:
            answer = get_object_or_404(Answer, unit__study=study, pk=as_id(pk))
            unit, answers = answer.unit, [answer]
        return Transcript(unit, study, mask_names=None).whole(part, back, answers, ref)

    return render_fold(request, study, find)
