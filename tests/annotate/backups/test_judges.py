"""A backup of a study with judges."""

import pytest

from annotate.backups.restoring import restore
from annotate.backups.writing import back_up
from evaluation.errors import InputError
from evaluation.models import Judge, Study
from evaluation.studies.lifecycle import delete_study
from tests.support.backups import SAMPLE, stored
from tests.support.endpoint import hold_calls_after
from tests.support.installation import add_judges
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db(transaction=True)


def test_all_five_tables_come_back_whole(tmp_path):
    add_judges("s")
    before = {name: rows for name, rows in stored().items() if name.startswith("evaluation_judge")}
    assert sorted(map(len, before.values())) == [2, 2, 3, 6, 8]
    back_up(path := tmp_path / "backup.zip")
    delete_study(Study.objects.get(), confirmation="s", by="mina")
    restore(path, overwrite=True)
    assert stored().items() >= before.items()


def test_a_judging_command_prevents_a_restore(nunchi, endpoint):
    make_study(f'[judges.j]\nbase_url = "{endpoint.url}"', units=1, systems="a")
    held, release = hold_calls_after(endpoint, 0, in_flight=1)
    run = nunchi.start("judge", "s")
    assert held.wait(60)
    with pytest.raises(InputError, match="Nunchi is running on"):
        restore(SAMPLE, overwrite=True)
    assert Judge.objects.count() == 1
    release.set()
    run.communicate(timeout=60)
