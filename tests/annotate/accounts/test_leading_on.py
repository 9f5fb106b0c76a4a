"""Links and bookmarks lead on to later rounds, until they are revoked."""

from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from django.test import Client

from annotate.accounts.invitations import invite, revoke
from annotate.accounts.models import Lead
from annotate.accounts.rounds import start_round_with_team
from evaluation.assessing.team import exclude
from evaluation.models import Activity, Assessor, Rating, Study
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


def opened_by(link, name="kim"):
    client = Client()
    client.get(urlsplit(link).path)
    kims = Assessor.objects.filter(name=name).order_by("study")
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
    assert study("u").previous_round.slug == "st".replace(deleted, "")


def test_the_excluded_and_the_revoked_stay_behind(kim):
    invite(study("s"), ["lee", "park"], role="assessor")
    revoke(Assessor.objects.get(name="lee"))
    exclude(Assessor.objects.get(name="park"), reason="Too quick")
    start("s", "t")
    assert [(a.name, a.links.count()) for a in study("t").assessors.all()] == [("kim", 1)]


def manage(browser, slug, action, **fields):
    who = study(slug).assessors.get(name="kim").pk
    return browser.get(f"/studies/{slug}/team/").press(action, assessor=who, **fields)


def teams_linked(browser):
    return "".join(a["href"].split("/")[2] for a in browser.page.select(".notice a"))


@pytest.fixture
def mina(kim):
    """The lead of four rounds: u follows t, and both t and v follow s."""
    user = make_user("mina", "s")
    for after, slug in ("st", "tu", "sv"):
        start(after, slug)
    return Browser(user)


@pytest.mark.parametrize(("renewed", "revoked"), ["ts", "su", "uv"])
def test_renewing_and_revoking_act_on_every_round(kim, mina, renewed, revoked):
    link = manage(mina, renewed, "Renew link").secret
    assert (opened_by(kim.link), opened_by(link)) == ("", "stuv")
    assert teams_linked(mina) == "stuv".replace(renewed, "")
    assert "can still open" not in manage(mina, revoked, "Revoke link").text
    assert opened_by(link) == ""
    assert Activity.objects.filter(action="revoke", study__slug="v").count() == 2
    assert opened_by(link_for("kim", slug="t")) == "t"
    assert opened_by(manage(mina, renewed, "Renew link").secret) == "stuv"


@pytest.mark.parametrize("action", ["Renew link", "Revoke link"])
def test_a_lead_is_told_of_the_rounds_that_are_beyond_them(kim, mina, action):
    joon = manage(Browser(make_user("joon", "t", "v")), "t", action)
    assert opened_by(kim.link) == "su"
    assert "kim can still open 2 rounds" in joon.text
    assert teams_linked(joon) == "v"
    if action == "Renew link":
        assert opened_by(joon.secret) == "tv"


def test_a_link_renewed_through_two_leads_links_ends_with_each(mina):
    guest = Browser()
    for name, slug in (("joon", "s"), ("jun", "u")):
        guest.get(urlsplit(link_for(name, slug=slug, role="lead")).path)
    link = manage(guest, "u", "Renew link").secret
    assert opened_by(link) == "su"
    mina.get("/studies/u/team/").press("Remove jun")
    assert opened_by(link) == "s"


def test_a_namesake_in_another_series_is_left_alone(mina):
    make_study(units=1, slug="x")
    link = link_for("kim", slug="x")
    manage(Browser(make_user("root", admin=True)), "s", "Revoke link")
    assert opened_by(link) == "x"


def test_an_exclusion_stays_in_its_round_and_the_pages_say_so(mina):
    manage(mina, "s", "Exclude", reason="Cheats")
    assert [a.study.slug for a in Assessor.objects.exclude(excluded="")] == ["s"]
    assert "kim is excluded here, but still counts in:" in mina.text
    assert teams_linked(mina) == "tuv"
    assert "kim counts here, but is excluded in:" in mina.get("/studies/t/team/").text
    assert teams_linked(mina) == "s"
    joon = Browser(make_user("joon", "t", "u"))
    assert "is excluded" not in joon.get("/studies/t/team/").text
    assert "· 1 round that you don’t lead" in manage(joon, "t", "Exclude", reason="Cheats").text
    assert teams_linked(joon) == "u"


def test_an_invitation_names_the_later_open_rounds_that_it_misses(mina):
    design("closed = true", "u")
    Study.objects.filter(slug="v").update(title="<b>Four</b>")
    mina.get("/studies/s/team/").press("Make their links", name="zed")
    assert (teams_linked(mina), mina.all(".notice a")[1]) == ("tv", "<b>Four</b>")
    link = mina.get("/studies/v/team/").press("Make their links", name="zed").secret
    assert (teams_linked(mina), opened_by(link, "zed")) == ("s", "sv")
    make_user("joon")
    assert teams_linked(mina.get("/studies/t/team/").press("Add", username="joon")) == "v"


def test_a_new_link_opens_only_rounds_that_its_maker_leads(kim):
    start("s", "t")
    start("t", "u")
    make_user("mina", "s", "u")
    assert opened_by(invite(study("s"), ["kim"], role="assessor", by="mina")["kim"]) == "su"


def led_by(name):
    return "".join(lead.study.slug for lead in Lead.objects.filter(name=name).order_by("study"))


def test_leads_lead_on_and_take_their_links_with_them_when_removed():
    make_study(units=1)
    mina = Browser(make_user("mina", "s"))
    link = urlsplit(link_for("joon", role="lead")).path
    made = Browser().get(link).get("/studies/s/team/").press("Make their links", name="kim").secret
    start("s", "t")
    start("t", "u")
    again = urlsplit(link_for("joon", slug="t", role="lead")).path
    assert Browser().get(link).path == Browser().get(again).path == "/studies/u/"
    assert "kim (s, t, u)" in mina.get("/studies/t/team/").press("Remove joon").text
    assert (Browser().get(link).status, opened_by(made), led_by("joon")) == (404, "", "")


def test_a_lead_is_removed_from_the_rounds_that_the_remover_leads(mina):
    make_user("bob", *"stuv")
    joon = Browser(make_user("joon", "s", "u")).get("/studies/s/team/").press("Remove bob")
    assert led_by("bob") == "tv"
    assert 'bob no longer leads "s", "u"' in joon.text
    assert "bob can still open 2 rounds" in joon.text
    mina.get("/studies/v/team/").press("Remove bob")
    start("t", "w")
    assert led_by("bob") == ""


def test_no_round_loses_its_last_lead(mina):
    make_user("joon", "s", "t", "v")
    assert 'First add another to "u"' in mina.get("/studies/s/team/").press("Remove mina").text
    assert led_by("mina") == "stuv"


def test_the_command_names_a_later_round_that_an_invitation_misses(kim, capsys):
    start("s", "t")
    for name, is_missed in (("kim", False), ("zed", True)):
        call_command("invite", "s", name)
        assert ("the later round t" in capsys.readouterr().err) == is_missed
