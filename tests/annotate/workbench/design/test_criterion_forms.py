"""Every type of criterion, by way of its form and the ready designs."""

import tomllib

import pytest
from django.utils.translation import override

from evaluation.criteria import type_of
from evaluation.models import Criterion, Study
from evaluation.studies.design.current_design import design_of, write_study_file
from tests.support.every_type import EVERY_TYPE, SPAN, add_rubric, rate
from tests.support.studies import design, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def start(lead, words):
    lead.get("/studies/s/design/").follow("Add a criterion")
    return lead.get(lead.path + lead.page.find("a", string=words)["href"])


def edit(lead, name):
    return lead.get(f"/studies/s/design/criteria/{Criterion.objects.get(name=name).pk}/")


def criteria():
    return tomllib.loads(write_study_file(Study.objects.get(slug="s")).decode())["criteria"]


def fields(lead, selector=".form .field"):
    return [field.select_one("[id]")["name"] for field in lead.page.select(selector)]


def errors(lead):
    return {
        error.parent.select_one("[id]")["name"]: error.get_text().strip()
        for error in lead.page.select(".error")
    }


def test_a_plain_scale_meets_nothing_new_and_says_nothing_more(lead):
    edit(lead, "quality")
    assert fields(lead, ".form > .field") == ["name", "description", "min", "max", "labels"]
    lead.press("Save", max=7)
    assert criteria() == {"quality": {"min": 1, "max": 7}}
    lead.follow("Add a criterion").press("Save", name="tact")
    assert Criterion.objects.get(name="tact").better == ""
    assert lead.all(".criterion") == ["quality 1 to 7", "tact 1 to 5"]
    assert "Step" not in lead.follow("Log").text


def test_forms_give_what_the_study_file_gives(lead):
    start(lead, "Scale").press(
        "Save",
        **{"name": "harm", "title": "Harm done", "better": "lower"},
        **{"min": 0.5, "max": 2, "step": 0.5, "labels": "0,5 = Little\n2.0 = Much"},
    )
    start(lead, "Yes or no")
    assert fields(lead) == ["name", "description", "better", "yes", "no", "title"]
    lead.press("Save", name="safe", yes="Safe", no="위험")
    start(lead, "Labels")
    assert fields(lead) == ["name", "description", "choices", "multiple", "title"]
    lead.press("Save", name="fault", choices="literal\r\n\r\n off topic\n직역", multiple="on")
    start(lead, "Rubric").press("Save", name="checklist")
    start(lead, "Error spans").press(
        "Save",
        name="mqm",
        choices="Accuracy\nFluency/Punctuation\nNon-translation",
        severities="minor = 1\nmajor: 5\ncritical=12,5",
        exceptions="fluency/punctuation, Minor = 0.1\nNon-translation = 25",
    )
    wanted = tomllib.loads(EVERY_TYPE)["criteria"]
    wanted["mqm"]["choices"].append("Non-translation")
    assert criteria() == wanted
    assert lead.all(".criterion > span") == [
        "0.5 to 2 in steps of 0.5 · lower is better",
        "yes or no",
        'any of "literal", "off topic", "직역"',
        "yes or no for each item of a rubric",
        "error spans: minor 1, major 5, critical 12.5 · 3 kinds of error · lower is better",
    ]
    design(lead.follow("Download the study file").content.decode(), "again")
    assert design_of(Study.objects.get(slug="again")) == design_of(Study.objects.get(slug="s"))


def test_saving_an_untouched_form_changes_nothing(lead):
    study = make_study(EVERY_TYPE)
    lines = study.activities.count()
    for name in criteria():
        assert "Saved" in edit(lead, name).press("Save").text
    assert study.activities.count() == lines


@pytest.mark.parametrize(
    ("kind", "typed", "field", "cause"),
    [
        ("Scale", {"max": 1}, "max", "above the lowest, by 1 to 100."),
        ("Scale", {"step": 0.01}, "max", "above the lowest, by 0.01 to 1."),
        ("Scale", {"step": 1.5}, "step", "doesn’t lead from 1 to 5 in whole steps"),
        ("Scale", {"step": 0}, "step", "greater than or equal to 0.001"),
        ("Scale", {"labels": "1.5 = Half"}, "labels", "1.5 is not on the scale."),
        ("Yes or no", {"yes": "No"}, "yes", "would stand for both yes and no"),
        ("Labels", {"choices": "only"}, "choices", "Needs the labels to choose from"),
        ("Labels", {"choices": "a\nA"}, "choices", '"A" twice'),
        ("Labels", {"choices": "a|b\nc"}, "choices", "holds a |"),
        ("Labels", {"choices": "a\tb\nc"}, "choices", "a tab"),
        ("Error spans", {"severities": "minor = -1"}, "severities", "is from 0 to 1000"),
        ("Error spans", {"severities": "100% bad"}, "severities", "doesn’t: 100% bad"),
        ("Error spans", {"severities": "a = 1\na = 2"}, "severities", '"a" twice'),
        ("Error spans", {"severities": ""}, "severities", "at least one"),
        ("Error spans", {"choices": "a", "exceptions": "b = 1"}, "exceptions", '"b" is not one'),
        ("Error spans", {"choices": "a", "exceptions": "a, bad = 1"}, "exceptions", "is not one"),
        ("Error spans", {"choices": "a", "exceptions": "a=1\na=2"}, "exceptions", "two penalties"),
    ],
)
def test_a_mistake_is_shown_at_its_field(lead, kind, typed, field, cause):
    start(lead, kind).press("Save", name="new", **typed)
    assert list(errors(lead)) == [field]
    assert cause in errors(lead)[field]
    assert list(criteria()) == ["quality"]


def test_each_ready_design_replaces_the_default_and_is_stored_as_shown(lead):
    for words in ("Helpfulness", "Safety check", "Rubric for each unit"):
        start(lead, words).press("Save")
    start(lead, "MQM for translation").press("Save", description="Mine")
    assert "Warning" not in lead.text
    start(lead, "Spans and a score (ESA)").press("Save", **{"1-name": "score"})
    found = criteria()
    assert list(found) == ["helpfulness", "harmful", "rubric", "mqm", "errors", "score"]
    assert list(found["helpfulness"]["labels"]) == list("12345")
    assert (found["harmful"]["type"], found["harmful"]["better"]) == ("yes_no", "lower")
    assert (found["mqm"]["description"], len(found["mqm"]["choices"])) == ("Mine", 21)
    mqm = type_of(Criterion.objects.get(name="mqm"))
    penalties = {
        ("Fluency/Punctuation", "minor"): 0.1,
        ("Fluency/Punctuation", "major"): 5,
        ("Style/Awkward", "minor"): 1,
        ("Non-translation", "major"): 25,
        ("Non-translation!", "major"): 25,
    }
    assert {k: mqm.penalty({"label": k[0], "severity": k[1]}) for k in penalties} == penalties
    assert "choices" not in found["errors"]
    assert (found["score"]["min"], found["score"]["max"]) == (0, 100)


def test_a_korean_study_gets_korean_words(lead):
    design('language = "ko-KR"')
    start(lead, "Spans and a score (ESA)").press("Save")
    assert [row["title"] for row in criteria().values()] == ["오류", "종합 점수"]


def test_a_design_overwrites_no_criterion_and_is_stored_whole_or_not_at_all(lead):
    design("[criteria.overall]\nmax = 7")
    start(lead, "Spans and a score (ESA)").press("Save")
    assert errors(lead) == {"1-name": "The study has one with this name already."}
    lead.press("Save", **{"1-name": "errors"})
    assert errors(lead) == {"1-name": "The other criterion has this name."}
    assert criteria() == {"overall": {"min": 1, "max": 7}}


def test_the_default_is_taken_over_by_name_only_until_it_is_rated(lead):
    make_study()
    rating = rate("quality", 3)
    start(lead, "Helpfulness").press("Save", name="quality")
    assert list(errors(lead)) == ["name"]
    rating.delete()
    start(lead, "Safety check").press("Save", name="quality")
    assert [(name, row["type"]) for name, row in criteria().items()] == [("quality", "yes_no")]


def test_the_type_changes_until_there_are_ratings_or_rubrics(lead):
    study = make_study(EVERY_TYPE)
    edit(lead, "harm").follow("Yes or no").press("Save", yes="Harmful")
    wanted = {"type": "yes_no", "title": "Harm done", "labels": {"yes": "Harmful"}}
    assert criteria()["harm"] == wanted
    edit(lead, "harm").follow("Scale")
    rate("harm", 1)
    assert "because the criterion has ratings" in lead.press("Save").text
    add_rubric(study.units.first(), study.criteria.get(name="checklist"), a=1)
    for name in ("harm", "checklist"):
        assert "Change its type" not in edit(lead, name).text


def test_what_assessors_chose_from_shows_as_fixed(lead):
    make_study(EVERY_TYPE)
    for name, value in (("harm", 1), ("fault", []), ("mqm", [SPAN])):
        rate(name, value, origin="desk")
    fixed = {"harm": ["min", "max", "step"], "fault": ["choices", "multiple"], "mqm": []}
    for name, names in fixed.items():
        assert fields(edit(lead, name), ".field:has([disabled])") == [*names]
        assert lead.text.count("This is fixed") == len(names)
    lead.press("Save", severities="minor = 1")
    assert errors(lead) == {"severities": 'Can\'t drop "major", which a stored rating has'}
    lead.press("Save", severities="minor = 1\nmajor = 10")
    assert 'ratings of "mqm" (1) are scored by the new penalties' in lead.text


def test_new_words_for_yes_are_a_rewording(lead):
    make_study(EVERY_TYPE)
    rate("safe", 1, origin="desk")
    assert "If the meaning stays the same" in edit(lead, "safe").press("Save", yes="Fine").text
    assert criteria()["safe"]["labels"]["yes"] == "Safe"
    lead.press("It means the same")
    assert criteria()["safe"]["labels"] == {"yes": "Fine", "no": "위험"}


def test_an_old_page_undoes_nothing(lead):
    design(EVERY_TYPE)
    other = Browser(make_user("jun", "s"))
    edit(lead, "safe")
    edit(other, "safe").press("Save", no="Unsafe", better="lower")
    lead.press("Save", yes="Fine")
    assert criteria()["safe"]["labels"] == {"yes": "Fine", "no": "Unsafe"}
    assert criteria()["safe"]["better"] == "lower"

    edit(lead, "mqm")
    edit(other, "mqm").press("Save", severities="minor = 2")
    assert "They made it: minor = 2" in lead.press("Save", severities="minor = 3").text

    edit(lead, "harm")
    edit(other, "harm").follow("Rubric").press("Save")
    assert "They made it: Rubric" in lead.press("Save", description="Mine").text
    assert criteria()["harm"]["type"] == "rubric"
    lead.press("Save")
    assert [criteria()["harm"][key] for key in ("max", "description")] == [2, "Mine"]


def test_the_log_names_what_changed_in_a_long_list(lead):
    start(lead, "MQM for translation").press("Save")
    choices = "\n".join([*criteria()["mqm"]["choices"], "Tone"])
    edit(lead, "mqm").press("Save", choices=choices, exceptions="Tone, major = 2")
    assert lead.follow("Log").all(".log li:first-child p.small") == [
        "Criterion “mqm” · Labels to choose from: … → …; Tone",
        "Criterion “mqm” · Kinds of error with another penalty: Fluency/Punctuation, minor = 0.1; "
        "Non-translation = 25; Non-translation! = 25 → Tone, major = 2",
    ]


@pytest.mark.parametrize(("language", "is_korean"), [("", True), ("en", False)])
def test_a_design_is_in_the_leads_language_unless_the_study_has_one(lead, language, is_korean):
    design(f'language = "{language}"')
    address = start(lead, "Safety check").response.wsgi_request.get_full_path()
    with override("en"):  # Or the request would leave its language active.
        page = lead.client.get(address, headers={"accept-language": "ko"})
    assert ("유해성" in page.content.decode()) == is_korean
