"""The heartbeats by which a restore finds the processes that are still running."""

from django.db import models


class Heartbeat(models.Model):
    """A server, a worker or a generating command. One that was killed leaves its row behind."""

    id = models.UUIDField(primary_key=True)
    #: Such as "serve on lab-1, process 4711".
    process = models.TextField()
    heard_at = models.DateTimeField()
