"""A backup of a study with every type of criterion."""

import pytest
from django.db import connection

from annotate.backups.restoring import restore
from annotate.backups.writing import back_up
from evaluation.models import Rating, Revision, Settlement, Study
from evaluation.studies.lifecycle import delete_study
from tests.support.backups import stored
from tests.support.every_type import VALUES, add_every_type
from tests.support.studies import design

pytestmark = pytest.mark.django_db(transaction=True)


def test_it_comes_back_whole_and_from_postgresql_by_way_of_sqlite(nunchi, tmp_path):
    add_every_type()
    design("closed = true")
    before = {name: rows for name, rows in stored().items() if name.startswith("evaluation_")}
    back_up(path := tmp_path / "backup.zip")
    delete_study(Study.objects.get(), confirmation="s", by="mina")
    if connection.vendor == "postgresql":
        sqlite = {"NUNCHI_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
        nunchi("restore", path, **sqlite)
        nunchi("backup", path := tmp_path / "from-sqlite.zip", **sqlite)
    restore(path, overwrite=True)

    assert stored().items() >= before.items()
    firsts, lasts = map(list, zip(*VALUES.values(), strict=True))
    assert [row.given for row in Settlement.objects.order_by("id")] == lasts
    revised = (row.before for row in Revision.objects.order_by("id"))
    assert [Rating(value=row["value"], data=row["data"]).given for row in revised] == firsts
