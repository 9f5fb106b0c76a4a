"""Reviewing: accepting, editing or rejecting a draft, on a page of its own.

A draft's job has a seat for each review that it has had, and one more while it is a draft. So one
round is open at a time, and since an assessor has one task for a job, each goes to someone else.
"""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from evaluation.assessing.kinds.base import TaskKind
from evaluation.models import Assessor, Job, Kind, Participant, Study, Task, Unit
from evaluation.seeded_random import draw

#: The tags that name who wrote a unit, as a file may head the column.
_AUTHOR_TAGS = ["author", "Author", "AUTHOR", "작성자", "출제자"]


class ReviewKind(TaskKind):
    name = Kind.REVIEW.value
    restricts_seats = True

    progress_text, done_label = _("Reviewed %(done)s of %(total)s"), _("Reviewed")
    intro_heading = _("Next: reviewing")
    intro = _("Now you will read drafts of questions, and accept, edit or reject each.")

    def plan(self, study: Study) -> None:
        jobs = study.jobs.filter(kind=self.name)
        drafts = study.units.filter(role=Unit.Role.DRAFT)
        unplanned = drafts.exclude(id__in=jobs.values("unit")).values_list("id", "key")
        ranks = {pk: draw(study.seed, self.name, key) for pk, key in unplanned}
        new = (
            Job(study=study, unit_id=pk, kind=self.name, seats=1, rank=ranks[pk]) for pk in ranks
        )
        Job.objects.bulk_create(new, batch_size=1000)
        # The job of a unit that is decided needs no look once its last round is closed.
        held = Exists(Task.objects.filter(job=OuterRef("pk"), seated=True, finished=False))
        jobs = jobs.filter(Q(unit__role=Unit.Role.DRAFT) | Q(taken__lt=F("seats")) | held)
        tasks = defaultdict(list)
        for task in Task.objects.filter(job__in=jobs).select_related("assessor"):
            tasks[task.job_id].append(task)
        for job in jobs.select_related("unit"):
            seat_round(job, tasks[job.pk])

    def open_jobs(self, assessor: Assessor, jobs: QuerySet[Job]) -> QuerySet[Job]:
        if not is_reviewer(assessor):
            return jobs.none()
        drafts = Unit.objects.filter(study=assessor.study_id, role=Unit.Role.DRAFT)
        signed = drafts.filter(tags__has_any_keys=_AUTHOR_TAGS).values_list("id", "tags")
        own = [pk for pk, tags in signed if author_of(tags) == assessor.name.casefold()]
        return jobs.filter(unit__role=Unit.Role.DRAFT).exclude(unit__in=own)

    def update_items(self, task: Task, *, reopening: bool = False) -> None:
        """Note that the draft was shown. It has no fields: `record_review` finishes the task."""
        task.items.get_or_create(position=1)


def seat_round(job: Job, tasks: Sequence[Task]) -> None:
    """Make the job's seats agree with its unit and its tasks."""
    is_open = job.unit.role == Unit.Role.DRAFT
    for task in tasks:
        stays = is_open and task.may_be_seated and not is_author(task.assessor, job.unit)
        if task.seated and not (task.finished or stays):
            task.seated = False
            task.save(update_fields=["seated"])
    state = sum(task.finished for task in tasks) + is_open, sum(task.seated for task in tasks)
    if state != (job.seats, job.taken):
        job.seats, job.taken = state
        job.save(update_fields=["seats", "taken"])


def is_author(assessor: Assessor, unit: Unit) -> bool:
    return author_of(unit.tags) == assessor.name.casefold()


def author_of(tags: dict[str, str]) -> str:
    """The author's name in lower case, if the unit has one."""
    return next((tags[tag].strip().casefold() for tag in _AUTHOR_TAGS if tag in tags), "")


def is_reviewer(assessor: Assessor) -> bool:
    return not (assessor.excluded or Participant.objects.filter(assessor=assessor).exists())
