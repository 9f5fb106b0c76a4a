"""A form from an old page replaces nothing that its sender hasn't seen."""

import pytest
from bs4 import BeautifulSoup

from evaluation.models import Answer, Assessor, Endpoint, Study, Unit
from tests.support.desk import link_for
from tests.support.studies import design, export, load
from tests.support.workbench import Browser, make_user, upload

OVERTAKEN = "Someone changed this after you opened the page"


@pytest.fixture
def both(lead):
    """Two leads with the same page open."""
    other = Browser(make_user("jun", "s", admin=True))
    return lambda path: (lead.get(f"/studies/s/{path}"), other.get(f"/studies/s/{path}"))


def typed(browser, name):
    return browser.fields(browser.page.select_one(f"[name={name}]").find_parent("form"))[name]


def settlements():
    return [(row["value"], row["comment"], row["lead"]) for row in export("settlements")]


@pytest.fixture
def split(lead):
    load("answers", [{"unit": 1, "question": "q", "system": "a", "text": "x"}])
    load("ratings", [{"unit": 1, "system": "a", "assessor": v, "value": v} for v in (1, 5)])


@pytest.mark.parametrize(("value", "reason"), [(2, "Mine"), (4, "Mine"), (4, "")])
def test_a_settlement_is_replaced_only_by_someone_who_has_seen_it(both, split, value, reason):
    mina, jun = both("disagreements/")
    jun.press("Settle", value=4, comment="Theirs")
    mina.press("Settle", value=value, comment=reason)
    assert "They made it: Theirs" in mina.text
    assert typed(mina, "value") + typed(mina, "comment") == [str(value), reason or "Theirs"]
    assert settlements() == [(4, "Theirs", "jun")]
    mina.press("Settle")
    assert settlements() == [(value, reason or "Theirs", "mina")]


def test_a_newer_settlement_is_not_taken_back(both, split):
    both("disagreements/")[0].press("Settle", value=2)
    mina, jun = both("disagreements/?settled")
    jun.press("Settle", value=4)
    assert OVERTAKEN in mina.press("Take back").text
    assert settlements() == [(4, "", "jun")]
    mina.press("Take back")
    assert settlements() == []


@pytest.mark.parametrize(
    ("path", "name", "theirs", "mine"),
    [
        ("design/", "guidelines", "Two\r\nlines", "Mine"),
        ("design/", "assessors_per_unit", "4", "5"),
        ("design/pairwise/", "question", "Theirs?", "Mine?"),
        ("design/survey/", "per_stratum", "7", "8"),
        ("design/crowd/", "consent", "Theirs", "Mine"),
        ("drafting/settings/", "guideline", "Theirs", "Mine"),
        ("design/criteria/{criterion}/", "labels", "1 = Bad", "1 = Poor"),
        ("design/setups/{spare}/", "instruction_1", "Theirs", "Mine"),
        ("design/systems/{system}/", "parameters", '{"top_p": 0.9}', '{"top_p": 0.5}'),
        ("design/systems/{system}/", "omit", "temperature", "max_tokens"),
        ("units/{unit}/", "reference", "Theirs", "Mine"),
        ("answers/{answer}/", "text", "Theirs", "Mine"),
    ],
)
def test_a_field_that_both_changed_is_asked_about(both, path, name, theirs, mine):
    load("answers", [{"unit": 1, "question": "q", "system": "a", "text": "x"}])
    answer, criterion = Answer.objects.get(), Study.objects.get().criteria.get().pk
    ids = {part: getattr(answer, part).pk for part in ("unit", "system", "setup")}
    ids["spare"] = Study.objects.get().setups.create(name="spare").pk
    path = path.format(**ids, answer=answer.pk, criterion=criterion)
    mina, jun = both(path)
    assert "Saved" in jun.press("Save", **{name: theirs}).text
    stored = typed(jun.get(mina.path), name)
    assert OVERTAKEN in mina.press("Save", **{name: mine}).text
    assert (typed(mina, name), typed(jun.get(mina.path), name)) == ([mine], stored)
    assert "Saved" in mina.press("Save").text
    assert typed(both(path)[0], name)[0].startswith(mine)


def test_other_fields_and_equal_values_are_no_conflict(both):
    mina, jun = both("design/")
    jun.press("Save", title="Same", guidelines="Theirs", show_reference="on")
    assert "Saved" in mina.press("Save", title="Same", seed=9).text
    assert Study.objects.values_list("guidelines", "seed", "show_reference").get() == (
        "Theirs",
        9,
        True,
    )


def test_a_form_that_comes_back_shows_the_rest_as_it_is_now(both):
    mina, jun = both("design/")
    jun.press("Save", title="Theirs", show_reference="on")
    assert typed(mina.press("Save", title="Mine"), "show_reference") == ["on"]
    mina.press("Save")
    assert Study.objects.values_list("title", "show_reference").get() == ("Mine", True)


def test_a_reading_by_a_person_stands_against_an_old_page(both):
    design('[setups.c]\nformat = "choice"')
    load("units", "id,question,option_1,option_2,correct\n1,Which?,cats,dogs,1\n")
    load("answers", [{"unit": 1, "system": "a", "setup": "c", "text": "Hmm"}])
    mina, jun = both("choices/?state=all")
    jun.press("(1)")
    assert "Someone read this reply" in mina.press("(2)").text
    assert Answer.objects.get().outcome == "1"
    mina.press("(2)")
    assert Answer.objects.get().outcome == "2"


def test_a_reason_for_an_exclusion_is_not_replaced(both):
    link_for("kim")
    mina, jun = both("team/")
    jun.press("Exclude", reason="Too fast")
    assert "(Careless)" in mina.press("Exclude", reason="Careless").text
    assert Assessor.objects.get().excluded == "Too fast"


def test_an_endpoint_keeps_what_another_admin_changed(db):
    path = f"/endpoints/{Endpoint.objects.create(name='a', base_url='http://localhost:1/v1').pk}/"
    one, other = (Browser(make_user(name, admin=True)).get(path) for name in ("a", "b"))
    other.press("Save", name="Theirs", key_env="KEY")
    assert OVERTAKEN in one.press("Save", name="Mine").text
    one.press("Save")
    assert Endpoint.objects.values_list("name", "key_env").get() == ("Mine", "KEY")


def test_the_admin_keeps_newer_work_and_the_key(lead):
    load("units", "id,question,option_1,option_2,correct\n1,Which?,a,b,2\n")
    pk = Unit.objects.get().pk
    admin = Browser(make_user("root", admin=True)).get(f"/admin/evaluation/unit/{pk}/change/")
    lead.get(f"/studies/s/units/{pk}/").press("Save", question="Theirs?", category="theirs")

    def send(page, **values):
        fields = admin.fields(page.select_one("#unit_form")) | values
        return BeautifulSoup(admin.client.post(admin.path, fields).content, "html.parser")

    refused = send(admin.page, question="Mine?", options='["b", "a"]')
    assert OVERTAKEN in refused.text
    send(refused)
    stored = Unit.objects.values_list("question", "category", "options", "correct").get()
    assert stored == ("Mine?", "theirs", ["b", "a"], 1)


def test_a_preview_does_not_replace_what_it_never_listed(both):
    load("units", "id,question\n1,Old?\n")
    mina, jun = both("upload/")
    mina.press("Show", file=upload("u.csv", "id,question\n1,Mine?\n"))
    jun.get("/studies/s/units/").follow("Old").press("Save", question="Theirs?")
    assert "has changed since the preview" in mina.press("Load").text
    assert Unit.objects.get().question == "Theirs?"
