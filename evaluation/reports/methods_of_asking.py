"""What the methods paragraph says of how systems were asked, and how their choices were read."""

from collections.abc import Iterator

import pandas as pd
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.models import Answer, Study, Unit


def asking_sentences(study: Study, name: str) -> Iterator[str]:
    """Nunchi can vouch only for the prompts that it wrote itself."""
    setup = study.setups.get(name=name)
    answers = setup.answers.filter(unit__role=Unit.Role.TEST)
    found = []
    if setup.shots:
        words = ngettext(
            "Each prompt held %s example.", "Each prompt held %s examples.", setup.shots
        )
        found.append(words % setup.shots)
    if setup.reasoning:
        found.append(_("The prompts asked for step-by-step reasoning."))
    if setup.country and setup.format == setup.Format.AGREE:
        found.append(_("Systems were asked how someone from %s would answer.") % setup.country)
    if (wordings := min(len(setup.instructions), setup.trials)) > 1:
        found.append(_("The trials took turns among %s wordings of the instruction.") % wordings)
    yield from found
    if found and (loaded := answers.filter(messages__isnull=True).count()):
        yield (
            _("This is the design: the prompts of %s loaded answers are not on record.")
            % f"{loaded:,}"
        )


def choice_sentences(choices: pd.DataFrame) -> Iterator[str]:
    if all(order == tuple(sorted(order)) for order in set(choices["order"].unique())):
        yield _("The options were shown in the units’ own order.")
    elif choices.groupby(["unit", "trial"])["order"].nunique().max() == 1:
        yield _("The options were shuffled for each unit and trial, alike for every system.")
    else:
        yield _("The options were shuffled, and not in the same way for every system.")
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
