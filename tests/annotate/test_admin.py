from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib import admin
from django.urls import reverse
from django.utils import timezone

from annotate.sample import sample_study
from evaluation.models import Answer, Call, Unit
from tests.support.desk import Visitor
from tests.support.studies import load

pytestmark = pytest.mark.django_db


@pytest.fixture
def edit(admin_client):
    """Change a unit's form as a browser would send it."""
    load("answers", [{"unit": 1, "question": " two\nlines\n", "system": "a", "text": "x"}])
    path = f"/admin/evaluation/unit/{Unit.objects.get().pk}/change/"

    def send(**changes):
        form = BeautifulSoup(admin_client.get(path).content, "html.parser").select_one("#unit_form")
        data = {field["name"]: field.get("value", "") for field in form.select("input[name=key]")}
        data |= {f["name"]: f.text[1:].replace("\n", "\r\n") for f in form.select("textarea")}
        return admin_client.post(path, data | {"role": "test"} | changes)

    return send


def test_an_edit_reaches_the_assessor(edit):
    kim = Visitor("kim")
    assert edit(question="Better?", reword="on", options="", tags="").status_code == 302
    assert "Better?" in kim.resume().html


def test_a_rated_unit_takes_a_category_but_no_new_text(edit, admin_client):
    Visitor("kim").finish_all()
    assert edit(category="irony").status_code == 302
    assert "the unit has been judged" in edit(question="Other?").content.decode()
    admin_client.post(f"/admin/evaluation/unit/{Unit.objects.get().pk}/delete/", {"post": "yes"})
    assert Unit.objects.values_list("category", "question").get() == ("irony", " two\nlines\n")


def test_a_unit_stays_as_it_is_while_a_call_is_in_flight(edit, admin_client):
    slot = Answer.objects.values("unit_id", "system_id", "setup_id").get()
    Call.objects.create(**slot, trial=2, run="r", expires_at=timezone.now() + timedelta(minutes=5))
    assert "Stop the run first" in edit(question="Other?", reword="on").content.decode()
    admin_client.post(f"/admin/evaluation/unit/{slot['unit_id']}/delete/", {"post": "yes"})
    assert Unit.objects.get().question == " two\nlines\n"


def test_every_page_opens(admin_client):
    sample_study()
    kim = Visitor("kim", slug="sample")
    for value in (1, 2):
        kim.save({kim.fields[0]: value})
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        paths = [reverse(f"{name}_changelist")]
        paths += [reverse(f"{name}_change", args=[row.pk]) for row in model.objects.all()[:1]]
        assert {admin_client.get(path).status_code for path in paths} == {200}
