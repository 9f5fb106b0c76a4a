"""Compiled queries give what Django's own do."""

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from evaluation.db.prepared import Prepared, insert, update
from evaluation.models import Answer, Unit
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def test_rows_are_written_and_read_as_django_would():
    make_study()
    first = Answer.objects.earliest("id")
    slot = {"unit": first.unit, "system": first.system, "setup": first.setup}
    fields = {"text": "100%s ?", "messages": [{"a": None}], "created_at": timezone.now()}
    ours = insert(Answer(**slot, trial=2, **fields))
    theirs = Answer.objects.create(**slot, trial=3, **fields)
    ours.masked, ours.text = True, "not to be stored"
    update(ours, "masked")

    expected = Answer.objects.values().get(pk=theirs.pk) | {
        "id": ours.pk,
        "trial": 2,
        "masked": True,
    }
    assert Answer.objects.values().get(trial=2) == expected
    [read] = Prepared(lambda pk: Answer.objects.filter(pk=pk, text__contains="%s ?"))(ours.pk)
    assert {name: getattr(read, name) for name in expected} == expected
    read.save()
    assert Answer.objects.filter(trial=2).count() == 1


def test_a_broken_constraint_raises_djangos_error():
    study = make_study()
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(Unit(study=study, key="1"))
