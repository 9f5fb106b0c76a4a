"""The log's changes to the question and the budget, in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from evaluation.models.stopping import VOTES, VOTES_APART
from evaluation.studies.choosing.measures import EVERYTHING, question_title


def is_of_plan(key: str) -> bool:
    return key == "units_to_rate" or key.startswith("stopping.")


def plan_changes(changes: Sequence[Sequence[Any]]) -> Iterator[str]:
    new = {key: value for key, _old, value in changes if is_of_plan(key)}
    old = {key: value for key, value, _new in changes}
    if units := new.get("units_to_rate"):
        yield _("The budget, in units: %s.") % f"{units:,}"
    elif "units_to_rate" in new:
        yield _("Lifted the budget of units.")
    if "stopping.question" in new:
        question = new["stopping.question"] or EVERYTHING
        yield _("The question: %s") % question_title(question, new.get("stopping.baseline") or "")
        if question == EVERYTHING:
            return
    elif baseline := new.get("stopping.baseline"):
        yield _("The baseline: %s.") % baseline
    if criterion := new.get("stopping.criterion"):
        yield _("It goes by %s.") % (
            _("the votes") if criterion in (VOTES, VOTES_APART) else criterion
        )
    if setup := new.get("stopping.setup"):
        yield _("The setup: %s.") % setup
    if new.get("stopping.margin") or old.get("stopping.margin"):
        yield _("The margin, in points: %s.") % f"{new['stopping.margin'] or 0:g}"
    if new.get("stopping.rate_everything"):
        yield _("Went on to rate everything.")
    elif old.get("stopping.rate_everything"):
        yield _("The work ends when the question is answered.")
