"""A link for a lead with no account, made on the Team page."""

import pytest

from evaluation.models import Study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db
TEAM = "/studies/s/team/"


def test_only_an_admin_makes_one(lead):
    assert "A lead with no account" not in lead.get(TEAM).text
    assert lead.client.post(TEAM, {"action": "link_lead", "lead_name": "x"}).status_code == 404
    admin = Browser(make_user("root", admin=True)).get(TEAM)
    link = admin.press("Make a lead’s link", lead_name="Guest").secret
    assert "Guest · comes in by a link" in Browser().get(link).get(TEAM).text
    assert not Study.objects.get().assessors.exists()


def test_it_says_what_it_is_and_warns_of_an_assessors_name(lead):
    Study.objects.get().assessors.create(name="Kim")
    admin = Browser(make_user("root", admin=True)).get(TEAM)
    admin.press("Make a lead’s link", lead_name="Guest")
    assert "lead’s link, for Guest. It shows which system gave" in admin.all(".link label")[0]
    assert "also an assessor" not in admin.text
    assert "still work" not in admin.text
    admin.press("Make a lead’s link", lead_name="Guest")
    assert "The earlier links of Guest still work" in admin.text
    assert '"Kim" is also an assessor' in admin.press("Make a lead’s link", lead_name="kim").text
