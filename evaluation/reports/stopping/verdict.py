"""Where a study's planned question stands, in values and in sentences. It needs no pandas."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Kind, LookFinding, Stopping, Study
from evaluation.models.stopping import VOTES, VOTES_APART
from evaluation.reports.formatting import percent, points_figure
from evaluation.reports.stopping.savings import rating_counts, vote_counts
from evaluation.reports.stopping.tables import LookRow
from evaluation.stats.look_plan import LEAST_UNITS, Verdict, look_sizes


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
    planned_units: int
    #: Every look's findings, in order.
    rows: list[LookRow]
    #: Votes, if the question is about votes. Everything is each answer by all its assessors.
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
        return " ".join(self._against_baseline() if self.baseline else self._for_best())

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
                "Votes used: %(used)s, which is %(share)s of the %(all)s that every planned pair "
                "on every unit would take, with all its assessors."
            )
            if self.on_votes
            else _(
                "Ratings used: %(used)s, which is %(share)s of the %(all)s that every system on "
                "every unit would take, with all its assessors."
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


def verdict_of(study: Study) -> StudyVerdict | None:
    """None for a study without a plan. It reads stored rows alone, so call `take_looks` first."""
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
    used, everything = vote_counts(stopping) if on_votes else rating_counts(study)
    return StudyVerdict(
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
        planned_units=len(stopping.units),
        rows=rows,
        ratings_used=used,
        ratings_of_everything=everything,
    )
