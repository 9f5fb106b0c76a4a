import pytest
from django.db import DatabaseError

from evaluation.db.snapshot import snapshot
from evaluation.models import Study
from tests.support.meanwhile import meanwhile

pytestmark = pytest.mark.django_db(transaction=True)


def test_another_connection_writes_during_a_snapshot_and_is_not_seen():
    Study.objects.create(slug="s")
    with snapshot():
        assert Study.objects.count() == 1
        meanwhile(lambda: Study.objects.create(slug="t"))
        assert Study.objects.count() == 1
    assert Study.objects.count() == 2


def test_a_write_fails_in_a_snapshot_and_works_after_it():
    with pytest.raises(DatabaseError, match=r"read-?only"), snapshot():
        Study.objects.create(slug="s")
    Study.objects.create(slug="t")
    assert [study.slug for study in Study.objects.all()] == ["t"]
