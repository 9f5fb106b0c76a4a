from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F
from django.test import Client

from annotate.accounts import throttle
from annotate.accounts.models import Attempt, Invitation, User
from annotate.accounts.passwords import password_link
from evaluation.models import Study
from tests.support.studies import design
from tests.support.workbench import PASSWORD, Browser, make_user

pytestmark = pytest.mark.django_db


def choose_password(link, password=PASSWORD, **more):
    browser = Browser().get(urlsplit(link).path)
    return browser.press("Save", password=password, **{"again": password} | more)


def sign_in(name, password=PASSWORD):
    return Browser().get("/sign-in/").press("Sign in", username=name, password=password)


def test_the_first_admins_link_works_once():
    stale, link = password_link(None), password_link(None)
    assert Browser().get(urlsplit(stale).path).status == 404
    assert "too common" in choose_password(link, "password1", username="mina").text
    assert "passwords differ" in choose_password(link, username="mina", again="other").text
    assert "Endpoints" in choose_password(link, username="mina").text
    assert Browser().get(urlsplit(link).path).status == 404


def test_a_link_for_the_first_admin_dies_when_there_is_one():
    link = password_link(None)
    make_user("root", admin=True)
    assert Browser().get(urlsplit(link).path).status == 404


def test_an_admin_invites_a_lead_who_then_signs_in():
    design("")
    admin = Browser(make_user("root", admin=True)).get("/people/")
    link = admin.press("Make a link", username="Jun", study=Study.objects.get().pk).secret
    assert "has this user name already" in admin.press("Make a link", username="jun").text
    assert choose_password(link, username="root").all(".places a") == ["s"]
    assert "Endpoints" not in sign_in("jun").text
    assert sign_in("jun").all(".places a") == ["s"]


def test_a_password_link_expires():
    link = password_link(make_user("jun"))
    Invitation.objects.update(expires_at=F("expires_at") - timedelta(days=7))
    assert Browser().get(urlsplit(link).path).status == 404


def test_a_deactivated_lead_is_shut_out_at_once(lead):
    token = lead.get("/account/").press("Make a token", name="t").secret
    admin = Browser(make_user("root", admin=True)).get("/people/").press("Deactivate")
    assert lead.get("/studies/s/").status == 404
    assert "is wrong" in sign_in("mina").text
    headers = {"Authorization": f"Bearer {token}"}
    assert Client().get("/api/v1/studies/", headers=headers).status_code == 401
    admin.press("Activate")
    assert sign_in("mina").all(".places a") == ["s"]


def test_guessing_is_throttled_by_name_and_not_by_address():
    make_user("mina", admin=True)
    make_user("jun")
    for name in ("mina", "MINA", "Mina", "mina", "mina"):
        assert "is wrong" in sign_in(name, "a guess").text
    assert "too many tries" in sign_in("mina").text
    by_the_admin = Client().post("/admin/login/", {"username": "mina", "password": PASSWORD})
    assert b"too many tries" in by_the_admin.content
    assert sign_in("jun").path == "/"

    Attempt.objects.update(at=F("at") - throttle.WINDOW)
    assert sign_in("mina").path == "/"
    assert not Attempt.objects.exists()


def test_an_unknown_name_is_throttled_like_a_known_one():
    texts = [sign_in("nobody", "a guess").text for _ in range(throttle.TRIES + 1)]
    assert ["too many tries" in text for text in texts] == [False] * throttle.TRIES + [True]


def test_a_new_link_lets_a_throttled_lead_back_in():
    link = password_link(make_user("jun"))
    for _ in range(throttle.TRIES):
        sign_in("jun", "a guess")
    choose_password(link, "another otter 43")
    assert sign_in("jun", "another otter 43").path == "/"


def test_changing_the_password_signs_other_browsers_out(lead):
    other = Browser(User.objects.get())
    new = dict.fromkeys(("new_password1", "new_password2"), "another otter 43")
    lead.get("/account/").press("Change the password", old_password=PASSWORD, **new)
    assert (lead.get("/studies/s/").status, other.get("/studies/s/").status) == (200, 404)
    assert lead.get("/").press("Sign out").get("/studies/s/").status == 404


def test_a_token_works_until_it_is_revoked_and_is_shown_once(lead):
    token = lead.get("/account/").press("Make a token", name="laptop").secret
    client = Client(headers={"Authorization": f"Bearer {token}"})
    assert client.get("/api/v1/studies/").status_code == 200
    assert token.encode() not in lead.get("/account/").content
    assert "Last used" in lead.text
    lead.press("Revoke")
    assert client.get("/api/v1/studies/").status_code == 401


def test_a_lead_shares_a_study_and_leaves_it(lead):
    jun = Browser(make_user("jun"))
    assert "Nobody signs in as" in lead.get("/studies/s/team/").press("Add", username="x").text
    lead.press("Add", username="Jun")
    assert jun.get("/studies/s/").status == 200
    assert lead.press("Remove mina").path == "/"
    assert lead.get("/studies/s/").status == 404
