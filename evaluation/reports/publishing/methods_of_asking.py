"""What the methods paragraph says of how systems were asked, and how their choices were read."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.asking.stored_prompts import StoredPrompts
from evaluation.models import Answer, Setup, Unit
from evaluation.reports.formatting import count_range


def asking_sentences(setup: Setup, mask: Callable[[Any], Any]) -> Iterator[str]:
    """Describe the stored requests. The setup may have been edited since they were sent."""
    answers = setup.answers.filter(unit__role=Unit.Role.TEST)
    if answers.filter(parameters__isnull=False).exists():
        yield from _parameter_sentences(answers, mask)
    yield from _prompt_sentences(StoredPrompts(setup, answers))


def _parameter_sentences(answers: QuerySet[Answer], mask: Callable[[Any], Any]) -> Iterator[str]:
    sent: dict[str, list[tuple[dict[str, object], int]]] = defaultdict(list)
    rows = answers.order_by().values_list("system__name", "parameters").annotate(Count("id"))
    for system, parameters, count in rows:
        sent[system].append((mask(parameters) if isinstance(parameters, dict) else {}, count))
    throughout, in_part = defaultdict(list), []
    for system, own in sorted(sent.items()):
        models = {str(parameters["model"]) for parameters, _count in own if "model" in parameters}
        counts: Counter[str] = Counter()
        for parameters, count in own:
            counts[_settings(parameters, with_model=len(models) > 1)] += count
        for settings in sorted(filter(None, counts)):
            if len(counts) == 1:
                throughout[settings].append(system)
            else:
                share = {"some": f"{counts[settings]:,}", "all": f"{counts.total():,}"}
                in_part.append({"system": system, "settings": settings, **share})
    for settings, names in sorted(throughout.items()):
        sentence = _("Answers of %(systems)s were generated with %(settings)s.")
        yield sentence % {"systems": ", ".join(names), "settings": settings}
    for facts in in_part:
        yield _("%(system)s gave %(some)s of its %(all)s answers with %(settings)s.") % facts


def _settings(parameters: dict[str, object], *, with_model: bool) -> str:
    return ", ".join(
        f"{name} = {json.dumps(value, sort_keys=True) if isinstance(value, dict) else value}"
        for name, value in sorted(parameters.items())
        if with_model or name != "model"
    )


def _prompt_sentences(prompts: StoredPrompts) -> Iterator[str]:
    if not prompts.recorded:
        yield _("The prompts are not on record: say here how the systems were asked.")
        return
    if prompts.differ:
        yield _("The answers were not all asked for in the same way.")

    def share(count: int) -> dict[str, str]:
        return {"some": f"{count:,}", "all": f"{prompts.total:,}"}

    for shots, count in sorted((n, count) for n, count in prompts.examples.items() if n):
        if count == prompts.total:
            yield (
                ngettext("Each prompt held %s example.", "Each prompt held %s examples.", shots)
                % shots
            )
        else:
            sentence = ngettext(
                "%(some)s of the %(all)s prompts held %(count)s example.",
                "%(some)s of the %(all)s prompts held %(count)s examples.",
                shots,
            )
            yield sentence % {"count": shots, **share(count)}
    if count := prompts.examples[None]:
        yield _(
            "In %(some)s of the %(all)s prompts the examples can’t be counted: say here whether "
            "they held any."
        ) % share(count)
    if (count := prompts.reasoning[True]) == prompts.total:
        yield _("The prompts asked for step-by-step reasoning.")
    elif count:
        yield _("%(some)s of the %(all)s prompts asked for step-by-step reasoning.") % share(count)
    for country in sorted(filter(None, prompts.countries)):
        if (count := prompts.countries[country]) == prompts.total:
            yield _("Systems were asked how someone from %s would answer.") % country
        else:
            sentence = _(
                "%(some)s of the %(all)s prompts asked how someone from %(country)s would answer."
            )
            yield sentence % {"country": country, **share(count)}
    if max(prompts.wordings) > 1:
        yield _("A unit’s trials used %s wordings of the prompt.") % count_range(prompts.wordings)
    if unknown := prompts.total - prompts.recorded:
        yield _("%(some)s of the %(all)s prompts are not on record.") % share(unknown)


def choice_sentences(setup: Setup, choices: pd.DataFrame) -> Iterator[str]:
    unknown = setup.answers.filter(option_order="").values_list("id", flat=True)
    known = choices[~choices.index.isin(list(unknown))]
    moved = sum(order != tuple(sorted(order)) for order in known["order"])
    counts = {"some": f"{moved:,}", "all": f"{len(known):,}"}
    if moved and known.groupby(["unit", "trial"])["order"].nunique().max() == 1:
        sentence = _(
            "The options were shuffled, alike for every system: %(some)s of %(all)s prompts had "
            "another order than the unit’s own."
        )
        yield sentence % counts
    elif moved:
        yield _("The options were shuffled, and not in the same way for every system.")
    elif len(known):
        yield _("The options were shown in the units’ own order.")
    if rest := len(choices) - len(known):
        yield (
            _("Replies with no record of the options’ order (%s) were read against the units’ own.")
            % f"{rest:,}"
        )
    yield from reading_sentences(choices)


def reading_sentences(choices: pd.DataFrame) -> Iterator[str]:
    readers = {
        Answer.Method.RULES: _("by rules (%s)"),
        Answer.Method.MODEL: _("by a model (%s)"),
        Answer.Method.PERSON: _("by a person (%s)"),
        Answer.Method.FILE: _("outside Nunchi (%s)"),
    }
    counts = choices["method"].value_counts()
    read = [words % f"{counts[by.value]:,}" for by, words in readers.items() if by.value in counts]
    yield _("Replies were read %s.") % ", ".join(read)
    if unread := int(choices["undecided"].sum()):
        yield _("Those that the rules couldn’t read (%s) count as invalid.") % f"{unread:,}"
