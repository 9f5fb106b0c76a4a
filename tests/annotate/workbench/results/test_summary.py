"""The Results page: its findings with their cautions, its menus, and the pages behind it."""

from contextlib import nullcontext
from urllib.parse import urlsplit

import pytest

from annotate.exports.tables import read_table
from annotate.sample import sample_study
from annotate.workbench.results import report
from benchmarks.speed import many_systems
from evaluation.models import Study
from evaluation.reports.report import build_report
from evaluation.reports.results import Results
from tests.annotate.workbench.results.test_report import rate, vote
from tests.support.studies import load, make_study, read_csv
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db

RESULTS = "/studies/s/results/"


def test_a_plain_study_opens_with_three_findings_a_table_and_a_plot(lead):
    make_study("assessors_per_unit = 2", units=12)
    rate(dict.fromkeys(("kim", "lee"), lambda u, s: {"a": 4, "b": 1}[s] + u % 2), units=12)
    assert lead.get(RESULTS).all(".findings li") == [
        "Quality a has the highest score, 87.50. It is ahead of every other system, beyond chance.",
        "Is the difference real? Every system can be told apart from every other.",
        "Do the assessors agree? Ordinal α is 1.000: reliable by Krippendorff’s threshold "
        "of 0.800. No interval: resampling the units doesn't change it.",
    ]
    assert [len(lead.all(each)) for each in (".grid", "figure", "details.files")] == [1, 1, 2]
    assert all(lead.page.find(id=old) for old in ("of-quality", "methods", "downloads"))
    address = urlsplit(lead.page.select(".findings a")[2]["href"])
    assert lead.get(address.path).all(f"#{address.fragment} h3") == ["Do the assessors agree?"]
    assert lead.get(RESULTS + "of/gone/").path == RESULTS


def test_each_finding_keeps_what_qualifies_it(lead):
    make_study("[criteria.q]\n[criteria.r]\n[criteria.t]\n[criteria.u]", units=12)
    swayed = {"kim": lambda u, s: 3, "lee": lambda u, s: 3}
    rate(swayed | {"park": lambda u, s: {"a": 5, "b": 1 + u % 2}[s]}, criterion="q")
    rate({"kim": lambda u, s: 1 + u % 5}, units=5, criterion="r")
    rate(swayed, criterion="t")
    vote(*(f"{u},a,b,kim,{'ab'[u % 2]},{'ab'[u % 2 and u > 1]}" for u in range(1, 13)))
    q, r, _t, votes = lead.get(RESULTS).all(".findings li")
    assert "Some conclusions hang on one assessor." in q
    assert "below the 0.667 needed" in q
    assert "There is one assessor" in r
    assert "Incomplete: answers with no rating: a (7), b (7)." in r
    assert "The side may have swayed votes." in votes
    for section in build_report(Study.objects.get()).sections:
        [finding] = lead.all(f"#of-{section.name}")
        assert all(caution in finding for caution in section.cautions)


def test_the_main_tables_menu_gives_it_as_a_paper_has_it(lead):
    make_study(units=2)
    rate({"kim": lambda u, s: {"a": 4, "b": 1}[s] + u % 2}, units=2)
    usual = read_csv(download(lead.get(RESULTS)))
    assert (usual[0]["overall"], "overall_ci_low" in usual[0]) == ("87.5", True)
    lead.get(RESULTS)
    chosen = {box["name"]: box["value"] for box in lead.page.select(".files [type=checkbox]")}
    plain = read_csv(download(lead, **chosen))
    assert (plain[0]["overall"], "overall_ci_low" in plain[0]) == ("4.5", False)


def download(lead, **chosen):
    form = lead.page.select_one(".files form")
    address = form.find("button", string="CSV")["formaction"]
    return lead.get(address, **lead.fields(form), **chosen).content.decode("utf-8-sig")


def test_only_tables_with_rows_are_offered_and_none_by_its_code_name():
    study = sample_study()
    lead = Browser(make_user("mina", "sample")).get("/studies/sample/results/downloads/")
    offered = {a["href"].split("/")[-1].partition(".")[0] for a in lead.page.select(".tables a")}
    assert {"rank_groups", "ratings", "preference_pairs", "activity"} <= offered
    assert not offered & {"alignment", "opinions", "drafts", "looks"}
    assert list(read_table(study, "rank_groups").rows)
    assert "_" not in " ".join(lead.all("main"))


def test_no_page_of_fifty_systems_is_over_300_kb(lead, tmp_path, monkeypatch):
    """The benchmark adds the judges' votes, which take long and make no page larger."""
    for table, path in many_systems.files(tmp_path).items():
        if table != "judge_preferences":
            load(table, path)
    # Every page would compute the same figures again.
    results = Results(Study.objects.get())
    monkeypatch.setattr(report, "_reading", lambda *_arguments: nullcontext(results))
    sizes = many_systems.page_sizes(lambda path: lead.client.get(path, follow=True).text)
    assert {a: size for a, size in sizes.items() if size > many_systems.MOST_KILOBYTES} == {}
    assert {f"{RESULTS}of/quality-judges/", f"{RESULTS}of/preferences/?table=wins-1"} <= {*sizes}

    lead.get(f"{RESULTS}of/quality/")
    assert len(lead.all(".scores tbody tr")) == len(lead.all(".boxes svg[role]")) == 50
    system = many_systems.SYSTEMS[7]
    pairs = lead.follow("See all 1,225 rows").press("Show", system=system).all("tbody th")
    assert (len(set(pairs)), all(system in pair for pair in pairs)) == (49, True)
