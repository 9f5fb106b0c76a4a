"""Going on to rate everything, where a beaten system is then rated in a later sitting."""

import pytest

from annotate.exports.reports import read_report
from evaluation.models import Stopping, Study
from evaluation.reports.stopping.going_on import pairs_rated_apart
from tests.support.desk import Visitor
from tests.support.stopping import ONE_EACH, c_is_worst, findings, planned_units, rate
from tests.support.studies import design, export, load_ratings, make_study

PAGE = "/studies/s/design/question/"

pytestmark = pytest.mark.django_db


def stop(toml=ONE_EACH):
    """c is beaten on 20 units, and a and b are rated on all 50."""
    make_study(toml + "[stopping]", units=50, systems="abc")
    units = planned_units()
    rate(units[:20])
    findings()
    rate(units[20:], "ab")
    assert findings()[-1] == (50, "a", "b", "undecided")
    return units[20:]


def go_on(units, value):
    design("[stopping]\nrate_everything = true")
    cells = {"system": "c", "assessor": "lee", "sitting": 2, "value": value}
    load_ratings(cells | {"unit": unit} for unit in units)
    return read_report(Study.objects.get(), "")


def ranks():
    return {r["system"]: (r["rank_best"], r["rank_worst"]) for r in export("rank_groups")}


def test_the_looks_verdict_stands_in_for_a_withheld_test():
    report = go_on(stop(), 1)
    assert ranks() == {"a": (1, 2), "b": (1, 2), "c": (3, 3)}
    looks = {row["system_a"]: row for row in export("looks") if row["system_b"] == "c"}
    ordinary, *by_looks = export("comparisons")
    assert ordinary["p"] == ordinary["p_holm"] > 0.05
    for row in by_looks:
        look = looks[row["system_a"]]
        assert (row["ci_low"], row["units"], row["p"]) == (look["ci_low"], 20, None)
    scores, differences, _agreement = report.sections[1].parts
    assert differences.finding.startswith("2 of the 3 pairs of systems can be told apart.")
    assert not differences.cautions
    assert "withheld" not in (scores.finding + report.methods).lower()
    assert "we report that look’s interval and verdict" in report.methods


def test_a_lenient_later_sitting_does_not_put_a_beaten_system_first():
    make_study(
        ONE_EACH + '[criteria.quality]\nbetter = "lower"\n[stopping]', units=50, systems="abc"
    )
    units = planned_units()
    rate(units[:20], value=lambda text: 5 if text.endswith("c") else 4)
    findings()
    rate(units[20:], "ab", value=lambda _text: 4)
    findings()
    scores = go_on(units[20:], 1).sections[1].parts[0]
    assert [row["score"] for row in export("scores")] == [75, 75, 40]
    assert ranks()["c"] == (3, 3)
    assert "contradict the looks’ verdicts" in scores.finding
    assert not any(cell.best for row in scores.grids[0].rows for cell in row)


def test_the_page_foretells_the_pairs_and_starts_a_round_that_compares_them(lead):
    rest = stop()
    assert "Going on can’t compare these pairs: a · c, b · c." in lead.get(PAGE).text
    # Of the first 40, no more than half are apart.
    assert pairs_rated_apart(Study.objects.get(), planned_units()[:40]) == []
    go_on(rest, 1)
    assert "Going on can’t compare these pairs: a · c, b · c." in lead.get(PAGE).text
    assert "This is the new round" in lead.press("Rate them all in a new round").text
    new = Study.objects.get(slug="s-2")
    assert Stopping.of(new) is None
    assert sorted(text[-1] for text in Visitor("kim", slug="s-2").texts) == ["a", "b", "c"]


def test_no_round_is_offered_where_going_on_compares_all(lead):
    make_study(ONE_EACH + "[stopping]", units=50, systems="ac")
    rate(planned_units()[:20], "ac", value=c_is_worst)
    assert "a is the best" in lead.get(PAGE).text
    assert "can’t compare" not in lead.text
    assert "new round" not in lead.text
