from datetime import timedelta

from django.db import models
from django.utils import timezone

from evaluation.models.design import Study
from evaluation.text import NAME_LENGTH

#: A worker reports every second or so. One that has been silent for this long is taken for dead.
LONGEST_SILENCE = timedelta(seconds=20)


class GenerationRun(models.Model):
    """A lead's order to fill in missing answers in the background, and how far it has come."""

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
    #: Whether it asks the study's reader about undecided replies, and not its systems for answers.
    reads = models.BooleanField(default=False)
    #: Whether it asks for drafts of units. Its figures then count sources.
    drafts = models.BooleanField(default=False)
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
    #: For each system: its name, and the fields of a `generation.runner.Tally`.
    tallies = models.JSONField(default=list)
    #: Why the run as a whole could not go on.
    error = models.TextField(blank=True)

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
