import pytest

from tests.support.studies import export
from tests.support.workbench import upload

pytestmark = pytest.mark.django_db


def test_the_preview_shows_late_letters_and_offers_other_encodings(lead):
    rows = [f"Question number {n}" for n in range(200)] + ["Dlaczego mówiący się śmieje?"]
    file = upload("units.csv", "\n".join(["question", *rows]).encode("cp1250"))
    lead.get("/studies/s/upload/").press("Show", table="units", file=file)
    assert "→ Central European (Windows)" in lead.text
    assert lead.all("#excerpts p") == rows[-1:]

    lead.press("Update", encoding="cp1252")
    assert lead.all("#excerpts p") == ["Dlaczego mówi¹cy siê œmieje?"]
    assert "line 202 is not UTF-8" in lead.press("Update", encoding="utf-8").text

    lead.press("Update", encoding="cp1250").press("Load")
    assert export("units")[-1]["question"] == rows[-1]
