"""Uploaded files that wait to be loaded."""

from django.db import models
from django.utils import timezone

from evaluation.models.design import Study
from evaluation.models.work import new_token


class Upload(models.Model):
    """A file between its preview and its load. It is here so that any web process can load it."""

    #: None while the file is to start a study, so that an abandoned preview leaves none behind.
    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads", null=True, blank=True)
    token = models.CharField(max_length=24, default=new_token, unique=True)
    table = models.CharField(max_length=30)
    name = models.TextField()
    compressed = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)
