"""Which of a unit's answers an assessor couldn't tell apart. Those are shown and rated once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import groupby

from django.db.models import QuerySet

from evaluation.db.prepared import Prepared
from evaluation.models.answers import Answer
from evaluation.models.conversations import answers_with_thinking, earlier_replies, earlier_units
from evaluation.models.design import Study
from evaluation.models.units import Unit

_unit = Prepared(lambda pk: Unit.objects.filter(pk=pk).only("study", "follows"))


def identical(study: Study, unit: int, texts: Iterable[tuple[int, str]]) -> list[list[int]]:
    """Group a unit's answers, given as their ids and texts, by all that is shown of them.

    That includes the steps, the documents and the system's replies to the earlier turns.
    """
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for pk, text in (texts := list(texts)):
        groups[text.strip()].append(pk)
    if len(groups) == len(texts):
        return list(groups.values())
    answers = {answer.pk: answer for answer in answers_with_thinking(unit)}
    earlier = earlier_replies(earlier_units(_unit(unit)[0]), answers.values())
    groups.clear()
    for pk, _text in texts:
        replies = (*earlier.get(pk, ()), answers.get(pk))
        groups[tuple(reply and what_is_shown(reply, study) for reply in replies)].append(pk)
    return list(groups.values())


def identical_units(study: Study, answers: QuerySet[Answer]) -> set[str]:
    """The keys of the units on which these answers are of several systems, and all identical."""
    rows = answers.order_by("unit").values_list("unit", "unit__key", "id", "system", "text")
    keys = set()
    for (unit, key), group in groupby(rows.iterator(), key=lambda row: row[:2]):
        ids, systems, texts = zip(*(row[2:] for row in group), strict=True)
        may_be = len(set(systems)) > 1 and len({text.strip() for text in texts}) == 1
        if may_be and len(identical(study, unit, zip(ids, texts, strict=True))) == 1:
            keys.add(key)
    return keys


def what_is_shown(answer: Answer, study: Study) -> Hashable:
    """What is shown of one reply. A call's id isn't, so only the order of the calls counts."""
    calls = [call["id"] for step in answer.steps for call in step.get("tool_calls", ())]
    places = {call: place for place, call in enumerate(calls)}
    steps = tuple(
        (
            step["content"].strip(),
            places.get(step.get("tool_call_id"), step["role"]),
            *(
                (call["function"]["name"], call["function"]["arguments"])
                for call in step.get("tool_calls", ())
            ),
        )
        for step in answer.steps
    )
    documents = tuple((document["title"], document["text"]) for document in answer.documents)
    thinking = answer.thinking.strip() if study.show_thinking else ""
    return answer.text.strip(), steps, documents, thinking
