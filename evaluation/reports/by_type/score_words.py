"""What a report calls the scores of each type of criterion, and which way they run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import CriterionType
from evaluation.models import Criterion
from evaluation.reports.formatting import figure
from evaluation.reports.plots.ruler import PERCENT, Ruler


@dataclass(frozen=True)
class ScoreWords:
    #: Heads a column of scores, and one of their means over the systems.
    name: str
    mean: str
    #: Heads their part of the report.
    heading: str
    #: Says what they are, with their range. The second is for a table of setups.
    title: str
    by_setup: str
    #: An answer's score, with %(value)s.
    of_answer: str
    #: The findings: for one system, and for a lone and a shared first place at either end.
    only: str
    highest: tuple[str, str]
    lowest: tuple[str, str]
    #: The template in workbench/methods/ that says how they are computed.
    method: str = "scores"
    #: What the sentences mean by %(yes)s.
    yes: str = ""
    #: Whether they are on 0-100.
    is_scaled: bool = True
    is_lower_better: bool = False
    #: Whether nobody may be called better, since the criterion should say `better` and doesn't.
    lacks_direction: bool = False

    @property
    def sign(self) -> int:
        """Multiplied by this, a higher score is better."""
        return -1 if self.is_lower_better else 1

    @property
    def names_axis(self) -> bool:
        """Whether a plot's axis could be misread without its title."""
        return self.is_lower_better or self.method != "scores"

    def directed(self, title: str) -> str:
        return _("%s (lower is better)") % title if self.is_lower_better else title

    def led(self, finding: str) -> str:
        """The finding, with a word on the direction if that isn't the usual one."""
        if self.lacks_direction:
            advice = _(
                "No system is ranked, since this sounds like a fault and the study doesn’t say "
                "which way is better. Say so in the criterion’s settings, or with better = "
                '"lower" or "higher" in the study file.'
            )
            return f"{finding} {advice}"
        return _("Lower is better.") + f" {finding}" if self.is_lower_better else finding

    def answer_figure(self, score: float) -> str:
        return self.of_answer % {"value": figure(score), "yes": self.yes}

    def ruler(self, scores: Collection[float]) -> Ruler:
        """An axis that holds these scores."""
        if not self.is_scaled:
            return Ruler.over([0, *scores])
        return PERCENT if min(scores) >= 0 else Ruler.over([*scores, 100])


def _on_100() -> ScoreWords:
    return ScoreWords(
        name=_("Score"),
        mean=_("Mean score"),
        heading=_("Scores"),
        title=_("Scores from 0 to 100"),
        by_setup=_("Scores from 0 to 100 in each setup"),
        of_answer=_("Score %s") % "%(value)s",
        only=_("%(system)s scores %(score)s of 100."),
        highest=(
            _("%(first)s has the highest score, %(value)s."),
            _("The highest score, %(value)s, is shared by %(systems)s."),
        ),
        lowest=(
            _("%(first)s has the lowest score, %(value)s."),
            _("The lowest score, %(value)s, is shared by %(systems)s."),
        ),
    )


def _yes_no(its_type: CriterionType) -> ScoreWords:
    yes = its_type.say(1)
    return ScoreWords(
        name=_("Share of “%s”") % yes,
        mean=_("Share of “%s”") % yes,
        heading=_("Share of “%s”") % yes,
        title=_("Share of “%s”, in percent") % yes,
        by_setup=_("Share of “%s” in each setup, in percent") % yes,
        of_answer=_("“%(yes)s”: %(value)s%%"),
        only=_("The share of “%(yes)s” for %(system)s is %(score)s%%."),
        highest=(
            _("%(first)s has the highest share of “%(yes)s”, %(value)s%%."),
            _("The highest share of “%(yes)s”, %(value)s%%, is that of %(systems)s."),
        ),
        lowest=(
            _("%(first)s has the lowest share of “%(yes)s”, %(value)s%%."),
            _("The lowest share of “%(yes)s”, %(value)s%%, is that of %(systems)s."),
        ),
        method="yes_no_scores",
        yes=yes,
    )


def _rubric(_its_type: CriterionType) -> ScoreWords:
    return replace(
        _on_100(), title=_("Scores, in percent of the rubric’s points"), method="rubric_scores"
    )


def _spans(_its_type: CriterionType) -> ScoreWords:
    return ScoreWords(
        name=_("Penalty"),
        mean=_("Mean penalty"),
        heading=_("Penalties"),
        title=_("Penalty per answer"),
        by_setup=_("Penalty per answer in each setup"),
        of_answer=_("Penalty %(penalty)s") % {"penalty": "%(value)s"},
        only=_("%(system)s has a penalty of %(score)s per answer."),
        highest=(
            _("%(first)s has the highest penalty, %(value)s per answer."),
            _("The highest penalty, %(value)s per answer, is shared by %(systems)s."),
        ),
        lowest=(
            _("%(first)s has the lowest penalty, %(value)s per answer."),
            _("The lowest penalty, %(value)s per answer, is shared by %(systems)s."),
        ),
        method="spans_scores",
        is_scaled=False,
    )


_BY_TYPE: dict[str, Callable[[CriterionType], ScoreWords]] = {
    "yes_no": _yes_no,
    "rubric": _rubric,
    "spans": _spans,
}


def score_words(criterion: Criterion | None) -> ScoreWords:
    """With no criterion, as for accuracy, they are a scale's on which higher is better."""
    if criterion is None:
        return _on_100()
    its_type, own = type_of(criterion), _BY_TYPE.get(criterion.type)
    return replace(
        own(its_type) if own else _on_100(),
        is_lower_better=its_type.is_lower_better,
        lacks_direction=its_type.lacks_direction,
    )


def reworded(criterion: Criterion | None, written: str) -> str:
    """A value as files have it, in a page's words. A penalty or a vote stays as it is."""
    if criterion is None or (value := type_of(criterion).read(written)) is None:
        return written
    return type_of(criterion).say(value)
