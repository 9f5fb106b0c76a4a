"""What someone made or held ends when they leave, and doesn't come back."""

import json
from importlib import import_module
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.test import Client

from annotate.accounts.invitations import invite
from annotate.accounts.models import Link, User
from annotate.accounts.passwords import password_link
from evaluation.models import Study
from tests.support.studies import make_study
from tests.support.workbench import Browser, api_client, make_user

pytestmark = pytest.mark.django_db
ANSWERS = "/studies/s/tables/answers.csv"


def opened(link):
    return Browser().get(urlsplit(link).path)


def works(link):
    return Client().get(urlsplit(link).path).status_code == 302


def link_by(user, name, role, slug="s"):
    body = json.dumps({"names": [name], "role": role})
    made = api_client(user).post(f"/api/v1/studies/{slug}/invitations/", body, "application/json")
    return made.json()["links"][name]


@pytest.fixture
def mina():
    make_study(units=1, systems="a")
    return make_user("mina", "s")


def on_the_people_page(admin, user, active):
    admin.get("/people/").press("Activate" if active else "Deactivate")


def in_the_admin(admin, user, active):
    fields = {"username": user.username, "date_joined_0": "2026-01-01", "date_joined_1": "00:00"}
    address = f"/admin/accounts/user/{user.pk}/change/"
    assert admin.client.post(address, fields | {"is_active": "on" * active}).status_code == 302


@pytest.mark.parametrize("set_active", [on_the_people_page, in_the_admin])
def test_deactivating_ends_everything_for_good(mina, set_active):
    admin, study = Browser(make_user("root", admin=True)), Study.objects.get()
    session, api = Browser(mina), api_client(mina)
    made = [link_by(mina, "Spare", "lead"), link_by(mina, "Kim", "assessor")]
    spare = opened(made[0])
    made.append(spare.get("/studies/s/team/").press("Make their links", name="Lee").secret)
    held = list(invite(study, ["mina", "Me"], role="lead").values())
    session.get(urlsplit(held[1]).path)
    invitation, others = password_link(mina), invite(study, ["Jun"], role="assessor")
    assert all(map(works, made + held))
    assert spare.client.get(ANSWERS).status_code == 200

    set_active(admin, mina, False)
    assert spare.client.get(ANSWERS).status_code == 404
    set_active(admin, mina, True)
    assert [link for link in made + held if works(link)] == []
    assert session.get("/account/").status == opened(invitation).status == 404
    assert api.get("/api/v1/studies/").status_code == 401
    assert works(others["Jun"])
    assert [lead.name for lead in study.leads.all()] == ["mina"]


def test_the_admin_is_told_who_needs_a_new_link(mina):
    link_by(mina, "Kim", "assessor")
    admin = Browser(make_user("root", admin=True)).get("/people/")
    assert "Kim (s)" in admin.press("Deactivate").text


def test_removing_a_lead_ends_her_links_in_that_study_alone(mina):
    Study.objects.create(slug="t").leads.create(name="mina", user=mina)
    jun = Browser(make_user("jun", "s"))
    here = [link_by(mina, "Spare", "lead"), link_by(mina, "Kim", "assessor")]
    elsewhere = link_by(mina, "Spare", "lead", "t")
    assert "Kim (s)" in jun.get("/studies/s/team/").press("Remove mina").text
    jun.press("Add", username="mina")
    assert [works(link) for link in (*here, elsewhere)] == [False, False, True]


def test_removing_a_lead_without_an_account_ends_the_links_that_she_made(mina):
    guest = opened(link_by(mina, "Guest", "lead")).get("/studies/s/team/")
    link = guest.press("Make their links", name="Lee").secret
    Browser(mina).get("/studies/s/team/").press("Remove Guest")
    assert not works(link)


@pytest.mark.parametrize("change", ["is_active", "is_superuser", "delete"])
def test_what_an_admin_handed_out_ends_with_her_office(mina, change):
    root = make_user("root", admin=True)
    link = link_by(root, "Spare", "lead")
    invitation = Browser(root).get("/people/").press("New password link").secret
    if change == "delete":
        root.delete()
    else:
        setattr(root, change, False)
        root.save()
    assert (works(link), opened(invitation).status) == (False, 404)


def test_upgrading_finds_who_made_each_link(mina):
    jun = make_user("jun", "s")
    links = [link_by(mina, "Spare", "lead"), link_by(jun, "Guest", "lead")]
    links.append(link_by(mina, "Kim", "assessor"))
    Link.objects.update(made_by=None)
    User.objects.filter(pk=mina.pk).update(is_active=False)
    import_module("annotate.accounts.migrations.0005_find_makers").find_makers(apps, None)
    assert list(map(works, links)) == [False, True, True]
    assert Link.objects.get(lead__name="Guest").made_by == jun
