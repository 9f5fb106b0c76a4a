"""The Results page, the planner and the exports of a study with conversations."""

import io
import json

import openpyxl
import pytest

from annotate.exports.table_files import export_file
from evaluation.errors import InputError
from evaluation.models import Answer, Study
from evaluation.reports.formatting import figure
from tests.annotate.workbench.design.test_planner import smallest
from tests.evaluation.reports.test_conversations import rate_turns
from tests.support.studies import read_csv


def test_the_results_page_offers_the_turns(lead):
    rate_turns([2] * 3)
    assert lead.get("/studies/s/results/").all("a[href='?by=turn']") == ["Turn by turn"]
    page = lead.get("/studies/s/results/", by="turn")
    assert page.all(".scores thead th")[-2:] == ["Turn 1", "Turn 2"]
    table = b"".join(export_file(Study.objects.get(), "agreement", "md", by="t"))
    assert b"count conversations, not turns" in table
    page.follow("Quality")
    assert "a system’s turns in it are averaged first" in page.all(".method p")[0]


def test_the_planner_counts_conversations_and_all_their_ratings(lead):
    means = rate_turns([1, 2, 3] * 8).pivot_table("score", "conversation", "system")
    page = lead.get("/studies/s/planner/")
    assert page.all("[aria-labelledby=detects] thead th")[0] == "Conversations"
    detectable = smallest((means["a"] - means["b"]).var(), 24)
    assert page.all("[aria-labelledby=detects] tbody td")[:2] == ["24", figure(detectable)]
    assert "gives 4 ratings in an average conversation" in page.text


def test_every_format_holds_documents_as_text_or_refuses_them(db):
    rate_turns([1])
    documents = [{"title": "=1|2", "text": "\\input{x} <b>\n눈치"}]
    Answer.objects.update(documents=documents)

    def written(format):
        return b"".join(export_file(Study.objects.get(), "answers", format, by="t"))

    assert json.loads(read_csv(written("csv").decode("utf-8-sig"))[0]["documents"]) == documents
    cell = list(openpyxl.load_workbook(io.BytesIO(written("xlsx"))).active.values)[1][-1]
    assert json.loads(cell) == documents
    assert b"\\input{" not in written("tex")
    assert b"1\\|2" in written("md")
    Answer.objects.update(documents=[{"title": "", "text": "w" * 40_000}])
    with pytest.raises(InputError, match=r"documents.*32,767"):
        written("xlsx")
