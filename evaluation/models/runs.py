"""Background runs of model calls, and their progress."""

from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models.design import Setup, Study, System
from evaluation.models.judges import Judge
from evaluation.text import NAME_LENGTH

#: A worker reports every second or so. One that has been silent for this long is taken for dead.
LONGEST_SILENCE = timedelta(seconds=20)


class RunManager(models.Manager["GenerationRun"]):
    def unended(self) -> models.QuerySet["GenerationRun"]:
        """The runs that are under way, or that a worker may still take up."""
        state = GenerationRun.State
        return self.exclude(last_state__in=(state.DONE, state.FAILED, state.STOPPED))


class GenerationRun(models.Model):
    """A background run of calls to models, and how far it has come."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        STOPPING = "stopping"
        #: Every answer that it was asked for is stored.
        DONE = "done"
        #: It ran to its end, but some calls gave no answer.
        FAILED = "failed"
        STOPPED = "stopped"
        #: Its worker was shut down or died.
        INTERRUPTED = "interrupted"

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    #: A name in `generation.purposes.PURPOSES`.
    purpose = models.CharField(max_length=20, default="answers")
    systems = models.JSONField(default=list)
    setups = models.JSONField(default=list)
    concurrency = models.PositiveSmallIntegerField()
    #: The calls that the lead agreed to. The run never asks for more answers than this.
    total = models.PositiveIntegerField()
    by = models.CharField(max_length=NAME_LENGTH)
    #: The causes of failures are worded in the language of whoever started the run.
    language = models.CharField(max_length=35, default="en")
    created_at = models.DateTimeField(default=timezone.now)

    last_state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    heard_at = models.DateTimeField(default=timezone.now)
    #: Rises when the run is queued again, so that a process which was only held up lets go of it.
    attempt = models.PositiveIntegerField(default=0)
    #: How often it has been queued again since it last stored anything.
    fruitless = models.PositiveSmallIntegerField(default=0)
    #: The calls that have come to an end, well or badly.
    settled = models.PositiveIntegerField(default=0)
    #: For each system: its name, and the fields of a `generation.runner.RunTally`.
    tallies = models.JSONField(default=list)
    #: Why the run as a whole could not go on.
    error = models.TextField(blank=True)

    objects = RunManager()

    @classmethod
    def refuse_while_active(cls, study: Study, *, needing: System | Setup | None = None) -> None:
        """Raise InputError while a run is queued or under way, or only one that needs this."""
        runs = [run for run in study.runs.unended() if run.is_active]
        if any(needing is None or run.needs(needing) for run in runs):
            raise InputError(
                _("A run that is queued or under way needs it. Stop the run first, or let it end.")
            )

    def needs(self, row: System | Setup | Judge) -> bool:
        names = self.setups if isinstance(row, Setup) else self.systems
        purpose = "judging" if isinstance(row, Judge) else "answers"
        return self.purpose == purpose and (not names or row.name in names)

    @property
    def is_silent(self) -> bool:
        return timezone.now() - self.heard_at > LONGEST_SILENCE

    @property
    def state(self) -> str:
        working = self.last_state in (self.State.RUNNING, self.State.STOPPING)
        return self.State.INTERRUPTED if working and self.is_silent else self.last_state

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING, self.State.STOPPING)

    @property
    def answers(self) -> int:
        return sum(tally["answers"] + tally["elsewhere"] for tally in self.tallies)

    @property
    def left(self) -> int:
        return self.total - self.answers
