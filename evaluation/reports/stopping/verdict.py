"""Where a study's planned question stands, in values and in sentences."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import TYPE_CHECKING

from django.db.models import Count, Exists, OuterRef

from evaluation.criteria import type_of
from evaluation.i18n import gettext as _
from evaluation.models import Answer, Kind, LookFinding, Stopping, Study, Unit
from evaluation.models.stopping import VOTES, VOTES_APART
from evaluation.reports.formatting import percent, points_figure, short_list
from evaluation.reports.stopping.savings import rating_counts, vote_counts
from evaluation.reports.stopping.tables import LookRow
from evaluation.stats.look_plan import LEAST_UNITS, Verdict, look_sizes

if TYPE_CHECKING:
    from evaluation.reports.observations import Observations


class Standing(StrEnum):
    """What the looks say of one system."""

    OPEN = auto()
    BEST = auto()
    #: One of several that are left at the end.
    UNBEATEN = auto()
    BEATEN = auto()
    BASELINE = auto()
    NO_WORSE = auto()
    WORSE = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class StudyVerdict:
    #: best or baseline.
    question: str
    #: The measure as the result tables name it, and as a reader knows it.
    criterion: str
    caption: str
    on_votes: bool
    is_lower_better: bool
    setup: str
    #: Empty if the question is which is best.
    baseline: str
    margin: float
    #: The lead has gone on to have all rated.
    rate_everything: bool
    #: The plan's systems, by name. Those that came after the first look are not among them.
    systems: list[str]
    #: Those that the looks say nothing of, since they came later or aren't compared in pairs.
    systems_outside: list[str]
    planned_units: int
    #: The units that any of the plan's systems answered, and how many each lacks if it lacks any.
    answered_units: int
    lacking: dict[str, int]
    #: Every look's findings, in order.
    rows: list[LookRow]
    #: The last findings that their units no longer bear out, as those units give them now.
    changes: list[LookRow]
    #: On the plan's units and systems. Votes, if the question is about votes.
    ratings_used: int
    ratings_of_everything: int

    @property
    def looks_taken(self) -> int:
        return self.rows[-1].look if self.rows else 0

    @property
    def looks_planned(self) -> int:
        """0 if the plan has too few units to work."""
        return len(look_sizes(self.planned_units))

    @property
    def pairs(self) -> list[LookRow]:
        """Each pair's last finding."""
        return list({row.pair: row for row in self.rows}.values())

    @property
    def is_answered(self) -> bool:
        """Whether the looks are over, even if they left it undecided."""
        return bool(self.rows) and all(row.verdict != Verdict.OPEN for row in self.pairs)

    @property
    def next_look_units(self) -> int | None:
        if self.is_answered or not self.looks_planned:
            return None
        return look_sizes(self.planned_units)[self.looks_taken]

    @property
    def standings(self) -> dict[str, Standing]:
        found = dict.fromkeys(self.systems, Standing.OPEN)
        if self.baseline:
            found |= {row.system_a: Standing(row.verdict) for row in self.pairs}
            return found | {self.baseline: Standing.BASELINE}
        beaten = {row.system_b for row in self.rows if row.verdict == Verdict.A}
        beaten |= {row.system_a for row in self.rows if row.verdict == Verdict.B}
        if self.is_answered:
            is_alone = len(found) - len(beaten) == 1
            found = dict.fromkeys(found, Standing.BEST if is_alone else Standing.UNBEATEN)
        return found | dict.fromkeys(beaten, Standing.BEATEN)

    def having(self, standing: Standing) -> list[str]:
        return [system for system, own in self.standings.items() if own == standing]

    @property
    def question_sentence(self) -> str:
        if self.baseline:
            asked = _(
                "On %(measure)s, is each system no worse than %(baseline)s, with a margin of "
                "%(margin)s?"
            )
            return asked % self._words()
        return _("Which system is best on %(measure)s?") % self._words()

    @property
    def sentence(self) -> str:
        """The verdict, or what is known so far."""
        if self.planned_units and not self.looks_planned:
            return _(
                "This study can’t stop early: that takes at least %(least)s units on which two "
                "systems can be compared, and it has %(count)s."
            ) % {"least": LEAST_UNITS, "count": self.planned_units}
        if not self.rows:
            return _("There is no verdict yet on %(measure)s.") % self._words()
        found = self._against_baseline() if self.baseline else self._for_best()
        return " ".join((*found, *self._left_out()))

    @property
    def caveats(self) -> list[str]:
        """What must go with the verdict wherever it is given. They name no person."""
        found = []
        if changed := [" · ".join(row.pair) for row in self.changes]:
            sentence = _(
                "The judgments have changed since a look, and the same units no longer give what "
                "it found for these pairs: %s. A look is never taken again, so its verdict stands."
            )
            found.append(sentence % short_list(changed))
        compared = {system for row in self.pairs if row.shared_units for system in row.pair}
        never = set(self.systems) - compared if self.rows else set()
        if never:
            sentence = _("Never compared, since no unit has a score for it and another: %s.")
            found.append(sentence % short_list(sorted(never)))
        if few := [
            f"{' · '.join(row.pair)} ({_some_of(row.shared_units, row.units)})"
            for row in self.pairs
            if 2 * row.shared_units < row.units and never.isdisjoint(row.pair)
        ]:
            found.append(_("Compared on under half of their look’s units: %s.") % short_list(few))
        if self.systems_outside:
            sentence = _("Systems outside the plan, of which the verdict says nothing: %s.")
            found.append(sentence % short_list(self.systems_outside))
        return found

    @property
    def looks_sentence(self) -> str:
        """How far the looks have come. Empty if the plan can't work."""
        if not self.looks_planned:
            return ""
        if self.is_answered:
            sentence = _(
                "The looks ended with look %(taken)s of %(planned)s, at %(units)s of the "
                "%(all)s planned units."
            )
        else:
            sentence = _(
                "Looks taken: %(taken)s of %(planned)s. The next comes when the first %(units)s "
                "of the %(all)s planned units are complete."
            )
        return sentence % {
            "taken": self.looks_taken,
            "planned": self.looks_planned,
            "units": f"{self.next_look_units or self.rows[-1].units:,}",
            "all": f"{self.planned_units:,}",
        }

    @property
    def savings_sentence(self) -> str:
        """The judgments used and saved. Empty if there is nothing to judge."""
        used, everything = self.ratings_used, self.ratings_of_everything
        if not everything:
            return ""
        sentence = (
            _(
                "Votes used: %(used)s, which is %(share)s of the %(all)s that the plan’s units and "
                "systems would take from all their assessors."
            )
            if self.on_votes
            else _(
                "Ratings used: %(used)s, which is %(share)s of the %(all)s that the plan’s units "
                "and systems would take from all their assessors."
            )
        )
        share = percent(used / everything, 0)
        sentence %= {"used": f"{used:,}", "share": share, "all": f"{everything:,}"}
        if self.is_answered and not self.rate_everything and used < everything:
            sentence += " " + _("That saved %s.") % f"{everything - used:,}"
        return sentence

    def _words(self, systems: list[str] | None = None) -> dict[str, str]:
        return {
            "measure": self.caption,
            "baseline": self.baseline,
            "margin": points_figure(self.margin),
            "systems": ", ".join(systems or ()),
        }

    def _left_out(self) -> Iterator[str]:
        if counts := [
            f"{system} ({_some_of(count, self.answered_units)})"
            for system, count in Counter(self.lacking).most_common()
        ]:
            yield _("Units left out because a system has no answer there: %s.") % short_list(counts)

    def _for_best(self) -> Iterator[str]:
        if best := self.having(Standing.BEST):
            sentence = _("%(systems)s is the best on %(measure)s: every other system was beaten.")
            yield sentence % self._words(best)
            return
        if left := self.having(Standing.UNBEATEN):
            between = {row.verdict for row in self.pairs if set(row.pair) <= set(left)}
            if between == {Verdict.EQUIVALENT}:
                sentence = _(
                    "No one system is best on %(measure)s: %(systems)s are equivalent, within the "
                    "margin of %(margin)s."
                )
            else:
                sentence = _(
                    "It is undecided which system is best on %(measure)s: %(systems)s are left "
                    "unbeaten. That doesn’t show that they are equal."
                )
        elif left := self.having(Standing.OPEN):
            sentence = _("There is no verdict yet on %(measure)s. Still unbeaten: %(systems)s.")
        else:
            yield _("No system is best on %(measure)s: each was beaten by another.") % self._words()
            return
        yield sentence % self._words(left)
        if beaten := self.having(Standing.BEATEN):
            yield _("Beaten: %s.") % ", ".join(beaten)

    def _against_baseline(self) -> Iterator[str]:
        sentences = {
            Standing.WORSE: _(
                "%(systems)s is worse than %(baseline)s on %(measure)s, by more than the margin "
                "of %(margin)s."
            ),
            Standing.NO_WORSE: _(
                "%(systems)s is no worse than %(baseline)s on %(measure)s: any loss is smaller "
                "than the margin of %(margin)s."
            ),
            Standing.UNDECIDED: _(
                "It is undecided whether %(systems)s is no worse than %(baseline)s on "
                "%(measure)s: its loss may or may not exceed the margin of %(margin)s."
            ),
            Standing.OPEN: _(
                "There is no verdict yet on whether %(systems)s is no worse than %(baseline)s on "
                "%(measure)s."
            ),
        }
        for standing, sentence in sentences.items():
            yield from (sentence % self._words([system]) for system in self.having(standing))


def _some_of(some: int, total: int) -> str:
    return _("%(some)s of %(all)s") % {"some": f"{some:,}", "all": f"{total:,}"}


def verdict_of(study: Study, observations: "Observations | None" = None) -> StudyVerdict | None:
    """None for a study without a plan. It takes no look, so call `take_looks` first.

    A caller that has read the `observations` spares it reading them again.
    """
    if (stopping := Stopping.of(study)) is None:
        return None
    findings = LookFinding.objects.filter(look__stopping=stopping).order_by("look__number", "id")
    columns = (
        *("look__number", "look__units", "system_a__name", "system_b__name"),
        *("difference", "low", "high", "verdict", "shared_units", "look__level"),
    )
    rows = [LookRow(*row) for row in findings.values_list(*columns)]
    systems = {system for row in rows for system in row.pair}
    systems = systems or set(stopping.answers().values_list("system__name", flat=True).distinct())
    on_votes, criterion = stopping.kind == Kind.COMPARE, stopping.criterion_in_use()
    votes = VOTES_APART if study.criteria.filter(name=VOTES).exists() else VOTES
    used, everything = (vote_counts if on_votes else rating_counts)(stopping, systems)
    answered = stopping.answers().filter(system__name__in=systems).order_by()
    units = answered.values("unit").distinct().count()
    own = answered.values_list("system__name").annotate(Count("unit", distinct=True))
    counts = dict.fromkeys(sorted(systems), 0) | dict(own)
    verdict = StudyVerdict(
        question=stopping.question,
        criterion=criterion.name if criterion else votes,
        caption=criterion.caption if criterion else _("the votes"),
        on_votes=on_votes,
        is_lower_better=bool(criterion and type_of(criterion).is_lower_better),
        setup=str(stopping.setup_in_use() or ""),
        baseline=str(stopping.baseline or ""),
        margin=stopping.margin,
        rate_everything=stopping.rate_everything,
        systems=sorted(systems),
        systems_outside=_systems_outside(stopping, systems) if rows else [],
        planned_units=len(stopping.units),
        answered_units=units,
        lacking={system: units - count for system, count in counts.items() if count < units},
        rows=rows,
        changes=[],
        ratings_used=used,
        ratings_of_everything=everything,
    )
    if not rows:
        return verdict
    # Imported here, because pandas would slow every command's start.
    from evaluation.reports.observing import observe
    from evaluation.reports.stopping.changes import changed_findings

    observations = observations or observe(study, only=[criterion] if criterion else [])
    return replace(verdict, changes=list(changed_findings(stopping, observations, verdict.pairs)))


def _systems_outside(stopping: Stopping, planned: Collection[str]) -> list[str]:
    """The others that have answers in the plan's setup, or have yet to give any."""
    answers = Answer.objects.filter(system=OuterRef("pk"))
    in_setup = answers.filter(setup=stopping.setup_in_use(), unit__role=Unit.Role.TEST)
    others = stopping.study.systems.exclude(name__in=planned)
    return sorted(system.name for system in others.filter(Exists(in_setup) | ~Exists(answers)))
