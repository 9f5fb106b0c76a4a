"""Taking the looks of a study that stops early, each as soon as its units are complete."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from evaluation.assessing.planning import ensure_inherited, ensure_plan, make_plan, refresh_plan
from evaluation.db.snapshot import snapshot
from evaluation.models import Call, Job, Kind, Look, LookFinding, Stopping, Study, System, Task
from evaluation.reports.work_counts import invited, needs_plan
from evaluation.stats.look_plan import Verdict, look_levels, look_sizes
from evaluation.studies.design.stopping_settings import design_problem


@contextmanager
def prepared_snapshot(study: Study) -> Iterator[None]:
    """Prepare the results, and open a snapshot that no change to the study has slipped into.

    A run changes it with every answer, which has no judgment yet, so the tries are limited.
    """
    for tries_left in (2, 1, 0):
        prepare_results(study)
        with snapshot():
            if Study.objects.filter(pk=study.pk, edition=study.edition).exists() or not tries_left:
                yield
                return
        study.refresh_from_db()


def prepare_results(study: Study) -> None:
    """Store all that figures rest on, so that they don't depend on when they are read."""
    if needs_plan(study):
        ensure_plan(study)
    ensure_inherited(study)
    take_looks(study)


def take_looks(study: Study) -> None:
    """Take those that are due. Call it before anything is dealt, counted or reported."""
    if not study.plan_is_stale and study.look_rank is None:
        return
    if not Stopping.objects.filter(study=study).exists():
        return
    ensure_plan(study)
    while _is_due(study):
        # Before the lock, because pandas takes a second to import.
        import evaluation.reports.stopping.unit_differences  # noqa: F401

        with study.locked():
            refresh_plan(study)
            # Another process may have taken it meanwhile.
            if _is_due(study):
                _take_look(study)
                make_plan(study)


def awaited_jobs(stopping: Stopping) -> QuerySet[Job]:
    """The jobs that the next look waits for.

    A seat that everyone who could fill it has skipped counts as filled.
    """
    study = stopping.study
    jobs = study.jobs.filter(kind=stopping.kind, seats__range=(1, Job.EVERYONE - 1))
    held = Task.objects.filter(job=OuterRef("pk"), seated=True, finished=False)
    counts = Q(tasks__assessor__excluded="")
    ended = counts & (Q(tasks__finished=True) | Q(tasks__skipped=True))
    own = Task.objects.filter(job=OuterRef(OuterRef("pk")), assessor=OuterRef("pk"))
    team = study.assessors.filter(pk__in=[a.pk for a in invited(study)], excluded="", away=False)
    yet_to_come = team.exclude(Exists(own.filter(Q(finished=True) | Q(skipped=True))))
    return (
        jobs.filter(Q(taken__lt=F("seats")) | Exists(held), rank__lte=study.look_rank)
        .annotate(
            done=Count("tasks", filter=counts & Q(tasks__finished=True)),
            ended=Count("tasks", filter=ended),
        )
        .filter(done__lt=F("seats"))
        .filter(Q(ended__lt=F("seats")) | Exists(yet_to_come))
    )


def _is_due(study: Study) -> bool:
    if study.look_rank is None or (stopping := Stopping.of(study)) is None:
        return False
    # The admin or a fixture may have left a design in which nothing is dealt, and so none awaited.
    if awaited_jobs(stopping).exists() or design_problem(stopping):
        return False
    # Answers that are on their way would miss a plan that is fixed now.
    return stopping.looks.exists() or not Call.live(study).exists()


def _take_look(study: Study) -> None:
    from evaluation.reports.observing import observe
    from evaluation.reports.stopping.unit_differences import UnitDifferences
    from evaluation.stats.stopping import decide

    stopping = Stopping.of(study)
    assert stopping is not None
    earlier = list(stopping.looks.all())
    pairs = _open_pairs(earlier[-1]) if earlier else _fix_plan(stopping)
    sizes, place = look_sizes(len(stopping.units)), len(earlier)
    pairs_at_start = earlier[0].findings.count() if earlier else len(pairs)
    level = look_levels(len(stopping.units), pairs_at_start)[place]

    observations, due = observe(study), stopping.units[: sizes[place]]
    retired = sorted(set(due) - set(map(observations.first_turn, observations.units)))
    units = UnitDifferences(observations, stopping, set(due))
    differences = {pair: units.between(*pair) for pair in pairs}
    apart = [pair for pair in pairs if units.were_rated_apart(*pair)]
    is_last = place + 1 == len(sizes)
    findings = decide(units.rule, differences, level=level, is_last=is_last, withheld=apart)

    look = stopping.looks.create(
        number=place + 1, units=len(due) - len(retired), level=level, retired=retired
    )
    look.assessors.set(units.judgments["assessor"].unique().tolist())
    LookFinding.objects.bulk_create(
        LookFinding(
            look=look, system_a=a, system_b=b, shared_units=len(differences[a, b]), **vars(finding)
        )
        for (a, b), finding in findings.items()
    )


def _fix_plan(stopping: Stopping) -> list[tuple[System, System]]:
    """Write down what was left to the defaults, and return the pairs."""
    stopping.setup, stopping.criterion = stopping.setup_in_use(), stopping.criterion_in_use()
    stopping.on_votes = stopping.kind == Kind.COMPARE
    stopping.save()
    answering = stopping.study.systems.filter(id__in=stopping.answers().values("system"))
    systems = sorted(answering, key=lambda system: system.name)
    if baseline := stopping.baseline:
        return [(system, baseline) for system in systems if system != baseline]
    return list(combinations(systems, 2))


def _open_pairs(look: Look) -> list[tuple[System, System]]:
    findings = look.findings.filter(verdict=Verdict.OPEN).select_related("system_a", "system_b")
    return [(finding.system_a, finding.system_b) for finding in findings]
