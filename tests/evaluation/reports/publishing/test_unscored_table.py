"""The main table of a study that has no scores, and a survey's weightings in Korean."""

import pytest

from annotate.exports.table_files import export_file
from evaluation.errors import InputError
from evaluation.models import Study
from tests.support.studies import design, export, load, make_study, read_csv
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def text(format, **options):
    pieces = export_file(Study.objects.get(), "main_table", format, by="t", **options)
    return b"".join(pieces).decode("utf-8-sig")


def make_survey():
    design('[setups.agree]\nformat = "agree"')
    load("units", [{"id": u, "question": f"It is {u}."} for u in (1, 2)])
    load("opinions", [{"unit": u, "assessor": who, "value": u} for u in (1, 2) for who in "kl"])
    load("respondents", [{"assessor": "k", "age": "20s"}, {"assessor": "l", "age": "30s"}])
    load("population", [{"attribute": "age", "level": a, "share": 0.5} for a in ("20s", "30s")])
    load("answers", [{"unit": u, "system": "a", "text": "(2)"} for u in (1, 2)])


def test_a_survey_gives_its_alignment():
    make_survey()
    rows = {row["system"]: row["sva_full"] for row in read_csv(text("csv"))}
    assert rows == {"a": "0.5", "(best)": "1.0", "(all neutral)": "0.0"}
    markdown = text("md", setup="agree")
    assert (markdown.count("| System |"), "0.500" in markdown) == (1, True)


def test_votes_alone_give_the_ranking():
    make_study(units=12)
    pair = {"system_a": "a", "system_b": "b", "assessor": "k"}
    load("preferences", [pair | {"unit": u, "winner": "ab"[u > 9]} for u in range(1, 13)])
    first, _second = read_csv(text("csv"))
    assert (first["system"], first["wins"], first["losses"]) == ("a", "9", "3")
    assert float(first["strength"]) == round(export("ranking")[0]["strength"], 2)
    assert f"[{float(first['ci_low']):.2f}, " in text("md").replace("−", "-")
    assert "ci_low" not in text("csv", intervals=False)
    assert f"{float(first['ci_high']):.2f}]" not in text("md", intervals=False)


@pytest.mark.parametrize("format", ["csv", "xlsx", "tex"])
def test_a_study_without_results_is_refused(format):
    make_study()
    with pytest.raises(InputError, match="no main table yet"):
        text(format)


@pytest.mark.parametrize(
    "page", ["survey/", "results/questions/", "results/evidence/?respondents=kept&weighting=full"]
)
def test_the_weighting_is_named_in_korean(page, settings):
    make_survey()
    lead = Browser(make_user("mina", "s"))
    lead.client.cookies[settings.LANGUAGE_COOKIE_NAME] = "ko"
    assert "full" not in lead.get(f"/studies/s/{page}").text
    assert "가중" in lead.text
