import pytest

from evaluation.models import Job
from tests.support.desk import Visitor
from tests.support.studies import design, make_study

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("skips", [False, True])
def test_while_paused_the_link_leads_to_the_unit_in_hand_and_to_no_other(begun, skips):
    make_study(units=4)
    kim = Visitor("kim")
    in_hand = kim.path
    ahead = f"{kim.desk}rate/ahead/?besides={in_hand.split('/')[-2]}"
    assert kim.client.get(ahead).status_code == 200
    if begun:
        kim.save({kim.fields[0]: 4})
    design("paused = true")
    assert (kim.resume().path, kim.client.get(ahead).status_code) == (in_hand, 204)

    kim.submit({"skip": ""}) if skips else kim.finish_unit()
    assert "The study is paused" in kim.resume().html
    assert sum(Job.objects.values_list("taken", flat=True)) == (0 if skips else 1)
    design("paused = false")
    assert kim.resume().items
