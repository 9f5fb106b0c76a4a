"""Where no look can come, the overview, the check, the API and `progress` say why."""

import numpy as np
import pytest

from annotate.accounts.invitations import revoke
from annotate.readiness import check_readiness
from annotate.workbench.next_steps import next_steps
from evaluation.assessing.scope import answer_gaps
from evaluation.models import Assessor, LookFinding, Rating, Stopping, Study, Unit
from evaluation.stats.stopping import StoppingRule, decide
from evaluation.studies.progress import progress_table
from evaluation.studies.removing import remove
from evaluation.studies.retiring import retire
from evaluation.studies.rounds.starting import start_round
from tests.support.crowd import Joiner
from tests.support.desk import Visitor, link_for
from tests.support.stopping import ONE_EACH, c_is_worst, findings, near_first_look, rate
from tests.support.studies import add_answers, design, load, make_study
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db

PLAN = ONE_EACH + '[stopping]\nbaseline = "a"\nmargin = 30'
PAIRS = ONE_EACH + "[pairwise]\nassessors_per_pair = 1\n"


@pytest.fixture
def verdict():
    api = api_client(make_user("mina", admin=True))
    return lambda slug="s": api.get(f"/api/v1/studies/{slug}/verdict/").json()


def rows():
    return list(progress_table(Study.objects.get()).rows)


def put(units, text, system="b", slug="s"):
    rows = [{"unit": unit, "system": system, "text": text.format(unit)} for unit in units]
    return load("answers", rows, slug)


def test_the_first_part_of_a_rounds_answers_decides_nothing(verdict):
    week = start_round(make_study(PLAN, units=40), "two", keep=["a"], by="mina")
    put(range(1, 36), "answer {} a", slug="two")
    found = verdict("two")
    assert (found["state"], found["pairs"], found["progress"]["state"]) == (
        "stalled",
        [],
        "stalled",
    )
    assert found["reason"] == (
        'The first look waits, because "b" has no answer on 5 of 40 units ("36", "37", "38", '
        '"39", "40"), which is more than a tenth. Add the answers, with an empty text where it '
        "failed, retire those units, or remove the system."
    )
    week.refresh_from_db()
    assert next_steps(week).held_up_look.text == found["reason"]
    assert found["reason"] in [concern.message for concern in check_readiness(week).concerns]
    put([36], "answer {} a", slug="two")
    assert verdict("two")["systems"]["b"] == "no_worse"


def test_the_baseline_too_must_have_its_answers_unless_the_units_are_retired(verdict):
    study = make_study(PLAN, units=25, systems="b")
    put(range(1, 22), "answer {} b", "a")
    assert '"a" has no answer on 4 of 25 units' in verdict()["reason"]
    assert "remove the system" not in verdict()["reason"]
    for key in ("22", "23"):
        retire(study, Unit.objects.get(key=key), by="mina")
    assert verdict()["systems"]["b"] == "no_worse"


def test_a_system_with_few_answers_stalls_the_study():
    study = make_study(ONE_EACH + "[stopping]", units=20, systems="ac")
    add_answers(4, "d")
    kim = Visitor("kim")
    assert rows() == [("rate", 20, 0, 20, "not_started")]
    kim.finish_all(c_is_worst)
    assert (findings(), rows()) == ([], [("rate", 20, 20, 0, "stalled")])
    study.refresh_from_db()
    assert next_steps(study).advice.startswith("The question is still open: the first look waits")
    design("closed = true")
    assert rows() == [("rate", 20, 20, 0, "closed_early")]


def test_removing_the_system_frees_the_look():
    near_first_look(left=0)
    add_answers(4, "d")
    assert findings() == []
    remove(Study.objects.get(), kind="system", name="d", with_judgments=False)
    assert len(findings()) == 3


def test_a_system_owes_later_turns_but_not_another_systems_branch():
    design("[stopping]")
    turns = [(str(n), end) for n in range(20) for end in ("", "a", "b")]
    load("units", [{"id": n + e, "question": n + e, "follows": e and n} for n, e in turns])
    put([n + end for n, end in turns if end != "b"], "yes", "a")
    put([n + end for n, end in turns if not end], "no", "b")
    assert [(gap.system, gap.lacking) for gap in answer_gaps(Stopping.objects.get())] == [("b", 20)]
    put([n + end for n, end in turns if end == "b"], "no", "b")
    assert answer_gaps(Stopping.objects.get()) == []


@pytest.mark.parametrize(("shared", "found"), [(9, "undecided"), (10, "a")])
def test_a_pair_needs_ten_shared_units(shared, found):
    differences = {("a", "b"): 70.0 + np.arange(shared)}
    [finding] = decide(StoppingRule(False, 0), differences, level=0.01, is_last=True).values()
    assert finding.verdict == found


def test_a_load_says_which_answers_came_too_late_for_the_plan():
    near_first_look(left=0)
    findings()
    [warning] = add_answers(36, "ad").warnings
    assert 'the verdict leaves out these answers of "a", "d": 38.' in warning
    assert add_answers(36, "ad").warnings == []


def test_loaded_ratings_are_finished_and_the_overview_says_what_the_look_needs(verdict):
    order = near_first_look()
    assert rows() == [("rate", 20, 20, 0, "finished")]
    needs = f'The next look needs ratings of more units: 1 ("{order[20]}"). Too few assessors'
    assert next_steps(Study.objects.get()).advice.startswith(f"The question is still open. {needs}")
    assert (verdict()["state"], verdict()["reason"][: len(needs)]) == ("stalled", needs)
    rate(order[20:])
    assert (verdict()["state"], verdict()["reason"]) == ("answered", "")


def test_the_verdict_is_open_only_while_those_invited_can_bring_the_look(verdict):
    make_study("assessors_per_unit = 2\n[stopping]", units=20)
    states = [verdict()["state"]]
    for name in ("kim", "lee"):
        link_for(name)
        states.append(verdict()["state"])
    revoke(Assessor.objects.get(name="lee"))
    assert [*states, verdict()["state"]] == ["stalled", "stalled", "open", "stalled"]


def test_a_comparing_crowd_answers_the_question_by_its_votes(verdict):
    crowd = '[crowd]\nopen = true\ntask = "compare"\nper_person = 30\n'
    assert not any("question" in w for w in design(PAIRS + crowd + "[stopping]").warnings)
    add_answers(20, "ab")
    assert (verdict()["criterion"], verdict()["state"]) == ("preference", "open")
    Joiner("p1").answer_all(lambda left, _right: "left" if left.endswith("b") else "right")
    assert (findings(), rows()) == ([(20, "a", "b", "b")], [("compare", 20, 20, 0, "finished")])


def test_inviting_a_team_beside_the_crowd_plans_for_ratings(verdict):
    make_study(PAIRS + '[crowd]\ntask = "compare"\n[stopping]', units=34)
    assert verdict()["criterion"] == "preference"
    Visitor("kim").finish_all(lambda text: 5 if text.endswith("a") else 1)
    assert list(LookFinding.objects.values_list("shared_units", "verdict")) == [(21, "a")]
    assert Rating.objects.count() == 42


def test_comparing_that_ends_with_the_question_is_warned_of_and_keeps_its_row():
    [warning] = design(PAIRS + "[stopping]").warnings
    assert "the comparing in pairs ends when it is answered" in warning
    add_answers(20, "ac")
    Visitor("kim").finish_all(c_is_worst)
    assert rows() == [("rate", 20, 20, 0, "finished"), ("compare", 0, 0, 0, "finished")]
