"""Starting a study from a file, and working out what a file holds."""

import io
import json

import openpyxl
import pytest

from evaluation.loading.loaders import LOADERS
from evaluation.models import Rating, Study, Upload
from tests.support.studies import export, load, load_ratings, make_study
from tests.support.workbench import Browser, make_user, upload

pytestmark = pytest.mark.django_db

WIDE = "id,question,gpt-4o,claude-3-opus\n1,Why?,Because it rains.,Nobody knows.\n"


def drop(content, name="file.csv", *, admin=False):
    browser = Browser(make_user("mina", admin=admin)).get("/")
    return browser.press("Show", file=upload(name, content))


def stored(table, *columns):
    return sorted(tuple(row[c] for c in columns) for row in export(table, Study.objects.get().slug))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        WIDE,
        "question,model,answer\nWhy?,gpt-4o,Because it rains.\nWhy?,claude-3-opus,Nobody knows.",
        "question,model_a,response_a,model_b,response_b\n"
        "Why?,gpt-4o,Because it rains.,claude-3-opus,Nobody knows.",
        "자료\n번호;질문;gpt-4o 답변;claude-3-opus 답변\n1;Why?;Because it rains.;Nobody knows.",
    ],
)
def test_units_and_answers_load_in_one_step(content):
    lead = drop(content, "gpt-4o_answers.csv")
    assert not Study.objects.exists()
    assert not {"system_answers", "prompt_to_copy"} & set(lead.text.replace("(", " ").split())
    lead.press("Load the file")
    assert stored("units", "question") == [("Why?",)]
    assert stored("answers", "system", "text") == [
        ("claude-3-opus", "Nobody knows."),
        ("gpt-4o", "Because it rains."),
    ]
    study = Study.objects.get()
    assert study.title.startswith("Study of 2")
    assert (study.language, study.leads.get().name, Upload.objects.count()) == ("", "mina", 0)


def test_the_overview_shows_the_checks_warnings_and_then_the_links():
    lead = drop(WIDE + "2,How?,Like so.,\n").press("Load the file", title="Rain")
    assert lead.path == "/studies/rain/"
    assert 'Missing answers of "claude-3-opus": 1' in lead.all(".concerns")[0]
    assert not {"Flags", "Disagreements"} & set(lead.all(".tabs a"))
    lead.press("Make their links", name="Kim\nLee")
    assert (lead.path, len(lead.all(".link input"))) == ("/studies/rain/", 2)
    assert (lead.all("#names"), "Flags" in lead.all(".tabs a")) == ([], True)


@pytest.mark.parametrize(("said", "language"), [({}, "ko"), ({"language": []}, "")])
def test_korean_is_proposed_for_units_in_hangul(said, language):
    lead = drop("번호,맥락,질문\n1,비가 쏟아진다.,무슨 뜻인가?".encode("cp949"))
    lead.press("Load the file", **said)
    assert (Study.objects.get().language, stored("units", "id")) == (language, [("1",)])


def test_a_file_that_could_be_two_tables_is_asked_about():
    lead = drop("question,answer\nWhy?,Because it rains.")
    assert lead.all("[name=answer]") == ["Units", "Answers"]
    lead.press("Units").press("Load the file")
    assert stored("units", "reference") == [("Because it rains.",)]


@pytest.mark.parametrize(
    "content",
    [
        "질문,모델,답변,평가자,점수\nWhy?,a,So.,김,5\nWhy?,a,So.,이,2\nWhy?,b,No.,김,1",
        workbook(
            답변=[["질문", "모델", "답변"], ["Why?", "a", "So."], ["Why?", "b", "No."]],
            평점=[
                ["질문", "모델", "평가자", "점수"],
                *(["Why?", *row] for row in [("a", "김", 5), ("a", "이", 2), ("b", "김", 1)]),
            ],
        ),
    ],
    ids=["beside", "sheets"],
)
def test_ratings_in_the_same_file_are_previewed_next(content):
    lead = drop(content, "f.csv" if isinstance(content, str) else "f.xlsx")
    assert "also holds “Ratings”" in lead.text
    lead.press("Load the file")
    assert (len(stored("answers", "text")), Rating.objects.count()) == (2, 0)
    lead.press("Load the file")
    assert stored("ratings", "system", "value") == [("a", 2), ("a", 5), ("b", 1)]
    assert not Upload.objects.exists()


def test_no_study_is_left_by_a_file_that_does_not_load():
    lead = drop("unit,system,assessor,value\n1,a,kim,3")
    assert "holds “Ratings”, which need a study’s units first" in lead.text
    assert "file is empty" in lead.press("Show", file=upload("a.csv", "")).text
    lead.get("/").press("Show", file=upload("s.toml", "[criteria.tact]\nmin = 5\nmax = 1"))
    assert lead.all(".notice.warning")
    lead.get("/").press("Show", file=upload("a.csv", WIDE))
    assert "has expired" in Browser(make_user("jun")).get(lead.path).text
    assert "has changed since" in lead.press("Load the file", outcome="other").text
    assert not Study.objects.exists()
    assert len(lead.press("Load the file").all("#names")) == 1


def test_a_study_file_starts_a_study():
    assert drop('title = "Tact"\n[criteria.tact]', "study.toml").path == "/studies/tact/"
    assert [criterion.name for criterion in Study.objects.get().criteria.all()] == ["tact"]


@pytest.mark.parametrize("admin", [True, False])
def test_only_an_admin_starts_a_study_from_a_fixture(admin):
    unit = {"study": ["irony"], "key": "1", "question": "Why?"}
    rows = [("evaluation.study", {"slug": "irony"}), ("evaluation.unit", unit)]
    fixture = json.dumps([{"model": model, "fields": fields} for model, fields in rows])
    lead = drop(fixture, "units.json", admin=admin)
    if admin:
        lead.get("/").press("Show", file=upload("u.json", fixture.replace("Why", "How")))
        assert "starts no new study" in lead.text
        assert stored("units", "question") == [("Why?",)]
    else:
        assert ("only an admin" in lead.text, Study.objects.count()) == (True, 0)


def test_every_template_is_told_from_the_others(lead):
    make_study()
    load_ratings("unit,system,assessor,value\n1,a,kim,3")
    for table in LOADERS:
        template = lead.get(f"/studies/s/templates/{table}.csv").content
        lead.get("/studies/s/upload/").press("Show", file=upload("t.csv", template))
        if "judge" in template.decode().partition("\n")[0] and table != "judge_versions":
            lead.press("They are models")
        assert Upload.objects.latest("id").table == table


def test_the_preview_can_read_the_file_as_another_table(lead):
    load("units", "id,question\n1,q")
    lead.get("/studies/s/upload/").press("Show", file=upload("p.csv", "name,age\nkim,20s"))
    assert lead.all("h2.first") == ["Assessors: p.csv"]
    assert lead.press("Load", table="units").all("h2.first") == ["Units: p.csv"]
    assert not Study.objects.get().assessors.exists()
