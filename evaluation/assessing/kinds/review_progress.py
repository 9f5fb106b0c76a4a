"""Where the review of a study's drafts stands."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import F, Q

from evaluation.assessing.kinds.review import author_of
from evaluation.models import Assessor, Drafting, Kind, Review, Study, Task, Unit


@dataclass(frozen=True)
class ReviewProgress:
    #: The drafts that wait for each round, from the first.
    waiting: list[int]
    #: Those of them that have enough acceptances, and wait for the lead to release them.
    passed: int
    accepted: int
    #: Those of the accepted that a reviewer edited.
    edited: int
    rejected: int
    reviewers: int
    #: The drafts that these reviewers can't finish, and how many more people that takes.
    stuck: int
    reviewers_lacking: int
    #: The ids of the units whose answers are older than a reviewer's edit.
    outdated: list[str]

    @property
    def drafts(self) -> int:
        return sum(self.waiting)


def review_progress(study: Study, team: Collection[Assessor]) -> ReviewProgress:
    """Count the drafts by their state. `team` is the people who can come to review."""
    drafting = Drafting.of(study)
    rounds, drafts = drafting.rounds, study.units.filter(role=Unit.Role.DRAFT)
    reviews = Review.objects.filter(unit__study=study)
    passed = Counter(reviews.counted().filter(unit__in=drafts).values_list("unit", flat=True))
    spent = defaultdict(set)
    tasks = Task.objects.filter(Q(finished=True) | Q(skipped=True), kind=Kind.REVIEW)
    for unit, person in tasks.filter(job__unit__in=drafts).values_list("job__unit", "assessor"):
        spent[unit].add(person)

    names = {person.pk: person.name.casefold() for person in team}
    waiting, lacking = [0] * rounds, []
    for unit, tags in drafts.values_list("id", "tags"):
        author = author_of(tags)
        free = sum(pk not in spent[unit] and name != author for pk, name in names.items())
        waiting[min(passed[unit], rounds - 1)] += 1
        lacking.append(max(rounds - passed[unit] - free, 0))

    live = reviews.exclude(unit__role__in=Unit.UNRELEASED).order_by().values("unit").distinct()
    overtaking = reviews.filter(
        verdict=Review.Verdict.EDITED, unit__answers__created_at__lt=F("given_at")
    ).exclude(unit__role=Unit.Role.REJECTED)
    edits = reviews.filter(pk__in=overtaking.values("pk")).select_related("unit")
    return ReviewProgress(
        waiting=waiting,
        passed=drafting.passed_drafts().count(),
        accepted=live.count(),
        edited=live.filter(verdict=Review.Verdict.EDITED).count(),
        rejected=study.units.filter(role=Unit.Role.REJECTED).count(),
        reviewers=len(names),
        stuck=sum(map(bool, lacking)),
        reviewers_lacking=max(lacking, default=0),
        outdated=sorted({r.unit.key for r in edits if r.edits.keys() - {"reference", "correct"}}),
    )
