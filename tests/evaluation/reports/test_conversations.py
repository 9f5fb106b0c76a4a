"""Intervals and tests count conversations. The expected figures come from pandas and SciPy."""

from dataclasses import asdict
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evaluation.models import Answer, Rating, Study, Unit
from evaluation.reports.categories import tag_names
from evaluation.reports.comparing.withheld_verdicts import OTHER_SITTINGS
from evaluation.reports.evidence.cell_query import CellQuery
from evaluation.reports.evidence.finding import find_evidence
from evaluation.reports.export import export_table
from evaluation.reports.formatting import figure
from evaluation.reports.ratings.duplicate_systems import find_duplicates
from evaluation.reports.report import lay_out
from evaluation.reports.results import Results
from evaluation.reports.team.assessor_quality import team_quality
from tests.evaluation.reports.test_renaming import draw_ratings, draw_votes, figures, store
from tests.support.studies import export, load, load_ratings

pytestmark = pytest.mark.django_db


def turn_units(lengths, **fields):
    """A later turn's id sorts far from its first one's, and the turns' categories differ."""
    return [
        {"id": f"t{t}c{c}", "question": f"Why {c}, {t}?", "follows": f"t{t - 1}c{c}" * (t > 1)}
        | {"category": "xy"[(c + (t > 2)) % 2], **fields}
        for c, length in enumerate(lengths)
        for t in range(1, length + 1)
    ]


def rate_turns(lengths, *, lacking=()):
    """Store simulated ratings, and return each system's score on each turn."""
    chance, units = np.random.default_rng(1), turn_units(lengths)
    lasting, rows = chance.normal(3, 0.8, (len(lengths), 2)), []
    for unit, system, who in product(units, "ab", ("kim", "lee")):
        turn, conversation = map(int, unit["id"][1:].split("c"))
        if (unit["id"], system) not in lacking:
            value = np.clip(
                round(chance.normal(lasting[conversation, "ab".index(system)], 0.7)), 1, 5
            )
            rows.append((unit["id"], system, who, int(value), conversation, turn, unit["category"]))
    columns = ["unit", "system", "assessor", "value", "conversation", "turn", "category"]
    frame = pd.DataFrame(rows, columns=columns)
    answers = frame[["unit", "system"]].drop_duplicates()
    load("units", units)
    load("answers", answers.assign(text=answers["system"]).to_dict("records"))
    load_ratings(frame[columns[:4]].to_dict("records"))
    return frame.assign(score=25 * (frame["value"] - 1))


def t_interval(values):
    return [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval(), len(values)]


def estimate(row):
    value = row.score if hasattr(row, "score") else row.difference
    return pytest.approx([value, row.ci_low, row.ci_high, row.units])


def results(split=""):
    return Results(Study.objects.get(slug="s"), split=split)


def scores_of(found, system="a"):
    return {r.category or r.scope: r for r in found.scores if r.system == system}


def test_turns_are_averaged_first_and_compared_where_both_systems_have_them():
    rated = rate_turns([1, 2, 3, 4] * 4, lacking=[("t4c3", "b"), ("t3c3", "b"), ("t1c0", "b")])
    turns = rated.pivot_table("score", ["conversation", "turn", "category"], "system")
    found = results()
    for system in "ab":
        own, scores = turns[system].dropna(), scores_of(found, system)
        assert t_interval(own.groupby("conversation").mean()) == estimate(scores["overall"])
        for category, within in own.groupby("category"):
            assert t_interval(within.groupby("conversation").mean()) == estimate(scores[category])
    differences = (turns["a"] - turns["b"]).dropna().groupby("conversation").mean()
    [compared], [power] = found.comparisons, found.power
    assert t_interval(differences) == estimate(compared)
    assert compared.p == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)
    assert (power.units, power.variance) == (15, pytest.approx(differences.var()))

    rows = pd.DataFrame(export("unit_scores", system="a"))
    assert len(rows) == 40
    by_conversation = rows.groupby("conversation")["score"].mean()
    assert by_conversation.mean() == pytest.approx(scores_of(found)["overall"].score)
    [boxes] = lay_out(found).sections[0].parts[0].plots
    assert {row.system: row.box.q1 for row in boxes.rows}["a"] == by_conversation.quantile(0.25)

    for versus, means in (("", turns["a"].groupby("conversation").mean()), ("b", differences)):
        wanted = CellQuery(compared.setup, compared.measure, "a", versus)
        evidence = find_evidence(found.study, found.observations, wanted)
        assert {row.figure.partition(" · ")[2] for row in evidence} == {
            f"Mean of conversation t1c{c}: {figure(mean)}" for c, mean in means.items()
        }


def test_the_assessors_variance_is_that_of_whole_conversations():
    rated = rate_turns([1, 2, 3] * 5)
    means = rated.pivot_table("score", ["conversation", "assessor"], "system")
    within = (means["a"] - means["b"]).groupby("conversation").var().mean()
    assert results().power[0].assessor_variance == pytest.approx(within)


def test_a_split_by_turn_needs_no_tag_and_its_macro_allows_for_shared_conversations():
    rated = rate_turns([2, 3] * 10)
    turns = rated[rated["system"] == "a"].pivot_table("score", "conversation", "turn")
    found = results("turn")
    scores = scores_of(found)
    assert tag_names(found.study) == ["turn"]
    assert list(scores) == ["1", "2", "3", "overall", "macro"]
    for turn in turns:
        assert t_interval(turns[turn].dropna()) == estimate(scores[str(turn)])
    assert lay_out(found).sections[0].parts[0].grids[0].headers[-2:] == ["Turn 2", "Turn 3"]

    sizes, macro = turns.count(), scores["macro"]
    errors = ((turns - turns.mean()) / np.sqrt(sizes * (sizes - 1))).sum(axis=1) / 3
    assert macro.score == pytest.approx(turns.mean().mean())
    t = (macro.ci_high - macro.score) / np.sqrt((errors**2).sum())
    assert stats.t.ppf(0.975, 19) - 0.02 < t < stats.t.ppf(0.975, 9)


def test_branches_of_a_retired_first_turn_are_one_conversation():
    rate_turns([3, 1, 1])
    Unit.objects.filter(key="t3c0").update(follows="t1c0")
    Unit.objects.filter(key="t1c0").update(role=Unit.Role.RETIRED)
    found = results("turn")
    assert {name: row.units for name, row in scores_of(found).items()} == {
        "1": 2, "2": 1, "overall": 3, "macro": 3
    }  # fmt: skip
    assert scores_of(found)["2"].note == "No interval: only one conversation is rated."
    assert found.agreement[0].note == "No interval: it rests on fewer than ten conversations."


def with_second_turns(tables):
    def second(row):
        key = "id" if "id" in row else "unit"
        return row | {key: f"2 of {row[key]}"} | ({"follows": row[key]} if key == "id" else {})

    return {
        name: rows if name == "respondents" else [*rows, *map(second, rows)]
        for name, rows in tables.items()
    }


#: What counts answers or judgments, or names what is counted.
DOUBLED = ("wins", "losses", "ties", "votes", "items", "answers", "refrained", "invalid")
DOUBLED += ("undecided", "note")


@pytest.mark.parametrize(
    ("draw", "tables"),
    [
        (
            draw_ratings,
            "scores comparisons rank_groups sensitivity accuracy setup_differences formats power",
        ),
        (draw_votes, "wins ranking rank_groups category_wins group_wins biases sensitivity"),
    ],
    ids=["ratings and choices", "votes"],
)
def test_repeating_every_unit_as_a_second_turn_changes_no_interval_or_verdict(draw, tables):
    toml, rows = draw(Random(0))
    store("once", toml, rows)
    store("twice", toml, with_second_turns(rows))
    once, twice = (Results(Study.objects.get(slug=slug)) for slug in ("once", "twice"))
    # α has a small correction for the number of values, which doubles.
    for table, tolerance in (dict.fromkeys(tables.split(), 1e-7) | {"agreement": 0.07}).items():
        before, after = (
            [
                {k: v for k, v in asdict(row).items() if k not in DOUBLED}
                for row in getattr(r, table)
            ]
            for r in (once, twice)
        )
        assert after == [pytest.approx(row, abs=tolerance) for row in before], table
    split = Results(twice.study, split="turn").scores
    overall = {(r.setup, r.system): r for r in once.scores if r.scope == "overall"}
    for row in split:
        same = overall[row.setup, row.system]
        assert [same.score, same.ci_low, same.ci_high, same.units] == estimate(row)


def test_no_figure_depends_on_the_turns_names_or_order():
    chance = Random(0)
    toml, tables = draw_votes(chance)
    tables["ratings"] = [
        {
            "unit": row["unit"],
            "system": row["system"],
            "assessor": who,
            "value": chance.randint(1, 5),
        }
        for row in tables["answers"]
        for who in ("kim", "lee")
    ]
    units = tables["units"]
    for later, earlier in ((1, 0), (2, 1), (12, 5)):
        units[later]["follows"] = units[earlier]["id"]
    keys = [unit["id"] for unit in units]
    names = dict(zip(keys, chance.sample(keys, len(keys)), strict=True))
    store("first", toml, tables)
    renamed = {
        table: [
            row | {c: names[row[c]] for c in row.keys() & {"id", "unit", "follows"}}
            for row in chance.sample(rows, len(rows))
        ]
        for table, rows in tables.items()
    }
    store("second", toml, renamed)
    second = figures("second", {new: old for old, new in names.items()})
    for table, rows in figures("first", {}).items():
        assert second[table] == [pytest.approx(row, abs=1e-8) for row in rows], table


def test_accuracy_gives_every_conversation_the_same_weight():
    units = turn_units([4, 1] * 15, option_1="Red", option_2="Blue", correct=1)
    replies = [
        {"unit": u["id"], "system": "a", "setup": "c", "text": "12"[int(u["id"][3:]) % 2]}
        for u in units
    ]
    store(
        "s", '[setups.c]\nformat = "choice"\npass_mark = 0.6', {"units": units, "answers": replies}
    )
    found = results()
    wilson = stats.binomtest(15, 30).proportion_ci(method="wilson")
    assert [50, 100 * wilson.low, 100 * wilson.high, 30] == estimate(scores_of(found)["overall"])
    assert (found.accuracy[0].accuracy, found.accuracy[0].passes) == (50, "no")


@pytest.mark.parametrize(("late", "withheld"), [("c0", False), ("c[12]", True)])
def test_other_sittings_withhold_a_verdict_by_conversations(late, withheld):
    rate_turns([5, 1, 1])
    Rating.objects.update(sitting=1)
    Rating.objects.filter(answer__system__name="b", answer__unit__key__regex=late).update(sitting=2)
    assert (OTHER_SITTINGS in results().comparisons[0].note) == withheld


@pytest.mark.parametrize(("lengths", "warned"), [([10], False), ([1] * 10, True)])
def test_one_conversation_is_too_little_to_doubt_an_assessor(lengths, warned):
    rate_turns(lengths)
    Rating.objects.filter(assessor__name="kim").update(value=5)
    quality = team_quality(study := Study.objects.get())[study.assessors.get(name="kim").pk]
    assert any("one value" in warning for warning in quality.warnings) == warned


def test_answers_are_duplicates_only_after_the_same_replies_and_steps():
    rate_turns([2] * 3)
    study = Study.objects.get()
    Unit.objects.filter(follows="").update(role=Unit.Role.RETIRED)
    Answer.objects.exclude(unit__follows="").update(text="Yes.")
    assert find_duplicates(study) == []
    Answer.objects.update(text="Yes.")
    assert [(pair.same, pair.shared) for pair in find_duplicates(study)] == [(3, 3)]
    Answer.objects.filter(system__name="a").update(steps=[{"role": "tool", "content": "4"}])
    assert find_duplicates(study) == []
    for system in "ab":
        call = {"id": f"call by {system}", "function": {"name": "add", "arguments": "2, 2"}}
        steps = [{"role": "assistant", "content": "", "tool_calls": [call]}]
        Answer.objects.filter(system__name=system).update(steps=steps)
    assert [pair.same for pair in find_duplicates(study)] == [3]


def test_the_report_says_what_is_counted_and_only_what_the_desk_showed():
    rate_turns([1, 2, 3] * 4)
    Answer.objects.filter(system__name="a").update(documents=[{"title": "", "text": "A source"}])
    Answer.objects.filter(unit__key="t1c0").update(thinking="Hm.")
    Study.objects.update(show_thinking=True)
    report = lay_out(results())
    assert report.sections[0].basis.endswith("Units: 24 · Conversations: 12")
    assert "the turns of 12 conversations" in report.statements[0]
    assert "the turns of 12 conversations (1 to 3 in each)" in report.methods
    assert "resamples of whole conversations" in report.methods
    assert "units’" not in report.methods
    assert "shown" not in report.methods

    Rating.objects.update(origin=Rating.Origin.DESK)
    methods = lay_out(results()).methods
    assert "answers (24) were shown with the earlier messages" in methods
    assert "answers (24) were shown with their retrieved documents" in methods
    assert "answers (2) have reasoning: say here whether it was shown" in methods
    assert "tool calls" not in methods


def test_a_study_without_conversations_has_no_word_of_them():
    rate_turns([1] * 3)
    found = results()
    assert tag_names(found.study) == []
    assert "conversation" not in export_table(found.study, "unit_scores").columns
    assert "onversation" not in repr(lay_out(found)).replace("has_conversations", "")
