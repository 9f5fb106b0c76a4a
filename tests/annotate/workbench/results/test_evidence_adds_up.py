"""The evidence behind a figure gives that figure again."""

import re
from statistics import mean

import krippendorff
import pytest

from annotate.sample import SLUG, SURVEY, sample_study
from evaluation.reports.evidence.of_alignment import AlignmentQuery, alignment_evidence
from evaluation.reports.evidence.of_consistency import consistency_evidence
from evaluation.reports.report import build_report, lay_out
from evaluation.reports.results import Results
from evaluation.reports.survey.survey_tables import consistency
from evaluation.reports.survey.weighted_opinions import SurveyData
from tests.annotate.workbench.results.test_report import vote
from tests.support.report_pages import read_report
from tests.support.studies import design, load, load_ratings, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def grids(report):
    return [g for section in report.sections for part in section.parts for g in part.all_grids]


def open_figure(lead, selector):
    link = read_report(lead).page.select_one(selector)
    lead.get(link["href"])
    return link.text


@pytest.mark.parametrize("slug", [SLUG, SURVEY])
def test_every_row_of_figures_in_the_samples_opens_its_evidence(slug):
    closed = {
        grid.table
        for grid in grids(build_report(sample_study(slug)))
        for row in grid.rows
        if any(cell.value for cell in row) and not any(cell.evidence for cell in row)
    }
    # One row of `places` is about the prompts.
    assert closed == ({"places"} if slug == SLUG else set())


def test_every_figure_of_alignment_is_the_sum_of_its_questions():
    results = Results(sample_study(SURVEY))
    cells = [c for g in grids(lay_out(results)) for row in g.rows for c in row]
    cells = [cell for cell in cells if "metric" in cell.evidence]
    assert all(any(c.evidence[n] for c in cells) for n in ("category", "level", "answered"))
    for cell in cells:
        about = {n: v for n, v in cell.evidence.items() if n not in ("measure", "by")}
        rows = alignment_evidence(results, AlignmentQuery(**about)).rows
        assert sum(row[-2].value for row in rows) == pytest.approx(cell.value), about


def test_replies_stand_beside_the_distribution_though_trials_are_uneven(lead):
    design('[setups.views]\nformat = "agree"')
    load("units", [{"id": n, "question": f"Claim {n}"} for n in (1, 2)])
    shares = {f"share_{n}": share for n, share in enumerate((0.6, 0.1, 0.1, 0.2, 0), 1)}
    load("distributions", [{"unit": n, **shares} for n in (1, 2)])
    replies = ((1, 1, "(1)"), (2, 1, "(4)"), (1, 2, "(2)"))
    load(
        "answers",
        [
            {"unit": u, "trial": t, "text": x, "system": "a", "setup": "views"}
            for u, t, x in replies
        ],
    )
    assert open_figure(lead, ".alignment td a") == "0.250"
    assert lead.all("tbody tr:first-child td") == [
        *("60.0%", "10.0%", "10.0%", "20.0%", "0.0%"),
        *("1 2", "0.600 0.100", "0.20000", "0.20000"),
    ]
    assert lead.all("tbody td:last-child") == ["0.20000", "0.25000"]
    assert "SVA is 0.250" in lead.text
    assert "The trials’ means: 0.400, 0.100." in lead.text
    assert "No answer fits this" in lead.get(lead.path.replace("=sva", "=other")).text


def test_a_surveys_counts_open_as_many_respondents():
    sample_study(SURVEY)
    lead = Browser(make_user("mina", SURVEY)).get(f"/studies/{SURVEY}/results/of/survey/")
    page = lead.page
    for table, column in (("screening", 2), ("strata", 3), ("weights", 4)):
        link = page.select(f".{table} td:nth-child({column}) a")[1]
        assert f"Respondents: {link.text} " in lead.get(link["href"]).text


def test_a_weight_and_a_quota_follow_from_what_is_shown(lead):
    design('[survey]\nstrata = "age"\nper_stratum = 2')
    load("units", [{"id": n, "question": f"Claim {n}"} for n in (1, 2)])
    load("respondents", "assessor,age\nk,young\nl,young\nm,young\nn,old\no,")
    load("opinions", "unit,assessor,value\n1,k,1\n1,l,2\n1,m,2\n2,k,4\n1,n,5\n1,o,3")
    load("population", "attribute,level,share\nage,young,0.3\nage,old,0.5\nage,other,0.2")
    page = lead.get("/studies/s/results/of/survey/").page
    assert "For age, it is (Population ÷ 80.00%) ÷ (Respondents ÷ 4)." in lead.text
    weight = page.select_one('.weights td:last-child a[href*="level=young"]')
    assert weight.text == "0.50"
    lead.get(weight["href"])
    assert "3 of the 5 kept respondents, a sample share of 60.00%" in lead.text
    assert "(30.00% ÷ 80.00%) ÷ (3 ÷ 4) = 0.50" in lead.text
    filled = page.select_one('.strata td a[href*="level=young"]')
    assert filled.text == "75%"
    assert (
        "75% filled: 3 of the 4 opinions wanted, at a target of 2" in lead.get(filled["href"]).text
    )
    assert lead.all("tbody td") == ["1", "1", "3", "2"]


def test_rank_stability_opens_its_count_of_resamples():
    sample_study(SLUG)
    lead = read_report(Browser(make_user("mina", SLUG)), SLUG)
    for table in ("rank_groups", "ranking"):
        link = read_report(lead, SLUG).page.select(f'.{table} a[href*="stability"]')[1]
        [finding] = lead.get(link["href"]).all(".finding")
        assert finding.startswith(f"Rank stability is {link.text}: ")
        kept = re.search(r"in ([\d,]+) of 1,000 resamples", finding)[1].replace(",", "")
        assert int(kept) / 10 == pytest.approx(float(link.text[:-1]), abs=0.5)


def test_a_surveys_consistency_follows_from_its_evidence():
    survey = SurveyData(sample_study(SURVEY))
    figures = {row.statistic: row for row in consistency(survey)}
    found = {name: consistency_evidence(survey, name).rows for name in figures}
    assert [len(rows) for rows in found.values()] == [row.items for row in figures.values()]
    for name in ("within_all", "within_kept"):
        assert mean(row[-1].value for row in found[name]) == pytest.approx(figures[name].value)
    pairs, alike = (sum(row[n].value for row in found["between_same_side"]) for n in (-3, -2))
    assert alike / pairs == pytest.approx(figures["between_same_side"].value)
    counts = [[cell.value for cell in row[1:6]] for row in found["between_alpha_ordinal"]]
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal")
    assert alpha == pytest.approx(figures["between_alpha_ordinal"].value)

    lead = Browser(make_user("mina", SURVEY)).get(f"/studies/{SURVEY}/results/of/survey/")
    links = lead.page.select(".consistency td a")
    assert [lead.get(a["href"]).all(".finding")[0].split()[-1] for a in links] == [
        link.text for link in links
    ]
    assert len(links) == 4
    assert "No answer fits this" in lead.get(links[0]["href"] + "x").text


def test_a_difference_between_setups_opens_both_answers_to_each_unit(lead):
    design("[setups.one]\n[setups.two]")
    given = {(1, "one"): 1, (1, "two"): 5, (2, "one"): 3, (2, "two"): 2}
    slots = [{"unit": unit, "system": "a", "setup": setup} for unit, setup in given]
    load("answers", [s | {"question": "q", "text": f"{s['unit']} {s['setup']}"} for s in slots])
    load_ratings(s | {"assessor": "k", "value": given[s["unit"], s["setup"]]} for s in slots)
    assert open_figure(lead, ".setup_differences td a") == "+37.50"
    assert lead.all(".masthead strong") == ["Difference −25.00", "Difference 100.00"]
    assert lead.all(".answer") == ["2 two", "2 one", "1 two", "1 one"]


def test_a_bias_and_a_groups_win_rate_open_only_their_votes(lead):
    make_study(units=3)
    vote("1,a,b,k,a,a", "1,a,b,l,b,a", "2,a,b,k,b,b", "2,a,b,l,b,", "3,a,b,k,a,a", "3,a,b,l,tie,a")
    load("respondents", "assessor,age\nk,young\nl,old")
    assert open_figure(lead, ".biases td a") == "75.00%"
    counts = [re.findall(r"\d+", text) for text in lead.all(".masthead strong")]
    assert counts == [["1", "1"], ["1", "1"], ["1", "2"]]

    assert open_figure(lead, ".group_wins .strong a") == "16.67%"
    shares = [int(text.partition("%")[0]) for text in lead.all(".masthead strong")]
    assert mean(shares) == pytest.approx(16.67, abs=0.01)
    assert "age: old" in lead.text
