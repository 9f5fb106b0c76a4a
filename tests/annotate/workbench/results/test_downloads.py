"""Reports, tables and plots leave by page, API and command alike."""

import io
import re

import openpyxl
import pytest

from annotate.exports.reports import export_report, read_report
from annotate.exports.table_files import export_file
from annotate.exports.tables import TABLES, table_names
from annotate.sample import sample_study
from evaluation.models import Study
from evaluation.reports.export import RESULTS, result_names
from evaluation.reports.publishing.pseudonyms import assessor_pseudonyms
from tests.support.latex import compiled, in_article
from tests.support.studies import export, load, make_study
from tests.support.workbench import Browser, api_client, make_user

pytestmark = pytest.mark.django_db

SYSTEMS = ["[1] 50%", r"*\input{x}_"]


@pytest.fixture
def study():
    made = make_study('title = "=1 & #2"\nassessors_per_unit = 2', units=4, systems=SYSTEMS)
    load("units", ({"id": u, "question": f"question {u}", "a&b": "xy"[u % 2]} for u in range(1, 5)))
    load(
        "ratings",
        (
            {"unit": u, "system": system, "assessor": assessor, "value": 1 + n * 2 + u % 3}
            for u in range(1, 5)
            for n, system in enumerate(SYSTEMS)
            for assessor in ("kim", "lee")
        ),
    )
    return made


def text(study, table, format, **options):
    return b"".join(export_file(study, table, format, by="t", **options)).decode()


def test_only_the_best_is_bold(study):
    assert re.findall(r"\\textbf\{(.*?)\}", text(study, "scores", "tex")) == ["75.00"]
    assert "| \\*\\\\input\\{x\\}\\_ | 1–2 | **75.00** [42.52, " in text(study, "scores", "md")
    assert "textbf" not in text(study, "comparisons", "tex")


def test_every_table_and_the_whole_report_compile(study, tmp_path):
    names = [name for name in TABLES if name not in ("rated_answers", "preference_pairs")]
    tables = "".join(text(study, table, "tex") + "\\clearpage" for table in names)
    assert "75.00" in compiled(in_article(tables), tmp_path)
    shown = compiled(export_report(study, "tex", by="t").data.decode(), tmp_path)
    assert all(words in shown for words in ("=1 & #2", *SYSTEMS, "We evaluated 2 systems"))


def test_the_workbook_holds_every_result_in_full():
    study = sample_study()
    book = openpyxl.load_workbook(io.BytesIO(export_report(study, "xlsx", by="t").data))
    filled = [name for name in result_names(study) if name in table_names(study)]
    assert book.sheetnames == ["about", "main_table", *filled]
    about = [row[0] for row in book["about"].values]
    methods = " ".join(about[about.index("Methods") + 1 :])
    assert (about[0], methods) == (study.title, read_report(study, "").methods)
    for name, pseudonym in assessor_pseudonyms(study).items():
        study.assessors.filter(name=name).update(name=pseudonym)
    for table in filled:
        wanted = [[None if v == "" else v for v in r.values()] for r in export(table, "sample")]
        assert list(map(list, book[table].values))[1:] == wanted


def test_page_and_api_give_the_same_files_and_log_each(study):
    user = make_user("mina", "s")
    browser, api = Browser(user), api_client(user)
    paths = ["tables/scores.tex", "tables/scores.md", "report.tex", "report.md"]
    for path in [*paths, "plots/quality-boxes.svg"]:
        page = browser.get(f"/studies/s/{path}", by="a&b").content
        assert page == api.get(f"/api/v1/studies/s/{path}", {"by": "a&b"}).getvalue()
        assert (page != browser.get(f"/studies/s/{path}").content) == (path in paths)
        logged = study.activities.filter(subject=path.rpartition("/")[2], by="mina")
        assert logged.count() == 3
    listed = api.get("/api/v1/studies/s/plots/").json()["results"]
    assert [plot["name"] for plot in listed] == ["quality-boxes", "quality-intervals"]


def test_what_cannot_be_given_is_refused_and_not_logged(study):
    user = make_user("mina", "s")
    browser, api = Browser(user), api_client(user)
    for path, cause in {
        "report.xlsx?by=no": "No unit has the tag",
        "plots/quality-boxes.png?by=no": "No unit has the tag",
        "tables/ratings.md?by=a%26b": "Only results can be split",
        "report.zip?by=a%26b": "Only results can be split",
    }.items():
        assert cause in api.get(f"/api/v1/studies/s/{path}").json()["error"]["message"]
        refusal = browser.client.get(f"/studies/s/{path}")
        assert cause in str(list(refusal.wsgi_request._messages)[-1])
    for path in ("report.pdf", "plots/none.svg", "plots/quality-boxes.gif"):
        assert browser.get(f"/studies/s/{path}").status == 404
    assert not study.activities.filter(action="export")


def test_the_downloads_keep_the_split_for_results_alone(study):
    lead = Browser(make_user("ana", "s")).get("/studies/s/results/", by="a&b").follow("Downloads")
    links = [a["href"].split("/")[-1] for a in lead.page.select(".take-away a")]
    split = {link.partition(".")[0] for link in links if link.endswith("?by=a%26b")}
    assert {"report", "scores"} <= split <= {"report", "main_table", *RESULTS}
    assert {"report.zip", "pseudonyms.csv", "ratings.csv"} <= set(links)


def test_the_commands(nunchi, study, tmp_path):
    assert nunchi("export", "s", "scores", "--format", "latex").stdout == text(
        study, "scores", "tex"
    )
    nunchi("export", "s", "scores", "--by", "a&b", "--output", tmp_path / "t.md")
    assert (tmp_path / "t.md").read_text("utf-8") == text(study, "scores", "md", split="a&b")
    nunchi(
        "report",
        "s",
        "--output",
        tmp_path / "b.zip",
        "--plots",
        tmp_path / "p",
        "--plot-format",
        "pdf",
    )
    assert {p.name for p in (tmp_path / "p").iterdir()} == {
        "quality-boxes.pdf",
        "quality-intervals.pdf",
    }
    nunchi("export", "s", "bundle", "--output", tmp_path / "c.zip")
    assert (tmp_path / "b.zip").read_bytes() == (tmp_path / "c.zip").read_bytes()
    assert "Ratings: 16 added" in nunchi("load", "copy", "bundle", tmp_path / "b.zip").stderr
    assert Study.objects.get(slug="copy").title == study.title
    assert "endings" in nunchi("report", "s", "--output", tmp_path / "r.pdf", status=1).stderr
