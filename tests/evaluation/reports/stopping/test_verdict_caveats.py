"""What goes with a verdict: changes since its looks, answers that are lacking, and its savings."""

from statistics import mean

import pytest

from annotate.exports.reports import read_report
from evaluation.assessing.team import exclude
from evaluation.models import Answer, Assessor, Criterion, Settlement, Study, Unit
from evaluation.reports.stopping.verdict import verdict_of
from evaluation.studies.looks import prepare_results
from tests.support.desk import Visitor
from tests.support.stopping import ONE_EACH, c_is_worst, planned_units, rate
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db

CHANGED = "the same units no longer give what it found for these pairs: a · c."


def verdict():
    prepare_results(study := Study.objects.get())
    return verdict_of(study)


def report():
    return read_report(Study.objects.get(), "")


def answer(units, systems, text="answer {unit} {system}"):
    rows = ({"unit": u, "question": f"question {u}", "system": s} for u in units for s in systems)
    load("answers", [row | {"text": text.format(**row)} for row in rows])


def stopped(toml=""):
    """a beats c at the first look. Returns its 20 units."""
    make_study(ONE_EACH + toml + "\n[stopping]", units=50, systems="ac")
    rate(due := planned_units()[:20], "ac")
    assert (verdict().standings, verdict().caveats) == ({"a": "best", "c": "beaten"}, [])
    return due


def lead_of_a(units):
    return 25 * mean(c_is_worst(f"answer {u} a") - c_is_worst(f"answer {u} c") for u in units)


def reversed_rating(text):
    return 6 - c_is_worst(text)


def settle_c_at_5(_due):
    for own in Answer.objects.filter(system__name="c"):
        Settlement.objects.create(answer=own, criterion=Criterion.objects.get(), value=5)


CHANGES = {
    "corrected": (lambda due: rate(due, "ac", value=reversed_rating), lambda due: -lead_of_a(due)),
    "surplus": (lambda due: rate(due, "ac", by="kim", value=reversed_rating), lambda _due: 0),
    "excluded": (lambda _due: exclude(Assessor.objects.get(), reason="x"), lambda _due: None),
    "settled": (
        settle_c_at_5,
        lambda due: 25 * mean(c_is_worst(f"answer {unit} a") - 5 for unit in due),
    ),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_a_change_after_a_look_goes_wherever_the_verdict_does(kind, lead):
    due, (change, difference) = stopped("use_settled = true"), CHANGES[kind]
    change(due)
    [caveat], found = verdict().caveats, report()
    assert CHANGED in caveat
    assert verdict().sentence.startswith("a is the best")
    [part] = found.sections[0].parts
    assert part.cautions == [caveat]
    assert caveat in found.methods
    [[_pair, now, then, _units]] = part.grids[1].rows
    assert (now.value, then.value) == pytest.approx((difference(due), lead_of_a(due)))
    assert all("no longer bear it out" in row["note"] for row in export("comparisons"))
    for page in ("", "design/question/"):
        assert CHANGED in lead.get(f"/studies/s/{page}").text


def test_a_change_is_told_only_once_it_matters():
    due = stopped()
    rate(due[:1], "c", value=lambda _text: 3)
    Unit.objects.filter(key=due[1]).update(role=Unit.Role.RETIRED)
    assert verdict().caveats == []
    # a is still the better, but by far less than the look's interval allows.
    rate(due, "c", value=lambda _text: 3)
    [now] = verdict().changes
    assert (now.verdict, now.shared_units) == ("a", 19)
    assert now.difference < verdict().rows[0].ci_low


def test_changed_votes_are_told_too():
    def vote(winner):
        pair = {"assessor": "kim", "system_a": "a", "system_b": "c", "winner": winner}
        load("preferences", (pair | {"unit": unit} for unit in range(1, 21)))

    toml = "assessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 1\n[stopping]"
    make_study(toml, units=20, systems="ac")
    vote("a")
    assert verdict().changes == []
    vote("b")
    assert [(row.difference, row.verdict) for row in verdict().changes] == [(-100, "b")]
    assert "no longer bear it out" in export("wins")[0]["note"]


def test_an_excluded_assessors_work_is_spent_and_the_methods_name_nobody():
    stopped()
    exclude(Assessor.objects.get(name="lee"), reason="careless")
    assert (verdict().ratings_used, verdict().ratings_of_everything) == (40, 100)
    found = report()
    assert "lee" not in found.methods
    assert "excluded later had counted in look 1." in found.methods
    assert any("had counted: lee." in remark for remark in found.sections[0].parts[0].remarks)


def test_a_budget_and_a_late_system_are_neither_saved_nor_evaluated(lead):
    make_study(ONE_EACH + "units_to_rate = 20\n[stopping]", units=100, systems="ac")
    rate(planned_units(), "ac")
    verdict()
    answer(range(1, 101), "d")
    assert (verdict().ratings_used, verdict().ratings_of_everything) == (40, 40)
    methods = report().methods
    assert methods.startswith("We evaluated 2 systems (a, c) on 20 units. Further units (80) ")
    assert "Further systems (d)" in methods
    assert "saved" not in methods
    assert "of which the verdict says nothing: d." in lead.get("/studies/s/").text


def test_identical_answers_are_one_rating():
    design(ONE_EACH + "[stopping]")
    answer(range(50), "ab", "same {unit} a")
    answer(range(50), "c")
    kim, clicks = Visitor("kim"), 0
    for _unit in range(20):
        clicks += len(kim.fields)
        kim.finish_unit(c_is_worst)
    assert (clicks, verdict().ratings_used, verdict().ratings_of_everything) == (40, 40, 100)
    assert "identical answers counted once" in report().methods


def test_units_that_lack_an_answer_are_in_the_sentence_and_are_no_saving():
    design(ONE_EACH + '[stopping]\nbaseline = "a"\nmargin = 5')
    answer(range(50), "a")
    answer(range(46), "c")
    rate(planned_units()[:28], "ac")
    assert verdict().sentence == (
        "c is worse than a on quality, by more than the margin of 5. "
        "Units left out because a system has no answer there: c (4 of 50)."
    )
    assert verdict().savings_sentence.endswith(f"That saved {2 * (46 - 28)}.")


@pytest.mark.parametrize(
    ("rated", "caveat"),
    [
        (0, "Never compared, since no unit has a score for it and another: b."),
        (4, "Compared on under half of their look’s units: a · b (4 of 20), b · c (4 of 20)."),
    ],
)
def test_a_system_that_was_hardly_compared_is_a_caveat(rated, caveat):
    make_study(ONE_EACH + "[stopping]", units=20, systems="abc")
    units = planned_units()
    rate(units[:rated], "b")
    cells = {"system": "b", "assessor": "lee", "value": "", "status": "cannot_judge"}
    load("ratings", (cells | {"unit": unit, "criterion": "quality"} for unit in units[rated:]))
    rate(units, "ac")
    assert verdict().caveats == [caveat]
    assert "no verdict on fewer than 10 shared units" in report().methods


def test_the_report_says_that_the_stop_ended_the_comparing():
    stopped("[pairwise]\nassessors_per_pair = 1")
    sentence = "The stop ended the comparing in pairs too, before all its votes were given."
    assert report().sections[0].cautions == [sentence]
    assert sentence in report().methods
    design("[stopping]\nrate_everything = true")
    assert sentence not in report().methods
