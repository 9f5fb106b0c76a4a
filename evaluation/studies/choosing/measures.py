"""What a study's question can be about, and its plan in words. It needs no pandas."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.models import Criterion, Kind, Pairwise, Setup, Stopping, Study
from evaluation.studies.design.stopping_settings import votes_name
from evaluation.text import listed, quoted

EVERYTHING = "everything"


@dataclass(frozen=True)
class Measure:
    """A criterion that has a score, or the votes, on the answers of one setup."""

    setup: Setup
    #: None for the votes.
    criterion: Criterion | None

    @property
    def kind(self) -> str:
        return Kind.RATE.value if self.criterion else Kind.COMPARE.value

    @property
    def name(self) -> str:
        return self.criterion.name if self.criterion else votes_name(self.setup.study)

    @property
    def caption(self) -> str:
        return self.criterion.caption if self.criterion else _("the votes")

    def in_words(self, points: float) -> str:
        """A difference in points, and in the measure's own terms."""
        criterion, words = self.criterion, {"points": f"{points:g}"}
        if criterion is None:
            return _("%(points)s more votes lost than won, in every 100") % words
        if criterion.type == "scale":
            words |= {"low": f"{criterion.min:g}", "high": f"{criterion.max:g}"}
            words["own"] = f"{points * (criterion.max - criterion.min) / 100:.4g}"
            return (
                _("%(points)s points of 100, or %(own)s on the scale from %(low)s to %(high)s")
                % words
            )
        by_type = {
            "yes_no": _("%(points)s percentage points of the share of yes"),
            "rubric": _("%(points)s percent of a rubric’s positive points"),
            "spans": _("%(points)s penalty points for an answer"),
        }
        return by_type.get(criterion.type, _("%(points)s points of 100")) % words


def measures_of(study: Study) -> list[Measure]:
    """Those that assessors are asked for, the ratings first."""
    setups = list(study.setups.filter(format=Setup.Format.OPEN))
    scored = [criterion for criterion in study.criteria.all() if type_of(criterion).has_score]
    rated = [setup for setup in setups if setup.rated and study.assessors_per_unit]
    measures = [Measure(setup, criterion) for setup in rated for criterion in scored]
    pairwise = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).first()
    if pairwise and setups:
        measures.append(Measure(pairwise.setup or setups[0], None))
    return measures


def planned_measure(stopping: Stopping) -> Measure | None:
    setup = stopping.setup_in_use()
    return Measure(setup, stopping.criterion_in_use()) if setup else None


def find_measure(study: Study, *, criterion: str = "", setup: str = "") -> Measure | None:
    """The one with these names, the planned one before others. None if the study has none."""
    stopping, measures = Stopping.of(study), measures_of(study)
    planned = stopping and planned_measure(stopping)
    for measure in sorted(measures, key=lambda measure: measure != planned):
        if criterion in ("", measure.name) and setup in ("", measure.setup.name):
            return measure
    if not (criterion or setup):
        return None
    cause = _("Assessors give no score for %(name)s. They do for: %(known)s")
    known = listed([f"{measure.name} · {measure.setup}" for measure in measures]) or _("none")
    name = " · ".join(filter(None, (criterion, setup)))
    raise InputError(cause % {"name": quoted(name), "known": known})


def question_title(question: str, baseline: str = "") -> str:
    if question == Stopping.Question.BASELINE:
        return _("Is a new system no worse than %s?") % (baseline or "…")
    if question == Stopping.Question.BEST:
        return _("Which system is best?")
    return _("Score and rank every system")


def plan_in_words(study: Study) -> list[str]:
    """The study's question, and then what else there is to say of its plan and its budget."""
    lines = [question_title(EVERYTHING)]
    if (stopping := Stopping.of(study)) and (measure := planned_measure(stopping)):
        lines = [question_title(stopping.question, str(stopping.baseline or ""))]
        lines.append(_("It goes by %s.") % measure.caption)
        if stopping.margin:
            lines.append(_("The margin is %s.") % measure.in_words(stopping.margin))
        if stopping.rate_everything:
            lines.append(_("Everything is rated, whatever the looks say."))
        else:
            lines.append(_("The work ends when the question is answered."))
    if study.units_to_rate:
        lines.append(_("The budget, in units: %s.") % f"{study.units_to_rate:,}")
    return lines
