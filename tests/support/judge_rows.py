"""Judges' values, stored as a load or a run would leave them."""

from datetime import timedelta

from django.utils import timezone

from evaluation.models import Answer, Judge, JudgeCall, JudgePreference, JudgeRating


def judge(name="j", slug="s"):
    return Judge.objects.get(study__slug=slug, name=name)


def give_values(name="j", slug="s", *, value=4, criterion=None, reason="", **more):
    """Rate every answer. A judge with an endpoint gets a call for each."""
    found = judge(name, slug)
    criteria = found.study.criteria
    on = criteria.get(name=criterion) if criterion else criteria.first()
    for answer in Answer.objects.filter(unit__study=found.study).order_by("id"):
        own = {"version": found.version, "answer": answer}
        call = found.endpoint and JudgeCall.objects.get_or_create(**own, second=None)[0]
        fields = JudgeRating.columns(value) | more
        JudgeRating.objects.create(**own, criterion=on, call=call, reason=reason, **fields)


def give_verdicts(name="j", slug="s", *, reason=""):
    """Have the first answer to each unit beat the second."""
    found = judge(name, slug)
    for unit in found.study.units.order_by("id"):
        a, b = unit.answers.order_by("id")[:2]
        call = found.endpoint and found.version.calls.create(answer=a, second=b, reply=reason)
        pair = {"answer_a": a, "answer_b": b, "left": "a", "winner": "a"}
        JudgePreference.objects.create(version=found.version, call=call, reason=reason, **pair)


def claim(name="j", slug="s"):
    """A call that is under way."""
    found, later = judge(name, slug), timezone.now() + timedelta(minutes=1)
    a, b = Answer.objects.filter(unit__study=found.study).order_by("id")[:2]
    return found.version.calls.create(answer=b, second=a, run="live", expires_at=later)


def rated():
    """The unit and the system of each judge's rating."""
    names = JudgeRating.objects.values_list("answer__unit__key", "answer__system__name")
    return sorted(unit + system for unit, system in names)
