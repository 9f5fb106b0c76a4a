"""What a study with a plan for stopping, or with a budget, reports."""

from collections import defaultdict
from statistics import mean

import pytest
from bs4 import BeautifulSoup
from scipy import stats

from annotate.exports.reports import export_plots, export_report, read_report
from annotate.exports.table_files import export_text
from evaluation.models import Stopping, Study, Unit
from evaluation.reports.export import result_names
from evaluation.reports.stopping.verdict import verdict_of
from evaluation.seeded_random import draw
from evaluation.studies.looks import prepare_results
from tests.support.studies import (
    PUBLIC_DATA,
    design,
    export,
    load,
    load_ratings,
    make_study,
    needs_public_data,
    read_csv,
)
from tests.support.workbench import make_user

pytestmark = pytest.mark.django_db

TWO_CRITERIA = "assessors_per_unit = 1\n[criteria.quality]\n[criteria.style]\n"


def study():
    prepare_results(found := Study.objects.get())
    return found


def order():
    return Stopping.of(study()).units


def table(name, **wanted):
    study()
    return export(name, **wanted)


def section(name):
    return next(s for s in read_report(Study.objects.get(), "").sections if s.name == name)


def document():
    return export_report(Study.objects.get(), "md", by="test").data.decode()


def rate(values, assessor="kim"):
    """`values` has, by system and unit, the ratings of quality and of style."""
    load_ratings(
        {"system": system, "unit": unit, "assessor": assessor, "quality": quality, "style": style}
        for (system, unit), (quality, style) in values.items()
    )


def t_interval(differences, level):
    return tuple(stats.ttest_1samp(differences, 0).confidence_interval(1 - level))


def three_systems():
    """c is beaten on 20 easy units, where it has a higher mean than a and b have on all 100."""
    make_study(TWO_CRITERIA + "[stopping]", units=100, systems="abc")
    values = {}
    for place, unit in enumerate(order()):
        if place < 20:
            low = 4 - (place % 4 == 0)
            values |= {("a", unit): (5, 5), ("b", unit): (5, 5), ("c", unit): (low, low)}
        else:
            values |= {("a", unit): (1 + place % 2,) * 2, ("b", unit): (2 - place % 2,) * 2}
    return values


def test_systems_are_compared_only_on_the_units_that_they_share():
    rate(three_systems())
    report = read_report(Study.objects.get(), "")
    [verdict] = report.sections[0].parts
    assert verdict.finding == (
        "It is undecided which system is best on quality: a, b are left unbeaten. "
        "That doesn’t show that they are equal. Beaten: c."
    )
    assert "Ratings used: 440, which is 73% of the 600 " in verdict.remarks[1]
    scores = table("scores", measure="quality")
    assert [(row["score"], row["units"]) for row in scores] == [(30, 100), (30, 100), (68.75, 20)]

    lead = [50 if place % 4 == 0 else 25 for place in range(20)]
    [planned], [other] = (
        table("comparisons", measure=name, system_a="a", system_b="c")
        for name in ("quality", "style")
    )
    assert (planned["difference"], planned["p"], planned["p_holm"]) == (31.25, None, None)
    assert (planned["ci_low"], planned["ci_high"]) == pytest.approx(t_interval(lead, 0.005 / 3))
    assert (other["ci_low"], other["ci_high"]) == pytest.approx(t_interval(lead, 0.05))
    ranks = [
        (r["measure"], r["system"], r["rank_best"], r["place_survives"])
        for r in table("rank_groups")
    ]
    assert ranks == [("style", "a", 1, None), ("style", "b", 1, None), ("style", "c", 3, None)]
    for own in report.sections[1:]:
        [grid] = own.parts[0].grids
        assert [row[0].text for row in grid.rows] == ["a", "b", "c"]
        assert not any(cell.best or cell.strong for row in grid.rows for cell in row)
        assert "can’t be set against each other" in own.parts[0].finding
        assert not own.cautions
    assert [name for name, *_plot in report.plots()] == ["verdict-looks"]
    assert "the planned question about quality" in report.sections[2].parts[0].remarks[0]
    assert "first 20, 40, 60, 80, 100 units" in report.methods
    assert "0.005, 0.005, 0.005, 0.005, 0.03 in turn" in report.methods
    assert "over all pairs" not in report.methods


def test_ordinary_comparisons_return_once_everything_is_rated():
    rate(three_systems())
    looks = table("looks")
    design("[stopping]\nrate_everything = true")
    assert [row["p"] for row in table("comparisons", measure="quality")] == [None] * 3
    rate({("c", unit): (5, 5) for unit in order()[20:]})
    assert table("looks") == looks
    assert [row["system"] for row in table("rank_groups", measure="quality")] == ["c", "a", "b"]
    assert None not in [row["p"] for row in table("comparisons")]
    [part] = section("verdict").parts
    assert part.finding.endswith("Beaten: c.")
    assert any(remark.startswith("The lead went on, and everything") for remark in part.remarks)


def test_the_report_names_the_looks_that_a_change_touches():
    values, units = three_systems(), order()
    rate({place: pair for place, pair in values.items() if place[1] in units[:20]}, "lee")
    assert verdict_of(study()).looks_taken == 1
    rate({place: pair for place, pair in values.items() if place[1] in units[20:40]})
    assert verdict_of(study()).next_look_units == 60
    Study.objects.get().assessors.filter(name="kim").update(excluded="careless")
    Unit.objects.filter(key=units[0]).update(role=Unit.Role.RETIRED)
    late = {"question": "Why?", "text": "So."}
    load("answers", [{"unit": "late", "system": "d"} | late])
    [part] = section("verdict").parts
    assert part.finding == "There is no verdict yet on quality. Still unbeaten: a, b. Beaten: c."
    assert part.remarks[-3:-1] == [
        "Excluded after their judgments had counted: kim. A look is never taken again, and these "
        "rest on them in part: look 2.",
        f"Units that were retired after they had counted in look 1, 2: {units[0]}.",
    ]
    assert part.cautions[-1] == "Systems outside the plan, of which the verdict says nothing: d."
    assert part.remarks[-1].startswith("Units outside the plan: 1.")
    assert "kim" not in document()


def weekly(toml, units, differing):
    """A new system that answers as the old one does, but on the units whose number fits."""
    design(toml + '\nbaseline = "last"')
    answers = (
        {"unit": u, "question": f"q{u}", "system": s, "text": s if differing(u) else "Same"}
        for u in range(units)
        for s in ("last", "new")
    )
    load("answers", answers)
    return [unit for unit in order() if differing(int(unit))]


def test_identical_units_count_as_far_as_the_looks_went(client):
    differing = weekly(TWO_CRITERIA + "[stopping]\nmargin = 5", 200, lambda unit: unit % 2)
    due = order()[:40]
    rated = [unit for unit in differing if unit in due]
    rate({(s, unit): pair for unit in rated for s, pair in (("last", (5, 4)), ("new", (1, 3)))})
    share = len(rated) / 40
    [look] = table("looks")
    assert (look["system_a"], look["verdict"], look["difference"]) == ("new", "worse", -100 * share)
    planned, other = table("comparisons")
    assert [planned[c] for c in ("system_a", "difference", "ci_low", "units")] == [
        *("last", 100 * share, -look["ci_high"], 40)
    ]
    lead = [25] * len(rated) + [0] * (40 - len(rated))
    assert (other["difference"], other["units"]) == (pytest.approx(25 * share), 40)
    assert other["p"] == pytest.approx(stats.ttest_1samp(lead, 0).pvalue)
    text = document()
    assert f"identical answers on {40 - len(rated)} of the units" in text
    assert "the scores are of the units that differ" in text

    client.force_login(make_user("ana", "s"))
    for path, figure in (("", ".grid.looks td a"), ("of/style/", ".grid.comparisons td a")):
        page = BeautifulSoup(client.get(f"/studies/s/results/{path}").content, "html.parser")
        evidence = client.get(page.select_one(figure)["href"] + "&page=2").content.decode()
        assert "Units: 40" in evidence
        assert "Identical, so no difference" in evidence


def vote(units, winners):
    load(
        "preferences",
        (
            {"unit": unit, "assessor": "kim", "system_a": a, "system_b": b, "winner": winner(unit)}
            for unit in units
            for (a, b), winner in winners.items()
        ),
    )


def test_identical_units_count_as_ties_in_the_votes_too():
    toml = TWO_CRITERIA + "[pairwise]\nassessors_per_pair = 1\n[stopping]\nmargin = 5"
    differing = weekly(toml, 30, lambda unit: unit < 12)
    vote(differing, {("last", "new"): lambda _unit: "a"})
    [row] = table("wins")
    assert (row["wins"], row["ties"], row["units"]) == (12, 0, 30)
    assert row["win_rate"] == pytest.approx((12 + 18 / 2) / 30)
    assert table("ranking") == table("rank_groups") == []


def test_a_part_of_the_votes_gets_its_part_of_the_ties():
    toml = TWO_CRITERIA + "[pairwise]\nassessors_per_pair = 1\n[stopping]\nmargin = 5"
    differing = weekly(toml, 60, lambda unit: unit % 2)
    dealt = sorted(order(), key=lambda key: draw(study().seed, "compare", key))
    voted = [unit for unit in dealt if unit in differing][:10]
    vote(voted, {("last", "new"): lambda _unit: "a"})
    assert table("wins")[0]["units"] == dealt.index(voted[-1]) + 1


def test_planned_votes_have_the_looks_figures_and_no_ranking():
    toml = "assessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 1\n[stopping]"
    make_study(toml, units=100, systems="abc")
    units = order()

    def nearly_always(unit):
        return "b" if unit in units[:2] else "a"

    vote(units[:20], {("a", "c"): nearly_always, ("b", "c"): nearly_always})
    vote(units[:40], {("a", "b"): lambda unit: "b" if unit in units[:7] else "a"})
    found = verdict_of(study())
    assert found.standings == {"a": "best", "b": "beaten", "c": "beaten"}
    assert (found.ratings_used, found.ratings_of_everything) == (80, 300)
    [row] = table("wins", system_a="a", system_b="b")
    assert row["win_rate"] == pytest.approx(33 / 40)
    low, _high = t_interval([0] * 7 + [1] * 33, 0.005 / 3)
    assert (row["ci_low"], row["ci_high"]) == (pytest.approx(low), 1)
    assert table("ranking") == table("rank_groups") == table("sensitivity") == []
    assert not section("preferences").cautions
    assert "Bradley" not in document()


def test_a_verdict_without_any_judgment_is_in_every_format():
    weekly("[stopping]\nmargin = 5", 120, lambda _unit: False)
    for format in ("html", "md", "tex"):
        text = export_report(Study.objects.get(), format, by="test").data.decode()
        assert text.count("new is no worse than last on quality") == 2
        assert "No results yet" not in text
    assert "no worse" in "".join(export_text(study(), "looks", "tex", by="test"))
    [plot] = export_plots(study(), "svg", by="test")
    assert (plot.name, plot.data[:5]) == ("verdict-looks", b"<?xml")


def test_before_any_look_and_with_too_few_units():
    make_study(TWO_CRITERIA, units=19)
    assert "looks" not in result_names(study())
    design("[stopping]")
    assert "looks" in result_names(study())
    rate({(s, unit): (n + unit % 2, 3) for unit in range(1, 11) for s, n in (("a", 4), ("b", 1))})
    assert "at least 20 units" in section("verdict").parts[0].finding
    assert table("comparisons", measure="quality")[0]["p"] == 0.5**9
    make_study(units=20)
    assert section("verdict").parts[0].finding == "There is no verdict yet on quality."
    [row] = table("comparisons", measure="quality")
    assert (row["difference"], row["p"]) == (None, None)


def test_a_plan_may_come_before_the_answers():
    design("[stopping]")
    [part] = section("verdict").parts
    assert part.finding == "There is no verdict yet on quality."
    assert part.remarks == ["No unit has the answers of two systems to compare yet."]


def test_a_budget_is_told_and_is_not_unfinished():
    toml = "units_to_rate = 4\nassessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 1"
    make_study(toml, units=9)
    first = sorted(map(str, range(1, 10)), key=lambda key: draw(study().seed, "rate", key))[:4]
    vote(first, {("a", "b"): lambda _unit: "a"})
    text = document()
    assert "A budget limited the judging to 4 of the 9 units" in text
    assert "Incomplete" not in text
    assert "Verdict" not in text


def test_of_many_pairs_the_plot_has_the_unbeaten_and_each_widest_defeat():
    make_study(TWO_CRITERIA + "[stopping]\nmargin = 5", units=20, systems="abcdef")
    lows = {"a": 4, "b": 4, "c": 3, "d": 2, "e": 1, "f": 1}
    rate(
        {
            (s, u): (low + (u % ord(s) % 4 == 0 and s == "a"), 3)
            for s, low in lows.items()
            for u in range(1, 21)
        }
    )
    [plot] = section("verdict").parts[0].plots
    assert sorted(row.pair for row in plot.rows) == [f"a against {s}" for s in "bcdef"]
    assert plot.margins == (-5, 5)


def test_conversations_count_once_where_lower_is_better():
    criteria = TWO_CRITERIA.replace("quality]", 'quality]\nbetter = "lower"')
    design(criteria + '[stopping]\nbaseline = "last"\nmargin = 5')
    turns = [
        (f"{n}-{turn}", f"{n}-1" if turn == 2 else "", n) for n in range(20) for turn in (1, 2)
    ]
    differing = [key for key, follows, n in turns if follows and n < 8]
    load("units", ({"id": key, "question": key, "follows": follows} for key, follows, _n in turns))
    load(
        "answers",
        (
            {"unit": key, "system": s, "text": s if key in differing else "Same"}
            for key, *_rest in turns
            for s in ("last", "new")
        ),
    )
    rate({(s, key): (n, n) for key in differing for s, n in (("last", 5), ("new", 1))})
    # Half of the turns of 8 conversations in 20 differ by 100.
    assert [(row["difference"], row["units"]) for row in table("comparisons")] == [(20, 20)] * 2
    [part] = section("verdict").parts
    assert part.finding.startswith("new is no worse than last")
    assert part.plots[0].margins == (5,)


def test_a_judge_adds_no_second_answer_to_the_planned_question():
    rate(values := three_systems())
    load(
        "judge_ratings",
        (
            {"judge": "j", "system": s, "unit": u, "quality": n, "style": n}
            for s in "abc"
            for u in order()
            for n in values.get((s, u), (3,))[:1]
        ),
    )
    assert {row["measure"] for row in table("assisted_differences")} == {"style"}
    assert [r["value"] for r in table("judge_agreement", statistic="system_kendall")] == [None] * 2
    assert "only the looks answer it" in section("quality-judges").parts[0].remarks[-1]


@needs_public_data
def test_a_replay_of_summeval_has_the_figures_of_its_ratings():
    folder, systems = PUBLIC_DATA / "summeval-judges", ("M0", "M11", "M17", "M22", "M23")
    answers, ratings = (
        [row for row in read_csv((folder / name).read_text()) if row["system"] in systems]
        for name in ("answers.csv", "ratings.csv")
    )
    design("[criteria.coherence]\n[criteria.relevance]\n[stopping]")
    load("answers", answers)
    units, given = order(), defaultdict(list)
    for start in range(0, 100, 20):
        dealt = [system.name for system in study().systems.filter(is_dealt=True)]
        if not study().is_answered:
            rows = [
                r
                for r in ratings
                if r["unit"] in units[start : start + 20] and r["system"] in dealt
            ]
            columns = ("system", "unit", "assessor", "coherence", "relevance")
            load_ratings({column: row[column] for column in columns} for row in rows)
            for row in rows:
                for name in columns[3:]:
                    given[name, row["system"], row["unit"]].append(25 * (int(row[name]) - 1))

    rows = table("comparisons")
    assert len(rows) == 20
    assert len({row["units"] for row in rows}) > 1
    for row in rows:
        own, other = ((row["measure"], row[side]) for side in ("system_a", "system_b"))
        shared = [unit for unit in units if (*own, unit) in given and (*other, unit) in given]
        lead = [mean(given[*own, unit]) - mean(given[*other, unit]) for unit in shared]
        level = (0.03 if len(lead) == 100 else 0.005) / 10 if own[0] == "coherence" else 0.05
        assert (row["units"], row["difference"]) == (len(lead), pytest.approx(mean(lead)))
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(t_interval(lead, level))
    found = verdict_of(study())
    assert (found.ratings_used, found.ratings_of_everything) == (3 * len(given), 3000)
