"""What a round takes over, when it deals, and its difference from its baseline."""

import pytest
from django.core.management import CommandError, call_command

from annotate.accounts.rounds import start_round_with_team
from evaluation.errors import InputError
from evaluation.models import Answer, Look, Rating, Study
from evaluation.studies.design.current_design import design_of
from evaluation.studies.rounds.differences import rounds_table
from evaluation.studies.rounds.proposal import next_slug, next_title, proposed_systems
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

BASELINE = 'assessors_per_unit = 1\n[stopping]\nbaseline = "a"\nmargin = 30'


def start(keep=(), slug="t", after="s", **options):
    study = Study.objects.get(slug=after)
    return start_round_with_team(study, slug, keep=keep, by="lead", **options)


def rows(study, *columns):
    table = rounds_table(study)
    return [tuple(row[table.columns.index(name)] for name in columns) for row in table.rows]


def test_a_round_has_the_design_the_units_and_the_kept_answers():
    study = make_study('title = "Jokes"\noverlap = 0.5', systems="abc")
    design('[pairwise]\nsystems = ["a", "c"]\n[systems.b]\nbase_url = "http://localhost/v1"')
    load("units", [{"id": "p", "question": "try", "role": "practice"}])
    load("answers", [{"unit": "p", "system": "b", "text": "so", "expected": "3"}])
    load_ratings("unit,system,assessor,value\n1,a,file,4")
    study.units.filter(key="2").update(role="retired", retired_from="test")
    new = start(["a"])
    answers = Answer.objects.filter(unit__study=new).order_by("id")
    assert list(answers.values_list("unit__key", "unit__role", "system__name")) == [
        ("1", "test", "a"),
        ("2", "retired", "a"),
        ("p", "practice", "b"),
    ]
    found = design_of(new)
    assert (found["title"], found["overlap"]) == ("Jokes, round 2", 0.5)
    assert (list(found["systems"]), found["systems"]["b"]["base_url"]) == (["a", "b"], "")
    assert found["pairwise"]["systems"] == []
    assert not Rating.objects.filter(criterion__study=new)
    assert not new.assessors.all()


@pytest.mark.parametrize(
    ("keep", "baseline", "expected", "systems"),
    [("", "", "a", "a"), ("ab", "", "a", "ab"), ("b", "", "b", "b"), ("b", "c", "c", "bc")],
)
def test_the_baseline_is_among_the_kept(keep, baseline, expected, systems):
    make_study(BASELINE, systems="abc")
    found = design_of(start(list(keep), baseline=baseline))
    assert (found["stopping"]["baseline"], "".join(found["systems"])) == (expected, systems)


def test_what_is_unclear_is_refused_and_starts_nothing():
    make_study(BASELINE, systems="abc")
    with pytest.raises(CommandError, match=r'which of "b", "c" takes its place.\nTry: --baseline'):
        call_command("round", "s", "t", "--keep", "b", "--keep", "c")
    with pytest.raises(InputError, match='no system "d"'):
        start(["d"])
    with pytest.raises(InputError, match="is taken"):
        start(slug="s")
    assert Study.objects.count() == 1


def test_rounds_are_numbered_and_their_titles_name_no_system():
    study = make_study('title = "Jokes"')
    second = start(slug=next_slug(study), title="With ckpt-2")
    assert (second.slug, next_slug(second), next_title(second)) == ("s-2", "s-3", "Jokes, round 3")
    assert (
        next_title(make_study('title = "Is GPT-5 good?"', systems=["gpt-5"], slug="u")) == "Round 2"
    )


@pytest.mark.parametrize("plan", ["", "[stopping]", BASELINE])
def test_kept_answers_are_dealt_only_beside_new_ones(plan):
    make_study(plan, units=20)
    kim = Visitor("kim")
    design("closed = true")
    start(["a", "b"])
    assert not kim.resume().items
    assert not Look.objects.exists()
    load("answers", [{"unit": "7", "system": "c", "text": "answer 7 b"}], "t")
    assert sorted(kim.resume().texts) == ["answer 7 a", "answer 7 b"]
    assert not kim.finish_unit().items
    assert Rating.objects.count() == 3


def test_the_practice_is_done_once():
    make_study(units=1)
    load("units", [{"id": "p", "question": "try", "role": "practice"}])
    load("answers", [{"unit": "p", "system": "b", "text": "so", "expected": "3"}])
    kim, lee = Visitor("kim"), Visitor("lee")
    kim.finish_unit()
    design("closed = true")
    start(["a"])
    design("closed = true", "t")
    start(["a"], "u", after="t")
    add_answers(1, "c", "u")
    assert sorted(kim.resume().texts) == ["answer 1 a", "answer 1 c"]
    assert lee.resume().texts == ["so"]


def test_without_a_plan_the_difference_is_from_the_kept_system():
    study = make_study("[pairwise]", units=3)
    start(["b"])
    add_answers(3, "a", "t")
    given = [(1, "a", 5), (2, "a", 4), (3, "a", 3), *((unit, "b", 2) for unit in (1, 2, 3))]
    lines = (f"{unit},{system},kim,{value}" for unit, system, value in given)
    load_ratings("\n".join(["unit,system,assessor,value", *lines]), "t")
    votes = (f"{unit},a,b,kim,{winner}" for unit, winner in enumerate("bba", 1))
    load("preferences", "\n".join(["unit,system_a,system_b,assessor,winner", *votes]), "t")
    assert rows(study, "round", "measure", "system", "baseline", "difference", "interval") == [
        ("s", "", "", "", None, ""),
        ("t", "quality", "a", "b", 50, "paired"),
        ("t", "preference", "a", "b", pytest.approx(-100 / 3), "paired"),
    ]
    # The differences are 75, 50 and 25, and t is 4.3027 with two degrees of freedom.
    assert rows(study, "ci_low", "ci_high")[1] == pytest.approx((-12.10, 112.10), abs=0.01)


def test_a_difference_is_the_new_system_less_the_kept_one():
    study = make_study("assessors_per_unit = 1\n[stopping]", units=20, systems="a")
    start(["a"])
    add_answers(20, "b", "t")
    Visitor("kim", slug="t").finish_all(lambda t: 1 if t.endswith("b") else 3 + ("1" in t))
    look = Look.objects.get().findings.get()
    assert rows(study, "system", "baseline", "difference", "ci_low", "interval", "verdict")[1] == (
        *("b", "a", -63.75, -look.high, "look", "behind"),
    )


def test_a_candidate_that_was_no_worse_is_proposed():
    study = make_study(BASELINE, units=20)
    assert proposed_systems(study) == ["a"]
    Visitor("kim").finish_all()
    assert proposed_systems(Study.objects.get()) == ["b"]
    assert rows(study, "system", "baseline", "difference", "units", "verdict") == [
        ("b", "a", 0, 20, "no_worse")
    ]


def test_identical_answers_count_as_no_difference_in_a_plan_too_short_for_a_look():
    study = make_study(BASELINE, units=2, systems="a")
    load("answers", "unit,system,text\n1,b,answer 1 a\n2,b,other")
    Visitor("kim").finish_all(lambda text: 1 if text == "other" else 5)
    assert rows(study, "difference", "units", "interval") == [(-50, 2, "paired")]


def test_a_late_system_loads_with_a_note_that_names_the_command():
    make_study()
    assert not add_answers(2, "c").round_note
    Visitor("kim").finish_unit()
    assert not add_answers(3, "c").round_note
    assert "nunchi round s NEW" in add_answers(2, "d").notes[-1]
