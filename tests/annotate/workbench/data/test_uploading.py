import io

import openpyxl
import pytest
from django.utils import translation

from evaluation.loading.loaders import LOADERS
from evaluation.models import Unit, Upload
from evaluation.tables.limits import FILE_BYTES
from tests.support.studies import export, load, load_ratings, make_study, read_csv
from tests.support.workbench import upload

pytestmark = pytest.mark.django_db


def preview(lead, content, name="file.csv", table="units"):
    return lead.get("/studies/s/upload/").press("Show", table=table, file=upload(name, content))


def test_the_preview_counts_and_stores_nothing_until_the_load(lead):
    load("units", "id,question\n1,same\n2,old")
    before = export("units")
    preview(lead, "id\tquestion\n1\tsame\n2\t새 질문\n3\t또 질문".encode("utf-16"))
    assert lead.all("tbody td") == ["1", "1", "1"]
    assert "Encoding: UTF-16 · Separator: tab" in lead.text
    assert export("units") == before

    address = lead.path
    assert "1 added, 1 changed, 1 unchanged" in lead.press("Load").text
    assert [row["question"] for row in export("units")] == ["same", "새 질문", "또 질문"]
    assert ("loaded already" in lead.get(address).text, Upload.objects.count()) == (True, 0)


def test_columns_can_be_matched_anew_and_only_what_was_previewed_is_loaded(lead):
    preview(lead, '"what\nwe ask",context,secret\nq,c,s')
    assert "no column for question" in lead.text
    lead.press("Update", column=["question", "", ""])
    lead.press("Load", column=["question", "other", "ignore"])
    assert not Unit.objects.exists()
    lead.press("Load")
    unit = Unit.objects.get()
    assert (unit.question, unit.context, list(unit.tags.values())) == ("q", "", ["c"])


def test_every_problem_is_listed_by_row(lead):
    preview(lead, "id,question\n" + "".join(f"1,q{n}\n" for n in range(602)))
    assert lead.all(".problems p")[0] == 'Row 3 · id "1" is also the id of row 2'
    assert "has 601 problems" in lead.text
    assert "Load the file" not in lead.text
    assert len(read_csv(lead.press("Download the list").content.decode("utf-8-sig"))) == 601


def test_a_sheet_an_encoding_and_a_key_base_can_be_chosen(lead):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name in ("May", "June"):
        sheet = book.create_sheet(name)
        sheet.append(["question", "options", "correct"])
        sheet.append([name, "a|b|c", 1])
    book.save(file)
    preview(lead, file.getvalue(), "book.xlsx").press("Update", sheet="June")
    lead.press("Update", key_base="0").press("Load")
    preview(lead, "question\nどういう意味ですか".encode("cp932")).press("Update", encoding="cp932")
    lead.press("Load")
    rows = [(row["question"], row["correct"]) for row in export("units")]
    assert rows == [("June", 2), ("どういう意味ですか", None)]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_each_table_has_a_template_whose_headers_are_all_known(lead, format):
    make_study()
    load_ratings("unit,system,assessor,value\n1,a,kim,3")
    for table in LOADERS:
        path = f"/studies/s/templates/{table}.{format}"
        assert path.encode() in lead.get(f"/studies/s/upload/?table={table}").content
        preview(lead, lead.get(path).content, f"t.{format}", table)
        assert "can be loaded" in lead.text, table
        assert "Not matched" not in lead.text


def test_a_body_over_the_limit_is_refused_unread(lead):
    for path in ("/studies/s/upload/", "/api/v1/studies/s/tables/units/"):
        response = lead.client.post(path, CONTENT_LENGTH=str(FILE_BYTES * 2))
        assert (response.status_code, b"larger than 1 GB" in response.content) == (413, True)


def test_problems_are_in_the_leads_language(lead, request):
    request.addfinalizer(translation.deactivate)
    lead.client.cookies["django_language"] = "ko"
    lead.get("/studies/s/upload/")
    lead.press("미리 보기", file=upload("a.csv", "id,question\n1,q\n1,r"))
    assert lead.all(".problems strong") == ["3행 · id"]


def test_a_load_that_would_differ_from_its_preview_is_previewed_again(lead):
    preview(lead, "id,question\n1,Mine")
    load("units", "id,question\n1,Theirs")
    assert "has changed since the preview" in lead.press("Load").text
    assert (lead.all(".change"), Unit.objects.get().question) == (
        ["Row 2 Question Theirs → Mine"],
        "Theirs",
    )
    lead.press("Load")
    assert Unit.objects.get().question == "Mine"


def test_a_file_of_one_systems_answers_is_given_its_name(lead):
    load("units", "id,question\n1,q")
    preview(lead, "번호,답변\n1,네", table="answers")
    assert (lead.all(".load-question label"), lead.all(".problems")) == (["The system’s name"], [])
    assert len(lead.all("[name=whose]")) == 1
    lead.press("Use this name", whose="누리봇").press("Load")
    assert [(row["system"], row["text"]) for row in export("answers")] == [("누리봇", "네")]
