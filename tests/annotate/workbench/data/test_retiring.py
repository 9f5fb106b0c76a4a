"""A retired unit leaves dealing and results, keeps its judgments, and can come back."""

import pytest

from annotate.accounts.models import User
from evaluation.errors import InputError
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.models import Preference, Rating, Study, Task, Unit
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.progress import study_progress
from evaluation.studies.retiring import reinstate, retire
from evaluation.survey.screening import Screener
from tests.support.desk import Visitor
from tests.support.generating import generate, prepare
from tests.support.studies import design, export, load, make_study
from tests.support.workbench import api_client

pytestmark = pytest.mark.django_db

BOTH = "assessors_per_unit = 2\n[pairwise]\nassessors_per_pair = 2"


def set_retired(key, action=retire):
    action(Study.objects.get(), Unit.objects.get(key=key), by="mina")


def decide(*texts):
    return "left" if len(texts) == 2 else 5 if " 1 " in texts[0] else 2


def work_through(name):
    visitor = Visitor(name)
    return visitor.finish_all(decide).resume().finish_all(decide)


def test_it_leaves_results_and_dealing_and_comes_back_whole(lead):
    study = make_study(BOTH, units=3)
    work_through("kim")
    tables = ("scores", "ratings", "preferences")
    before, tasks = [export(table) for table in tables], list(Task.objects.values())
    unit = f"/studies/s/units/{Unit.objects.get(key='1').pk}/"
    lead.get(unit).follow("Retire").press("Retire it without")

    assert {(row["units"], row["score"]) for row in export("scores")} == {(2, 25)}
    assert [export(table) for table in tables[1:]] == before[1:]
    assert [(work.done, work.remaining) for work in study_progress(Study.objects.get())] == [
        (2, 2)
    ] * 2
    report = lead.get("/studies/s/report.md").content.decode()
    assert report.count("1 unit was retired") == 2
    assert "judgments of retired units (3)" in report.replace("\\", "")

    lead.get(unit).press("Put it back")
    study.refresh_from_db()
    assert [(work.done, work.remaining) for work in study_progress(study)] == [(3, 3)] * 2
    assert ([export(table) for table in tables], list(Task.objects.values())) == (before, tasks)
    set_retired("1")
    work_through("lee")
    assert not Task.objects.filter(job__unit__key="1", assessor__name="lee").exists()


@pytest.mark.parametrize(
    ("toml", "model", "value"),
    [("", Rating, 4), ("assessors_per_unit = 0\n[pairwise]", Preference, "left")],
)
def test_a_judgment_on_its_way_is_kept_and_the_unit_is_not_shown_again(toml, model, value):
    make_study(toml, units=1)
    kim = Visitor("kim")
    set_retired("1")
    assert not Visitor("lee").items
    assert not any(kim.save({kim.fields[0]: value}))
    assert (model.objects.count(), kim.get(kim.path).items) == (1, [])


def test_one_action_retires_it_and_adds_the_corrected_copy(lead):
    make_study(units=1)
    Visitor("kim").finish_all()
    lead.get(f"/studies/s/units/{Unit.objects.get().pk}/").follow("Retire it, and add")
    assert "Another unit has this id" in lead.press("Retire it, and add", key="1").text
    assert Unit.objects.get().role == "test"
    lead.press("Retire it, and add", key="1b", question="Better?")
    assert list(Unit.objects.order_by("id").values_list("key", "role", "question")) == [
        ("1", "retired", "question 1"),
        ("1b", "test", "Better?"),
    ]
    assert (Rating.objects.count(), export("answers", unit="1b")) == (2, [])


@pytest.mark.parametrize(
    ("order", "answers"),
    [
        ({"corrected": {"question": "Better?"}}, 0),
        ({"corrected": {"question": "Better?"}, "reword": True}, 2),
        ({"corrected": {"reference": "So."}}, 2),
    ],
)
def test_the_api_copies_the_answers_that_still_hold(lead, order, answers):
    make_study(units=1)
    Visitor("kim").finish_all()
    client = api_client(User.objects.get())

    def send(**body):
        return client.post(
            "/api/v1/studies/s/retirements/", {"unit": "1"} | body, "application/json"
        )

    assert send(**order).json() == {"unit": "1", "role": "retired", "copy": "1-v2"}
    assert "corrected.id" in send(**order).json()["error"]["message"]
    assert (len(export("answers", unit="1-v2")), Rating.objects.count()) == (answers, 2)
    assert send(undo=True).json()["role"] == "test"


def test_a_file_retires_and_cannot_turn_practice_into_a_test():
    load("answers", "unit,role,question,system,text,expected\n1,practice,Why?,a,So.,4\n")
    Visitor("kim").finish_unit()
    units = "id,question,role\n1,Why?,{}\n".format
    for role in ("retired", ""):
        load("units", units(role))
        assert not Visitor("lee").items
    with pytest.raises(InputError, match="has been judged"):
        load("units", units("test"))
    assert "no longer retired" in load("units", units("practice")).warnings[0]
    assert Visitor("lee").items


def test_a_draft_cannot_pass_its_review_by_way_of_retiring():
    load("units", "id,question,role\n1,Why?,draft\n")
    load("units", "id,question,role\n1,Why?,retired\n")
    with pytest.raises(InputError, match="review"):
        set_retired("1")
    assert Unit.objects.get().role == "draft"


def test_it_is_neither_asked_nor_shown_as_an_example(endpoint):
    prepare(endpoint, "[setups.one]\nshots = 1", units=2, key="")
    load("units", "id,question,reference,role\nx,Faulty?,No,example\ny,Sound?,Yes,example\n")
    set_retired("x")
    set_retired("0")
    generate()
    assert [("Faulty" in r.prompt, "q1" in r.prompt) for r in endpoint.requests] == [(False, True)]
    set_retired("0", reinstate)
    assert len(AnswerPurpose(Study.objects.get()).missing) == 1


def test_a_retired_attention_check_screens_nobody_out():
    design("[survey]\nleast_attention = 1")
    load("units", "id,question,role,expected\nq,Tax?,test,\nx,Pick 1,check,1\ny,Pick 2,check,2\n")
    load("opinions", "unit,assessor,value\nq,kim,4\nx,kim,5\nq,lee,4\nx,lee,1\nq,min,4\ny,min,5\n")
    set_retired("x")
    study = Study.objects.get()
    verdicts = Screener(study).verdicts(study.assessors.all())
    assert list(verdicts.values()) == ["kept", "kept", "failed_attention"]


def test_one_that_was_loaded_as_retired_comes_back_only_with_a_role(lead):
    load("units", "id,question,role\n1,q,retired")
    page = lead.get(f"/studies/s/units/{Unit.objects.get().pk}/").press("Put it back")
    assert "Choose its role" in page.text
    assert Unit.objects.get().role == "retired"
    page.press("Save", role="practice")
    assert Unit.objects.get().role == "practice"


def test_a_bundle_keeps_it_retired(lead):
    make_study(BOTH, units=3)
    work_through("kim")
    set_retired("1")
    data = api_client(User.objects.get()).get("/api/v1/studies/s/report.zip").getvalue()
    load_bundle(open_bundle(data, "s.zip"), slug="again")
    assert export("scores", "again") == export("scores")
    assert len(export("ratings", "again", unit="1")) == 2
