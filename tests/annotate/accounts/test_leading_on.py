"""Links and bookmarks lead on to later rounds, until they are revoked."""

from urllib.parse import urlsplit

import pytest
from django.test import Client

from annotate.accounts.invitations import invite, remove_lead, revoke
from annotate.accounts.models import Lead, Link
from annotate.accounts.rounds import start_round_with_team
from evaluation.assessing.team import exclude
from evaluation.models import Assessor, Rating, Study
from evaluation.studies.lifecycle import delete_study
from tests.support.desk import Visitor, link_for
from tests.support.studies import add_answers, design, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def study(slug):
    return Study.objects.get(slug=slug)


def start(after, slug):
    """Start a round whose new system has the round's name."""
    start_round_with_team(study(after), slug, keep=["a"], by="lead")
    add_answers(1, slug, slug)


def desk(slug, name="kim"):
    return f"/desk/{study(slug).assessors.get(name=name).token}/"


def opened_by(link):
    client = Client()
    client.get(urlsplit(link).path)
    kims = Assessor.objects.filter(name="kim").order_by("study")
    return "".join(
        k.study.slug for k in kims if client.get(f"/desk/{k.token}/units/").status_code == 200
    )


@pytest.fixture
def kim():
    make_study(units=1)
    return Visitor("kim")


def test_the_work_goes_from_round_to_round(kim):
    start("s", "t")
    start("t", "u")
    start("s", "v")
    design("paused = true", "t")
    assert "answer 1 b" in kim.resume().texts
    assert "answer 1 u" in kim.finish_unit().texts
    assert "answer 1 v" in kim.finish_unit().texts
    assert "You are finished" in kim.finish_unit().html
    design("paused = false", "t")
    assert "answer 1 t" in kim.get(desk("s")).texts


def test_a_page_of_the_old_round_still_saves(kim):
    start("s", "t")
    assert kim.save({kim.fields[0]: 4}) == [""]
    assert Rating.objects.get().criterion.study.slug == "s"


@pytest.mark.parametrize("deleted", ["s", "t"])
def test_a_deleted_round_breaks_no_link_and_no_bookmark(kim, deleted):
    start("s", "t")
    start("t", "u")
    kim.resume()
    bookmarks = [desk("s"), desk("t"), f"{desk(deleted)}tasks/abc/"]
    for slug in "st":
        design("closed = true", slug)
    delete_study(study(deleted), confirmation=deleted, by="lead")
    for path in (*bookmarks, kim.link):
        assert "answer 1 u" in kim.get(path).texts
    assert Client().get(kim.link, follow=True).request["PATH_INFO"].startswith(desk("u"))
    assert Client().get(bookmarks[2]).status_code == 404
    later = study("u").assessors.get()
    assert later.previous.study == later.study.previous_round != later.study


def test_the_excluded_and_the_revoked_stay_behind(kim):
    invite(study("s"), ["lee", "park"], role="assessor")
    revoke(Assessor.objects.get(name="lee"))
    exclude(Assessor.objects.get(name="park"), reason="Too quick")
    start("s", "t")
    assert [(a.name, a.links.count()) for a in study("t").assessors.all()] == [("kim", 1)]


def test_revoking_ends_a_link_in_that_round_and_the_later_ones(kim):
    start("s", "t")
    start("t", "u")
    assert opened_by(kim.link) == "stu"
    revoke(study("t").assessors.get())
    assert opened_by(kim.link) == "s"
    assert kim.get(desk("t")).response.status_code == 404
    assert opened_by(link_for("kim")) == "s"
    assert opened_by(link_for("kim", slug="t")) == "tu"


def test_a_new_link_opens_only_rounds_that_its_maker_leads(kim):
    start("s", "t")
    start("t", "u")
    make_user("mina", "s", "u")
    assert opened_by(invite(study("s"), ["kim"], role="assessor", by="mina")["kim"]) == "su"


def test_leads_lead_on_and_take_their_links_with_them_when_removed():
    make_study(units=1)
    mina, link = make_user("mina", "s"), urlsplit(link_for("joon", role="lead")).path
    through = Link.objects.get()
    made = invite(study("s"), ["kim"], role="assessor", by="joon", through=through)["kim"]
    start("s", "t")
    assert Browser(mina).get("/studies/t/").status == 200
    assert Browser().get(link).path == "/studies/t/"
    remove_lead(Lead.objects.get(study__slug="t", name="joon"), by="mina")
    assert (Browser().get(link).path, opened_by(made)) == ("/studies/s/", "s")
