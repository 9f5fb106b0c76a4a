"""What the pages say of a study of a few units, and of answers that it can't get."""

import pytest

from annotate.workbench.durations import duration
from evaluation.generation.attempts import attempt_run
from evaluation.generation.background import start_run
from evaluation.generation.coverage import coverage
from evaluation.generation.pasting import prompt_sheet
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.models import Answer, Criterion, Endpoint, Judge, JudgeRating, Study, System
from evaluation.reports.judges.verdicts import FEW_JUDGED, SMALL_STUDY
from tests.support.studies import add_answers, design, load

pytestmark = pytest.mark.django_db
HOME, ADDRESS = "/studies/s/", "http://127.0.0.1:9/v1"


def test_a_system_of_practice_alone_lacks_nothing_anywhere(lead):
    design("[systems.new]")
    add_answers(2, "a")
    practice = {"unit": "p1", "role": "practice", "question": "Why?", "expected": "1|2"}
    load("answers", [practice | {"system": "lead", "text": "So."}])
    study = Study.objects.get()
    assert {r.system.name: r.missing for r in coverage(study)} == {"a": 0, "lead": 0, "new": 2}
    assert [row[:2] for row in prompt_sheet(study).rows] == [["1", "new"], ["2", "new"]]
    assert list(prompt_sheet(study, ["lead"]).rows) == []
    purpose = AnswerPurpose(study)
    assert not purpose.missing
    assert [note.split(" and ")[0][-15:] for note in purpose.notes] == ["lacks 2 answers"]
    lead.get(f"{HOME}systems/{System.objects.get(name='lead').pk}/paste/")
    assert not lead.all("textarea")


def test_a_background_run_says_whose_environment_lacks_the_key(lead, monkeypatch):
    monkeypatch.delenv("UNSET_KEY", raising=False)
    design(f'[systems.a]\nbase_url = "{ADDRESS}"\nkey_env = "UNSET_KEY"')
    load("units", [{"id": 1, "question": "Why?"}])
    run = start_run(Study.objects.get(), by="mina")
    attempt_run(run.pk)
    assert (
        "environment of the worker that took this run, the variable UNSET_KEY is not set, or is "
        "empty. Any running nunchi serve, demo or worker"
    ) in lead.get(f"{HOME}runs/{run.pk}/").text


def test_pasting_says_when_nothing_is_left(lead):
    add_answers(2, "a")
    assert "nothing to paste" in lead.get(f"{HOME}answers/").follow("Paste answers").text
    assert "nothing to paste" not in lead.get(f"{HOME}systems/").text
    design("[systems.new]")
    assert "nothing to paste" not in lead.get(f"{HOME}answers/").follow("Paste answers").text


def test_endpoints_at_one_address_are_told_apart(lead):
    load("units", [{"id": 1, "question": "Why?"}])
    for variable in ("", "KEY"):
        Endpoint.objects.create(base_url=ADDRESS, key_env=variable)
    assert lead.get(HOME).all("[name=endpoint] option")[1:] == [ADDRESS, f"{ADDRESS} (KEY)"]


@pytest.mark.parametrize(
    ("units", "cause"), [(4, SMALL_STUDY), (14, SMALL_STUDY), (15, FEW_JUDGED)]
)
def test_an_untested_judge_is_blamed_only_if_it_could_rate_enough(lead, units, cause):
    add_answers(units, "ab")
    version = Judge.objects.create(study=Study.objects.get(), name="j").version
    for answer in Answer.objects.order_by("unit")[:8]:
        JudgeRating.objects.create(
            version=version, answer=answer, criterion=Criterion.objects.get(), value=3
        )
    text = lead.get(f"{HOME}results/").text
    assert [said for said in (SMALL_STUDY, FEW_JUDGED) if said in text] == [cause]


def test_short_work_is_told_in_minutes(lead):
    add_answers(4, "ab")
    assert lead.get(f"{HOME}design/question/").all("#costs tbody td")[:3] == ["2 min"] * 3
    said = [duration(hours) for hours in (0, 0.001, 89 / 60, 1.5, 1234)]
    assert said == ["0 min", "1 min", "89 min", "1.5 h", "1,234.0 h"]
