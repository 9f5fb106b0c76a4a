"""The looks come, and come once, whatever happens in the team and whatever is judged."""

from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from scipy import stats

from evaluation.assessing.team import exclude, reassign_units
from evaluation.models import Assessor, Look, LookFinding, Pair, Rating, Study, Task, Unit
from evaluation.studies.retiring import retire
from tests.support.checklists import RUBRIC, add_items
from tests.support.crowd import Joiner
from tests.support.desk import Visitor, link_for
from tests.support.spans import spans_criterion
from tests.support.stopping import (
    FIRST_LOOK,
    ONE_EACH,
    c_is_worst,
    findings,
    near_first_look,
    planned_units,
    rate,
)
from tests.support.studies import add_answers, design, load, load_ratings, make_study

pytestmark = pytest.mark.django_db
VOTES = "assessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 1\n"


def unit_of(visitor):
    return visitor.texts[0].split()[1]


def systems_of(visitor):
    return "".join(sorted(text[-1] for text in visitor.texts))


def let_claims_lapse(name):
    claims = Task.objects.filter(assessor__name=name, expires_at__isnull=False)
    claims.update(expires_at=timezone.now() - timedelta(minutes=1))


def answer(units, systems, text="answer {unit} {system}", **cells):
    rows = ({"unit": u, "question": f"question {u}", "system": s} for u in units for s in systems)
    load("answers", [row | {"text": text.format(**row)} | cells for row in rows])


@pytest.mark.parametrize("how", ["lapsed", "reassigned"])
def test_a_leavers_early_unit_goes_to_another_before_later_ones(how):
    order = near_first_look()
    leaver, kim = Visitor("leaver"), Visitor("kim")
    leaver.save({leaver.fields[0]: c_is_worst(leaver.texts[0])})
    if how == "lapsed":
        let_claims_lapse("leaver")
    else:
        reassign_units(Assessor.objects.get(name="leaver"))
    assert (unit_of(kim.finish_unit(c_is_worst)), findings()) == (order[20], [])
    assert (systems_of(kim.finish_unit(c_is_worst)), findings()) == ("ab", FIRST_LOOK)


def test_a_reopened_unit_lapses_if_a_look_waits_for_it():
    order = near_first_look(left=2)
    Visitor("leaver").finish_unit(c_is_worst)
    answer([order[19]], "a", "another {unit} {system}", trial=2)
    assert findings() == []
    let_claims_lapse("leaver")
    kim = Visitor("kim").finish_unit(c_is_worst).finish_unit(c_is_worst)
    assert (systems_of(kim), findings()) == ("ab", FIRST_LOOK)


def test_leavers_who_hold_more_seats_than_there_now_are_hold_up_no_look():
    order = near_first_look("assessors_per_unit = 2")
    rate(order[:20], by="park")
    for name in ("one", "two"):
        assert unit_of(Visitor(name)) == order[20]
    design(ONE_EACH)
    let_claims_lapse("one")
    let_claims_lapse("two")
    Visitor("kim").finish_unit(c_is_worst)
    assert findings() == FIRST_LOOK


def test_a_unit_that_all_have_skipped_or_cannot_judge_is_left_out():
    near_first_look(left=2)
    link_for("park")
    kim = Visitor("kim").submit({"skip": ""}).finish_unit(lambda _text: "cannot_judge")
    assert findings() == []
    reassign_units(Assessor.objects.get(name="park"))
    assert findings() == FIRST_LOOK
    assert {finding.shared_units for finding in LookFinding.objects.all()} == {19}
    assert systems_of(kim.finish_unit()) == "ab"


def test_a_page_from_before_the_look_keeps_every_rating():
    order = near_first_look()
    kim, begun, idle = Visitor("kim"), Visitor("begun"), Visitor("idle")
    first = next(n for n, text in enumerate(begun.texts) if text.endswith("c"))
    begun.save({begun.fields[first]: 3})
    kim.finish_unit(c_is_worst)
    assert findings() == FIRST_LOOK
    for visitor in (begun, idle):
        assert not any(visitor.save(dict.fromkeys(visitor.fields, 3)))
    assert Rating.objects.filter(answer__unit__key__in=order[21:23], value=3).count() == 6
    assert Task.objects.filter(job__unit__key__in=order[21:23], finished=True).count() == 2


def test_a_page_from_before_the_answer_keeps_every_rating():
    make_study(f"{ONE_EACH}[stopping]", units=34, systems="ac")
    rate(planned_units()[:20], "ac")
    kim, idle = Visitor("kim"), Visitor("idle")
    assert not kim.finish_unit(c_is_worst).items
    assert not idle.finish_unit().items
    assert Rating.objects.filter(assessor__name="idle").count() == 2


def test_a_look_stands_after_an_exclusion_and_the_next_waits_for_those_units():
    order = near_first_look(left=0)
    assert findings() == FIRST_LOOK
    exclude(Assessor.objects.get(), reason="Careless")
    rate(order[21:28], "ab", by="park")
    retire(Study.objects.get(), Unit.objects.get(key=order[1]), by="mina")
    kim = Visitor("kim")
    assert (unit_of(kim), systems_of(kim), findings()) == (order[0], "ab", FIRST_LOOK)
    rate(order[2:21], "ab", by="park")
    kim.finish_unit(c_is_worst)
    assert findings() == [*FIRST_LOOK, (27, "a", "b", "open")]
    second = Look.objects.get(number=2)
    assert second.retired == [order[1]]
    assert {assessor.name for assessor in second.assessors.all()} == {"kim", "park"}


def test_systems_that_were_rated_in_other_sittings_get_no_verdict():
    make_study(ONE_EACH, units=20, systems="a")
    kim = Visitor("kim").finish_all(c_is_worst)
    add_answers(20, "c")
    design("[stopping]")
    kim.resume().finish_all(c_is_worst)
    assert findings() == [(20, "a", "c", "undecided")]
    assert LookFinding.objects.get().low > 50


def test_no_look_is_taken_of_a_design_that_deals_nothing():
    near_first_look()
    Study.objects.update(assessors_per_unit=0)
    Study.objects.after_outside_change()
    assert findings() == []


def test_practice_and_checks_are_dealt_whole_and_count_in_no_look():
    near_first_look()
    for role in ("practice", "check"):
        load("units", [{"id": role, "question": f"question {role}", "role": role}])
        answer([role], "c", expected="1")
    kim, seen = Visitor("kim"), []
    assert kim.texts == ["answer practice c"]
    kim.save({kim.fields[0]: 1})
    kim.resume()
    while kim.items:
        seen += kim.texts
        kim.finish_unit(c_is_worst)
    assert findings() == [*FIRST_LOOK, (28, "a", "b", "open"), (34, "a", "b", "undecided")]
    assert sum(text.endswith("c") for text in seen) == 2
    assert "answer check c" in seen


def test_the_figures_are_scipys_over_conversations_trials_and_one_setup():
    design("assessors_per_unit = 2\n[setups.plain]\n[setups.other]\n[stopping]")
    turns = [f"{n}{turn}" for n in range(20) for turn in "xy"]
    follows = {key: {"follows": key[:-1] + "x"} if key.endswith("y") else {} for key in turns}
    load("units", [{"id": key, "question": f"question {key}"} | follows[key] for key in turns])
    values = np.random.default_rng(1).integers(1, 5, (2, 40, 2, 2, 2))
    values[0, :, 0] += 1
    answers, ratings = [], []
    for (setup, unit, system, trial, who), value in np.ndenumerate(values):
        slot = {"unit": turns[unit], "system": "ab"[system], "trial": trial + 1}
        slot["setup"] = ("plain", "other")[setup]
        answers += [] if who else [slot | {"text": f"answer {len(answers)}"}]
        ratings.append(slot | {"assessor": f"p{who}", "value": int(value)})
    load("answers", answers)
    load_ratings(ratings)
    assert findings() == [(20, "a", "b", "a")]
    a, b = 25 * values[0].mean(axis=(2, 3)).reshape(20, 2, 2).mean(axis=1).T
    found, limits = LookFinding.objects.get(), stats.ttest_rel(a, b).confidence_interval(0.97)
    assert (found.difference, found.low, found.high) == pytest.approx(((a - b).mean(), *limits))


def test_the_guarded_limits_are_scipys_beta_quantiles():
    make_study(f'{ONE_EACH}[stopping]\nbaseline = "b"\nmargin = 25', units=20)
    rate(range(1, 21), "ab")
    assert findings() == [(20, "a", "b", "no_worse")]
    steps = [c_is_worst(f"answer {u} a") - c_is_worst(f"answer {u} b") for u in range(1, 21)]
    limits = []
    for end, tail in ((0, 0.015), (1, 0.985)):
        shares = np.append(np.array(steps) / 8 + 0.5, end)
        mean = shares.mean()
        weight = mean * (1 - mean) * (len(shares) + 1) / shares.var() - 1
        limits.append(200 * stats.beta.ppf(tail, mean * weight, (1 - mean) * weight) - 100)
    found = LookFinding.objects.get()
    assert [found.low, found.high] == pytest.approx(limits)


TYPES = {
    "yes/no": ('[criteria.x]\ntype = "yes_no"', "yes", "no", "a", 100),
    "lower is better": ('[criteria.x]\nbetter = "lower"', 5, 2, "b", 75),
    "rubric": (RUBRIC, "yes", "no", "a", 100),
}


@pytest.mark.parametrize(
    ("toml", "for_a", "for_b", "verdict", "difference"), TYPES.values(), ids=TYPES
)
def test_each_type_of_criterion_is_read_its_way(toml, for_a, for_b, verdict, difference):
    make_study(f"{ONE_EACH}{toml}\n[stopping]", units=20)
    cells = {"assessor": "lee"}
    if toml == RUBRIC:
        add_items(["Is polite"])
        cells |= {"criterion": "checklist", "rubric_item": "1"}
    given = {"a": for_a, "b": for_b}
    rows = ({"unit": u, "system": s, "value": given[s]} for u in range(1, 21) for s in given)
    load("ratings", [row | cells for row in rows])
    assert findings() == [(20, "a", "b", verdict)]
    assert LookFinding.objects.get().difference == difference


def test_a_system_with_more_errors_is_worse_than_its_baseline():
    make_study(f'{ONE_EACH}{spans_criterion()}[stopping]\nbaseline = "b"\nmargin = 1', units=20)
    errors = {"a": {"start": 0, "end": 6, "severity": "major"}, "b": {}}
    rows = (
        {"unit": u, "system": s, "assessor": "lee"} | errors[s] for u in range(1, 21) for s in "ab"
    )
    load("spans", rows)
    assert findings() == [(20, "a", "b", "worse")]
    assert LookFinding.objects.get().difference == 5


def test_identical_answers_are_no_worse_on_the_criterions_own_range():
    design(f'{spans_criterion()}[stopping]\nbaseline = "b"\nmargin = 5')
    answer(range(20), "ab", "Yes")
    assert findings() == [(20, "a", "b", "no_worse")]


def c_loses(left, right):
    return "right" if left.endswith("c") else "left" if right.endswith("c") else "tie"


def test_a_units_few_pairs_go_to_the_systems_that_are_left():
    make_study(f"{VOTES}pairs_per_unit = 2\n[stopping]", units=34, systems="abc")
    kim = Visitor("kim")
    for _ in range(21):
        kim.finish_unit(c_loses)
    assert findings() == FIRST_LOOK
    later = Pair.objects.filter(unit__key__in=planned_units()[21:])
    assert (
        list(later.values_list("answer_a__system__name", "answer_b__system__name"))
        == [("a", "b")] * 13
    )


def test_votes_come_first_and_are_on_every_pair_with_the_baseline():
    plan = '[stopping]\ncriterion = "preference"\nbaseline = "b"\nmargin = 10'
    make_study(f"[pairwise]\npairs_per_unit = 1\n{plan}", units=20, systems="abc")
    kim = Visitor("kim")
    pairs = sorted("".join(sorted(text[-1] for text in texts)) for texts, _fields in kim.items)
    assert pairs == ["ab", "bc"]


def test_a_crowd_fills_the_units_in_their_order_and_stops():
    crowd = '[crowd]\nopen = true\ntask = "compare"\nper_person = 15\n'
    make_study(f"{VOTES}{crowd}[stopping]", units=34, systems="ac")
    counts = [len(Joiner(f"p{n}").answer_all(c_loses)) // 2 for n in range(2)]
    assert (counts, findings()) == ([15, 6], [(21, "a", "c", "a")])
