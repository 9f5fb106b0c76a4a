"""The judges' tables on small studies of every type."""

import pytest

from evaluation.assessing.planning import ensure_plan
from evaluation.models import (
    Answer,
    Assessor,
    Criterion,
    Job,
    Judge,
    JudgePreference,
    JudgeRating,
    Preference,
    Rating,
    Study,
    Unit,
)
from evaluation.models.judges import is_set_aside
from evaluation.reports.export import OF_JUDGES
from evaluation.reports.judges import agreement, assistance, overlap, tables, verdicts
from evaluation.reports.results import Results
from evaluation.stats import assisted
from tests.support.studies import design, load, make_study
from tests.support.typed_ratings import add_rubric, cells, span

pytestmark = pytest.mark.django_db

SCALE = "[criteria.c]\nmin = 1\nmax = 5\n"
YES_NO = '[criteria.c]\ntype = "yes_no"\n'


def store(model, value, units, **fields):
    """`value` takes a unit's number and a system's name. It may give a dict of a rubric's items."""
    answers = Answer.objects.values_list("pk", "unit__key", "system__name")
    fields["criterion"], rows = Criterion.objects.get(), []
    for pk, unit, system in answers:
        given = value(int(unit), system) if units is None or int(unit) in units else {}
        for part, own in (given if isinstance(given, dict) else {"": given}).items():
            rows.append(model(answer_id=pk, part=part, **Rating.columns(own), **fields))
    model.objects.bulk_create(rows)


def assessor(name):
    return Assessor.objects.get_or_create(study=Study.objects.get(), name=name)[0]


def rate(names, value, units=None, **fields):
    for name in names:
        store(Rating, value, units, assessor=assessor(name), **fields)


def judge(value=None, units=None, name="j", **settings):
    study = Study.objects.get()
    version = Judge.objects.update_or_create(settings, study=study, name=name)[0].version
    if value:
        store(JudgeRating, value, units, version=version)
    return version


def truth(unit, system):
    return 1 + (unit + (system == "b")) % 5


def read():
    """The results, once every table of the judges has been computed."""
    results = Results(Study.objects.get())
    for name in OF_JUDGES:
        getattr(results, name)
    return results


def statistics(results, *names):
    found = {r.statistic: r.note if r.value is None else r.value for r in results.judge_agreement}
    return pytest.approx([found[name] for name in names])


def test_a_study_with_no_judge_pays_one_query(django_assert_num_queries):
    make_study(SCALE)
    rate("k", truth)
    results = Results(Study.objects.get())
    with django_assert_num_queries(1):
        assert not any(getattr(results, name) for name in OF_JUDGES)


def test_a_lone_judge_is_untested_and_leaves_out_what_does_not_count():
    make_study(SCALE, units=3)
    judge(lambda unit, system: None if (unit, system) == (1, "b") else unit + 1)
    judge(name="idle")
    Unit.objects.filter(key="3").update(role="retired")
    found = read()
    assert cells(found.judge_scores, "judge", "score", "units") == [("j", 37.5, 2), ("j", 50, 1)]
    assert all("untested" in row.note for row in found.judge_scores)
    assert cells(found.judge_verdicts, "more_answers", "more_assessors") == [(30, 2)]
    assert verdicts.SMALL_STUDY in found.judge_verdicts[0].note
    assert found.scores == found.assisted_scores == found.judge_biases == []
    assert found.judges.points("open", "c", "j") == []
    assert found.judges.gain("open", "c") is None


def test_verdicts_mark_the_judges_scores():
    make_study(SCALE, units=15)
    rate("kl", truth)
    judge(truth, name="good")
    judge(lambda *answer: 6 - truth(*answer), name="wrong")
    found = read()
    assert cells(found.judge_verdicts, "verdict", "winning_rate", "advantage", "items") == [
        (tables.PASSED, 1, 1, 30),
        (tables.FAILED, 0, 0.2, 30),
    ]
    assert [row.note for row in found.judge_scores] == ["", "", *[tables.FAILED_NOTE] * 2]


@pytest.mark.parametrize(("alone", "needed"), [(10, (22, 2)), (15, (22, 1))])
def test_it_says_how_much_more_is_needed_without_excluded_assessors(alone, needed):
    make_study(SCALE, units=15)
    rate("k", truth, range(alone + 1))
    rate("l", truth, range(5))
    rate("x", truth)
    Assessor.objects.filter(name="x").update(excluded="careless")
    judge(truth)
    assert cells(read().judge_verdicts, "more_answers", "more_assessors") == [needed]


def test_bias_for_a_system_and_for_length():
    design(SCALE)
    load("answers", "unit,question,system,text\n1,q,a,long one\n1,q,b,x\n2,r,a,y\n2,r,b,z\n")
    rate("k", lambda *_: 3)
    judge(lambda unit, system: 3.5 if system == "a" else 4 - unit)
    found = read()
    assert cells(found.judge_biases, "system", "bias") == [("a", 12.5), ("b", -12.5)]
    assert statistics(found, "bias", "length_bias", "exact") == [0, 12.5, 0.25]
    assert any(agreement.ROUNDED in row.note for row in found.judge_agreement)


def test_a_metric_is_rescaled_and_turned_round():
    make_study(SCALE, units=15)
    rate("kl", truth)
    judge(lambda *answer: 25 - 5 * truth(*answer), min=0, max=20, better="lower")
    found = read()
    assert cells(found.judge_scores, "score") == cells(found.scores, "score")
    assert statistics(found, "pearson", "bias", "winning_rate") == [1, 0, 1]
    assert statistics(found, "exact", "assessors_exact") == [agreement.NO_POINTS, 1]


def test_a_probability_counts_as_its_nearer_answer():
    make_study(YES_NO, units=16)
    rate("kl", lambda unit, _: unit % 2)
    judge(lambda unit, _: 0.5 if unit % 2 else 0.2)
    assert statistics(read(), "exact", "kappa", "advantage", "bias") == [1, 1, 1, -15]


def test_spans_meet_penalties_but_not_a_metrics_scale():
    make_study('[criteria.c]\ntype = "spans"\n', units=30)
    rate("kl", lambda unit, _: [span("major")] * (unit % 3), range(22))
    judge(lambda unit, _: 5 * (unit % 3) + 1)
    assert statistics(read(), "bias", "exact", "advantage") == [1, 0, 0]
    Judge.objects.all().delete()
    judge(lambda unit, _: 1 - unit % 3 / 4, min=0, max=1, better="higher")
    found = read()
    assert cells(found.judge_scores, "score") == [(25,), (25,)]
    assert statistics(found, "pearson", "bias") == [1, overlap.NOT_PENALTIES]
    assert cells(found.judge_verdicts, "verdict") == [(tables.UNTESTABLE,)]
    assert found.judges.disagreements(found.judge_scores[0].setup, "c", "j") == []


def test_labels_have_shares_and_agree_as_sets():
    make_study('[criteria.c]\ntype = "labels"\nchoices = ["x", "y"]\nmultiple = true\n', units=8)
    rate("k", lambda *_: ["x", "y"])
    rate("l", lambda *_: [])
    judge(lambda _, system: ["x", "y"] if system == "a" else ["x"])
    found = read()
    assert [row.share for row in found.judge_label_shares] == [100, 100, 100, 0]
    assert statistics(found, "exact", "assessors_exact") == [0.25, 0]
    differing = found.judges.disagreements(found.judge_verdicts[0].setup, "c", "j")
    assert list(dict.fromkeys(cells(differing, "system", "gap"))) == [("b", 100), ("a", 50)]


def test_a_rubric_agrees_by_item_and_is_tested_by_answer():
    make_study('[criteria.c]\ntype = "rubric"\n', units=10)
    for unit in range(1, 11):
        add_rubric(unit, x=3, y=1)
    rate("kl", lambda *_: {"x": 1, "y": 0})
    judge(lambda _, system: {"x": 1, "y": 1} if system == "a" else {"x": 1})
    found = read()
    assert cells(found.judge_scores, "score") == [(100,), (None,)]
    assert statistics(found, "bias", "exact") == [25, 2 / 3]
    assert cells(found.judge_verdicts, "items", "more_answers") == [(20, 10)]


def test_conversations_trials_and_identical_answers():
    design(SCALE)
    load("units", "id,question,follows\n1,q,\n2,r,1\n3,s,\n")
    load("answers", "unit,system,trial,text\n1,a,1,t\n1,a,2,t\n2,a,1,v\n3,a,1,w\n")
    rate("kl", lambda *_: 1, item="shown as one")
    judge(lambda unit, _: [5, 1, 1][unit - 1])
    found = read()
    assert cells(found.judge_scores, "score", "units") == [(25, 2)]
    assert cells(found.judge_biases, "bias", "items") == [(25, 4)]
    assert statistics(found, "exact") == [2 / 3]
    assert cells(found.judge_verdicts, "items", "more_answers") == [(2, 42)]
    assert "fewer than 20 conversations" in found.assisted_scores[0].note


def test_two_orders_that_differ_are_a_tie():
    design("")
    rows = [(u, s, text) for u in range(1, 5) for s, text in (("b", "x"), ("a", "long"))]
    load("answers", [{"unit": u, "question": f"q{u}", "system": s, "text": t} for u, s, t in rows])
    version = judge()
    for unit, winners in enumerate(("aa", "aa", "ab", "bb"), 1):
        pair = list(Answer.objects.filter(unit__key=unit).order_by("pk"))
        sides = {answer.system.name: side for answer, side in zip(pair, "ab", strict=True)}
        both = {"answer_a": pair[0], "answer_b": pair[1]}
        Preference.objects.create(**both, assessor=assessor("k"), winner=sides["ab"[unit > 1]])
        for first, winner in zip("ab", winners, strict=True):
            JudgePreference.objects.create(
                **both, version=version, left=sides[first], winner=sides[winner]
            )
    found = read()
    assert cells(found.judge_wins, "wins", "losses", "ties", "win_rate") == [(2, 1, 1, 0.625)]
    assert statistics(found, "order_flips", "first_side", "longer_bias") == [0.25, 0.625, 0.375]
    assert statistics(found, "exact", "kappa") == [0.5, 0.2]
    assert cells(found.judge_biases, "bias") == [(37.5,), (-37.5,)]
    shown = found.judges.points(found.judge_wins[0].setup, "preference", "j")
    expected = {"1": (100, 100), "2": (0, 100), "3": (0, 50), "4": (0, 0)}
    assert {p.unit: (p.assessors, p.judge) for p in shown} == {
        unit: own for unit, own in expected.items() if not is_set_aside(1, unit)
    }


def test_a_changed_judge_rests_on_the_half_that_is_never_shown():
    make_study(SCALE, units=70)
    aside = {unit for unit in range(1, 61) if is_set_aside(1, str(unit))}
    rate("kl", truth, range(61))
    judge(lambda *_: 3, instructions="first")
    judge(lambda u, s: 6 - truth(u, s) if u in aside else truth(u, s), instructions="fitted")
    found = read()
    assert cells(found.judge_verdicts, "judge", "verdict", "items") == [
        ("j", tables.FAILED, 2 * len(aside)),
        ("j@1", tables.FAILED, 120),
    ]
    assert set(cells(found.assisted_scores, "judge", "units", "judged_units")) == {
        ("j", len(aside), 70 - len(aside)),
        ("j@1", 60, 10),
    }
    setup = found.judge_verdicts[0].setup
    assert {int(p.unit) for p in found.judges.points(setup, "c", "j@1")} == {*range(1, 61)} - aside
    assert found.judges.disagreements(setup, "c", "j") == []
    assert found.judges.disagreements(setup, "c", "j@1")[0].gap == 50


def test_a_changed_judge_needs_twice_the_ratings_and_may_have_none():
    make_study(SCALE, units=40)
    rate("kl", truth, [unit for unit in range(1, 41) if not is_set_aside(1, str(unit))])
    judge(truth, instructions="first")
    judge(truth, instructions="second")
    found = read()
    assert cells(found.judge_verdicts, "more_answers", "more_assessors")[0] == (60, 2)
    assert cells(found.assisted_scores, "score", "units", "judged_units")[0] == (
        pytest.approx(found.scores[0].score),
        17,
        23,
    )


@pytest.mark.parametrize(
    ("start", "origin", "note"),
    [(0, "desk", ""), (20, "desk", assistance.OUT_OF_ORDER), (0, "file", assistance.LOADED)],
)
def test_assisted_figures_say_when_randomness_is_assumed(start, origin, note):
    make_study(SCALE, units=80)
    ensure_plan(Study.objects.get())
    order = [int(key) for key in Job.objects.order_by("rank").values_list("unit__key", flat=True)]
    rate("k", truth, order[start : start + 30], origin=origin)
    judge(truth)
    found = read()
    assert {row.note for row in found.assisted_scores + found.assisted_differences} == {note}
    assert all(60 < row.effective_units < 100 for row in found.assisted_scores)
    gain = found.judges.gain(found.judge_scores[0].setup, "c")
    assert (gain.explained, gain.effective_units(30, 80)) == pytest.approx((1, 80))


def test_near_an_end_a_share_keeps_its_own_interval():
    make_study(YES_NO, units=30)
    rate("k", lambda unit, _: unit > 2, range(26))
    judge(lambda unit, _: unit > 2)
    found, figures = read(), ("score", "ci_low", "ci_high")
    assert cells(found.assisted_scores, *figures) == cells(found.scores, *figures)
    assert cells(found.assisted_scores, "weight", "effective_units") == [(0, 25)] * 2
    assert assisted.BOTH_NEAR_AN_END in found.assisted_differences[0].note
