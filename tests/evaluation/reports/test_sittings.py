"""A verdict between answers that were rated in different sittings is withheld."""

from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.apps import apps

from annotate.exports.reports import export_report
from annotate.exports.table_files import export_text
from evaluation.models import Answer, Rating, Study, Task
from evaluation.reports.comparing.withheld_verdicts import OTHER_SITTINGS
from evaluation.reports.report import build_report
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

UNITS = 8
_LEVELS = {"a": 4, "b": 2, "c": 1, "d": 3}


def by_system(text):
    """A system's level, and a point more on some units."""
    _word, unit, system, *_rest = text.split()
    return _LEVELS[system] + ((int(unit) + ord(system)) % 4 == 0)


def add_late(system, units=range(1, UNITS + 1), **slot):
    rows = ({"unit": u, "system": system, "text": f"answer {u} {system} {slot}"} for u in units)
    load("answers", (row | slot for row in rows))


def withheld(slug="s", **wanted):
    rows = export("comparisons", slug, **wanted)
    return {row["system_a"] + row["system_b"] for row in rows if OTHER_SITTINGS in row["note"]}


def work(*people):
    for person in people:
        person.resume().finish_all(by_system)


@pytest.fixture
def kim():
    """An assessor who has finished the systems a and b."""
    make_study("[setups.open]", units=UNITS)
    return Visitor("kim").finish_all(by_system)


def test_a_late_system_keeps_its_estimate_and_shares_a_group(kim):
    before = export("comparisons")
    add_late("c")
    work(kim)
    early, late, _other = export("comparisons")
    assert [early] == before
    assert (late["difference"], late["p"], late["p_holm"]) == (75, None, None)
    assert (late["ci_low"] < 75 < late["ci_high"], late["note"]) == (True, OTHER_SITTINGS)
    columns = ("rank_best", "rank_worst", "groups", "place_survives", "order_survives")
    assert [tuple(row[name] for name in columns) for row in export("rank_groups")] == [
        (1, 2, "a", None, None),
        (2, 3, "b", None, None),
        (1, 3, "a b", None, None),
    ]


def test_the_report_neither_names_a_winner_nor_denies_a_difference():
    study = make_study(units=UNITS, systems="a")
    people = [Visitor(name) for name in ("kim", "lee")]
    work(*people)
    add_late("c")
    work(*people)
    scores, differences, _agreement = build_report(study).sections[0].parts
    assert scores.finding == "a has the highest score, 81.25. The verdict against c is withheld."
    assert differences.finding == "Every verdict is withheld, so the systems are not ranked."
    assert differences.cautions[0].startswith("Withheld: a · c. Assessors rated these in different")
    assert (differences.remarks, export("sensitivity")) == ([], [])
    assert "beyond chance" not in export_report(study, "md", by="").data.decode()
    latex = "".join(export_text(study, "scores", "tex", by=""))
    assert ("in bold" in latex, "different sittings" in latex) == (False, True)


def test_a_bundle_gives_the_same_verdicts(kim):
    add_late("c")
    work(kim)
    bundle = export_report(Study.objects.get(), "zip", by="").data
    load_bundle(open_bundle(bundle, "b.zip"), slug="copy")
    assert (withheld("copy"), export("rank_groups", "copy")) == (
        {"ac", "bc"},
        export("rank_groups"),
    )


def test_each_late_addition_is_a_sitting_of_its_own(kim):
    for system in "cd":
        add_late(system)
        work(kim)
    assert withheld() == {"ac", "bc", "ad", "bd", "cd"}


def test_additions_that_wait_together_are_rated_together(kim):
    for system in "cd":
        add_late(system)
        kim.resume()
    work(kim)
    assert withheld() == {"ac", "bc", "ad", "bd"}


def test_a_late_trial_of_an_early_system_withholds_nothing(kim):
    add_late("b", trial=2)
    work(kim)
    assert withheld() == set()


def test_a_late_system_is_tested_against_one_with_a_trial_beside_it(kim):
    add_late("b", trial=2)
    add_late("c")
    work(kim)
    assert withheld() == {"ac"}


def test_answers_dealt_into_an_unfinished_unit_are_of_its_sitting():
    make_study(units=1)
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 3})
    add_answers(1, "c")
    work(kim)
    assert (Rating.objects.count(), withheld()) == (3, set())


@pytest.mark.parametrize(("late_units", "expected"), [(4, set()), (5, {"ac", "bc"})])
def test_it_takes_most_of_the_shared_units(late_units, expected):
    make_study(units=UNITS)
    add_late("c", range(late_units + 1, UNITS + 1))
    kim = Visitor("kim").finish_all(by_system)
    add_late("c", range(1, late_units + 1))
    work(kim)
    assert withheld() == expected


@pytest.mark.parametrize(("others", "expected"), [("x", {"ac", "bc"}), ("xy", set())])
def test_it_takes_half_of_a_units_assessors(kim, others, expected):
    add_late("c")
    work(kim, *map(Visitor, others))
    assert withheld() == expected


def test_a_system_rated_at_the_desk_is_apart_from_its_assessors_loaded_ones():
    make_study(units=UNITS)
    slots = [{"unit": u, "system": s} for u in range(1, UNITS + 1) for s in "ab"]
    load_ratings(slot | {"assessor": "kim", "value": 5} for slot in slots)
    add_late("c")
    work(Visitor("kim"))
    bundle = export_report(Study.objects.get(), "zip", by="").data
    load_bundle(open_bundle(bundle, "b.zip"), slug="copy")
    assert withheld() == withheld("copy") == {"ac", "bc"}


def test_loaded_ratings_are_never_apart_from_each_other():
    make_study(units=UNITS, systems="abc")
    for system, assessor in zip("abc", ("kim", "kim", "lee"), strict=True):
        slot = {"system": system, "assessor": assessor, "value": 5}
        load("ratings", (slot | {"unit": unit} for unit in range(1, UNITS + 1)))
    assert withheld() == set()
    work(Visitor("new"))
    assert withheld() == set()


def test_assessors_who_never_come_back_rated_the_others_apart(kim):
    add_late("c")
    work(Visitor("new"))
    assert withheld() == {"ac", "bc"}


def test_being_halfway_through_a_unit_is_no_other_sitting():
    make_study(units=1)
    work(Visitor("kim"))
    lee = Visitor("lee")
    lee.save({lee.fields[0]: 3})
    assert withheld() == set()


def test_cannot_judge_is_no_other_sitting():
    design("[setups.open]\n[setups.other]")
    for unit in range(1, UNITS + 1):
        rows = [{"system": s, "setup": setup} for s in "ab" for setup in ("open", "other")]
        texts = ({"text": f"answer {unit} {r['system']} {r['setup']}", **r} for r in rows)
        load("answers", ({"unit": unit, "question": "q", **row} for row in texts))
    Visitor("kim").finish_all(lambda text: "cannot_judge" if "b open" in text else 3)
    work(Visitor("lee"))
    rows = export("comparisons") + export("setup_differences")
    assert [row["p"] is None for row in rows] == [False] * 4


def test_the_methods_count_later_ratings_also_where_nothing_is_withheld(kim):
    assert "later sitting" not in build_report(Study.objects.get()).methods
    add_late("b", units=(1, 2), trial=2)
    work(kim)
    methods = build_report(Study.objects.get()).methods
    assert "Some ratings (2) were given in a later sitting" in methods


def test_the_desk_goes_on_from_the_sittings_of_loaded_ratings():
    make_study(units=1)
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,b,kim,2\n")
    Rating.objects.update(sitting=1)
    add_answers(1, "c")
    work(Visitor("kim"))
    assert withheld() == {"ac", "bc"}


def test_a_criterion_that_came_with_the_late_system_is_tested(kim):
    [first] = Study.objects.get().criteria.all()
    design("[criteria.wit]")
    add_late("c")
    work(kim)
    assert (withheld(measure=first.name), withheld(measure="wit")) == ({"ac", "bc"}, set())


def test_a_late_setup_is_not_tested_against_its_base(kim):
    design("[setups.later]")
    for system in "ab":
        add_late(system, setup="later")
    kim.resume().finish_all(lambda text: by_system(text) - 1)
    rows = export("setup_differences")
    assert [(row["difference"], row["p"]) for row in rows] == [(-25, None)] * 2
    assert all(OTHER_SITTINGS in row["note"] and "Sign" not in row["note"] for row in rows)
    assert withheld() == set()
    [part] = build_report(Study.objects.get()).sections[-1].parts
    assert part.finding == "The verdict is withheld on 2 of the 2 differences from the base."


def _late_twice(kim):
    for system in "cd":
        add_late(system)
        work(kim)


def _with_old_times_from_a_file(kim):
    _late_twice(kim)
    Answer.objects.update(created_at=datetime(2020, 1, 1, tzinfo=UTC))


def _then_a_criterion(kim):
    _late_twice(kim)
    design("[criteria.wit]")
    work(kim)


def _with_a_criterion(kim):
    design("[criteria.wit]")
    add_late("c")
    work(kim)


def _with_second_thoughts(kim):
    _then_a_criterion(kim)
    for task in Task.objects.all():
        kim.get(f"{kim.desk}tasks/{task.token}/?all").save(dict.fromkeys(kim.fields, 5))


def _still_waiting(kim):
    add_late("c")
    kim.resume()


@pytest.mark.parametrize(
    "history",
    [
        _late_twice,
        _with_old_times_from_a_file,
        _then_a_criterion,
        _with_a_criterion,
        _with_second_thoughts,
        _still_waiting,
    ],
)
def test_an_upgrade_finds_the_sittings_of_earlier_ratings(kim, history):
    history(kim)
    wanted = {
        (r["measure"], r["system_a"], r["system_b"], r["note"]) for r in export("comparisons")
    }
    Rating.objects.update(sitting=None)
    Task.objects.update(sitting=1)
    migration = import_module("evaluation.migrations.0003_sittings_and_inherited_ratings")
    migration.number_sittings(apps, None)
    if history is _still_waiting:
        work(kim)
    else:
        rows = export("comparisons")
        assert {(r["measure"], r["system_a"], r["system_b"], r["note"]) for r in rows} == wanted
    assert {"ac", "bc"} <= withheld()
    assert "ab" not in withheld()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_system_that_nobody_could_judge_is_in_no_test():
    design("[setups.x]\n[setups.y]")
    slots = [{"unit": 1, "system": s, "setup": setup} for s in "ab" for setup in "xy"]
    load("answers", (s | {"question": "q", "text": s["system"] + s["setup"]} for s in slots))
    Visitor("kim").finish_all(lambda text: "cannot_judge" if "b" in text else 3)
    assert [row["units"] for row in export("setup_differences", system="a")] == [1]
    assert [row["units"] for row in export("comparisons")] == [0, 0]
