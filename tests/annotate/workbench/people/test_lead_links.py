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
