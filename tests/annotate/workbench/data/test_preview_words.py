"""What a preview, the log and the overview say of a dropped file."""

import pytest

from evaluation.models import Study
from tests.support.studies import design, export, load, load_ratings, make_study
from tests.support.workbench import Browser, make_user, upload

pytestmark = pytest.mark.django_db

RATED = "번호,질문,모델,답변,평가자,점수\n1,Why?,a,So.,김,5\n1,Why?,a,So.,이,2\n1,Why?,b,No.,김,1"


def drop(content):
    return Browser(make_user("mina")).get("/").press("Show", file=upload("f.csv", content))


def in_korean(lead):
    lead.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ko"
    return lead.get(lead.path)


@pytest.mark.parametrize(
    "headers",
    ["gpt-4o,gpt-4o score,solar,solar score", "gpt-4o 답변,gpt-4o 점수,solar 답변,solar 점수"],
)
def test_scores_beside_each_systems_answers_are_previewed_next(headers):
    lead = drop(f"id,question,{headers}\n1,Why?,It rains.,5,Nobody knows.,2")
    assert "also holds “Ratings”" in lead.text
    assert "Ignored" not in lead.text
    lead.press("Load the file").press("Use this name", whose="kim").press("Load the file")
    ratings = export("ratings", Study.objects.get().slug)
    assert {row["system"]: row["value"] for row in ratings} == {"gpt-4o": 5, "solar": 2}


def test_other_numbers_beside_answers_are_no_ratings():
    lead = drop("id,question,gpt-4o,gpt-4o tokens,solar\n1,Why?,It rains.,5,Nobody knows.")
    assert "also holds" not in lead.text
    assert 'Ignored columns: "gpt-4o tokens"' in lead.text


def test_ratings_that_come_next_are_not_remarked_on_before():
    remarks = ("Ignored columns", "Repeats of", "load it again")
    lead = drop(RATED)
    assert [remark for remark in (*remarks, "ignored") if remark in lead.text] == []
    assert lead.text.count("left for the next step") == 2
    lead.press("Load the file", table="answers")
    assert all(remark in lead.text for remark in remarks)


@pytest.mark.parametrize("headers", ["name,phone,amount", "이름,전화,금액", "id,name,amount"])
def test_a_list_of_names_starts_no_study(headers):
    lead = drop(f"{headers}\nkim,010-1,3000\nlee,010-2,4000")
    assert "no column for question" in lead.text
    assert "Load the file" not in lead.text


def test_a_korean_lead_meets_no_code_names():
    lead = in_korean(drop(RATED.replace("Why?", "무슨 뜻인가요?")))
    assert [words for words in lead.all(".matching option") if words.isascii()] == []
    lead.press("파일 불러오기")
    assert ("품질" in lead.text, "quality" in lead.text) == (True, False)
    assert [words for words in lead.all(".matching option") if words.isascii()] == []
    lead.get(f"/studies/{Study.objects.get().slug}/activity/")
    log = " ".join(lead.all(".log li"))
    assert '"번호" → 문항, "모델" → 시스템' in log
    assert "한국어" in log


def test_the_overview_tells_of_too_few_loaded_ratings(lead):
    make_study(units=1, systems="a")
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,a,lee,4")
    assert "asks for 3 ratings of each answer" in lead.get("/studies/s/").text
    assert lead.all(".remedies a")[0] == "Lower the assessors per unit"
    design("assessors_per_unit = 2")
    assert "All the work is done" in lead.get("/studies/s/").text


def test_the_overview_tells_of_too_few_loaded_votes(lead):
    make_study("[pairwise]\nassessors_per_pair = 3", units=1)
    load("preferences", "unit,system_a,system_b,assessor,winner\n1,a,b,kim,a\n1,b,a,lee,a")
    assert "asks for 3 votes on each pair" in lead.get("/studies/s/").text
    design("[pairwise]\nassessors_per_pair = 2")
    assert "All the work is done" in lead.get("/studies/s/").text
