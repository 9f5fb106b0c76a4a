"""Finding stored answers whose prompt shows that their unit had another wording then."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.asking.prompts import PromptBuilder
from evaluation.asking.turns import turn_words
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.loading.updates.later_answers import keep
from evaluation.models import Activity, Answer, Setup, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.guards import judged_rows
from evaluation.models.guards.unit_wording import contains_all, prompt_text, wording_digest
from evaluation.text import listed


@dataclass(frozen=True)
class _DifferentPrompt:
    """An answer whose prompt has all of its unit's words, but is not what would be asked now."""

    answer: int
    unit: int
    system: int


def outdated_answers(study: Study) -> QuerySet[Answer]:
    """The answers to another wording, but for those that the lead has kept, as for a typo."""
    prompted = Answer.objects.filter(unit__study=study, messages__isnull=False)
    prompted = prompted.exclude(unit__role__in=(Unit.Role.RETIRED, Unit.Role.REJECTED))
    if not prompted.exists():
        return Answer.objects.none()
    units, builder = study.units.in_bulk(), PromptBuilder(study)
    found = [
        pk
        for setup in study.setups.all()
        for pk in _outdated(prompted.filter(setup=setup), setup, units, builder)
    ]
    return Answer.objects.filter(pk__in=found)


def _outdated(
    answers: QuerySet[Answer], setup: Setup, units: dict[int, Unit], builder: PromptBuilder
) -> Iterator[int]:
    conversations, by_key = Conversations.of(setup.study_id), {u.key: u for u in units.values()}
    said = setup.answers.values_list("unit__key", "system", "trial", "text")
    replies = {row[:3]: row[3] for row in said} if conversations else {}
    asked_by_nunchi: set[int] = set()
    #: By the words that are left of a prompt without the unit's own.
    unlike: dict[int, list[_DifferentPrompt]] = defaultdict(list)
    columns = ("unit", "id", "system", "trial", "option_order", "kept_for", "messages")
    rows = answers.order_by("unit").values_list(*columns).iterator()
    for unit_id, own in groupby(rows, key=lambda row: row[0]):
        unit = units[unit_id]
        earlier = conversations.earlier(unit.key)
        parts = [text for key in (*earlier, unit.key) for text in turn_words(by_key[key], setup)]
        digest = wording_digest(unit, setup.format)
        now: dict[tuple[int, str], list[str]] = {}
        for _unit, pk, system, trial, order, kept_for, messages in own:
            if kept_for == digest or not (prompt := prompt_text(messages)):
                continue
            own_replies = [replies.get((key, system, trial), "") for key in earlier]
            if not contains_all(prompt, parts + own_replies):
                yield pk
            elif not (setup.shots or unit.history or unit.follows):
                if (trial, order) not in now:
                    asked = builder.ask(unit, setup, trial, option_order=order)
                    now[trial, order] = asked.text.split()
                if prompt.split() == now[trial, order]:
                    asked_by_nunchi.add(system)
                else:
                    unlike[_template_hash(prompt, parts)].append(
                        _DifferentPrompt(pk, unit_id, system)
                    )
    # Words that only one unit's prompt had were that unit's. A setup's would be in others too.
    for alike in unlike.values():
        if len({found.unit for found in alike}) == 1:
            yield from (found.answer for found in alike if found.system in asked_by_nunchi)


def _template_hash(prompt: str, parts: list[str]) -> int:
    for part in sorted(parts, key=len, reverse=True):
        prompt = prompt.replace(part, " ") if part else prompt
    return hash(frozenset(word for word in prompt.split() if any(map(str.isalpha, word))))


def resolve_outdated(study: Study, decided: Confirmations) -> int:
    """Keep the outdated answers, or drop those that no assessor has worked on. Return how many."""
    if not (decided.reword or decided.drop_answers):
        return 0
    with study.locked():
        answers = outdated_answers(study)
        if decided.reword:
            return keep_outdated(study, answers, by=decided.by)
        free = judged_rows.removable(study, answers)
        return delete_answers(study, free.select_related("unit", "system", "setup"), by=decided.by)


def keep_outdated(study: Study, answers: QuerySet[Answer], *, by: str) -> int:
    """Record that these hold for their units' wording, and return how many they are."""
    with study.locked():
        rows = list(answers.select_related("unit", "setup").only("unit", "setup"))
        keep(rows)
        if keys := listed(dict.fromkeys(answer.unit.key for answer in rows)):
            details = {"answers": len(rows), "notes": [_("It is a typo: keep the answers")]}
            Activity.log(study, Activity.Action.EDIT, keys, by=by, kind="unit", **details)
    return len(rows)
