"""The report as a lead reads it, down to the answers behind a figure."""

from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.sample import sample_study
from evaluation.models import Answer, Study
from evaluation.reports.report import build_report
from tests.support.choices import add_choice_units
from tests.support.desk import Visitor
from tests.support.report_pages import read_report
from tests.support.studies import add_answers, design, export, load, load_ratings, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db

RESULTS = "/studies/s/results/"


def rate(values, units=8, **more):
    """`values` gives each assessor's rating from a unit and a system."""
    systems = list(Study.objects.get(slug="s").systems.values_list("name", flat=True))
    rows = (
        {"unit": u, "system": s, "assessor": name, "value": value(u, s), **more}
        for name, value in values.items()
        for u in range(1, units + 1)
        for s in systems
    )
    load_ratings(rows)


def vote(*rows):
    load("preferences", "unit,system_a,system_b,assessor,winner,left\n" + "\n".join(rows))


def test_systems_that_cannot_be_told_apart_are_not_ordered(lead):
    make_study(units=8, systems="abc")
    scale = {"a": (5, 4, 4), "b": (4, 5, 4), "c": (1, 2, 1)}
    rate(dict.fromkeys(("kim", "lee", "park"), lambda u, s: scale[s][u % 3]))
    read_report(lead)
    assert "b has the highest score, 84.38. It can’t be told apart from a." in lead.text
    assert "2 of the 3 pairs of systems can be told apart" in lead.text
    assert "Leaving out any one assessor changes no conclusion" in lead.text
    assert lead.all(".grid.scores tbody td:first-of-type") == ["1–2", "1–2", "3"]
    assert lead.all(".intervals b") == ["a", "a", "b"]
    assert lead.all(".cautions") == []


def test_a_conclusion_that_hangs_on_one_assessor_is_named(lead):
    make_study(units=8)
    rate(
        {
            "kim": lambda u, s: 3,
            "lee": lambda u, s: 3,
            "park": lambda u, s: {"a": 5, "b": 1 + u % 2}[s],
        }
    )
    [change] = export("sensitivity")
    assert (change["without"], change["better"], change["better_without"]) == (
        "park",
        "a",
        "neither",
    )
    assert "without them: park (1). None is reversed." in read_report(lead).text


def test_leaving_one_out_equals_excluding_them():
    sample_study()
    design("use_settled = true", "sample")
    load("settlements", "unit,system,value\n1,Otter,1\n2,Heron,5", "sample")
    changes = export("sensitivity", "sample", measure="understanding")

    def better():
        return {
            (r["system_a"], r["system_b"]): "ab"[r["difference"] < 0]
            if r["p_holm"] < 0.05
            else "neither"
            for r in export("comparisons", "sample")
        }

    before, expected = better(), []
    for name in [row["assessor"] for row in export("respondents", "sample")]:
        load("respondents", [{"assessor": name, "excluded": "a test"}], "sample")
        expected += [(name, *pair, v) for pair, v in better().items() if v != before[pair]]
        load("respondents", [{"assessor": name, "excluded": ""}], "sample")
    found = [(c["without"], c["system_a"], c["system_b"], c["better_without"]) for c in changes]
    assert found == expected


def test_what_is_missing_is_said_and_listed(lead):
    design("assessors_per_unit = 2")
    add_answers(3, "a")
    add_answers(2, "b")
    load_ratings("unit,system,assessor,value\n1,a,k,1\n1,a,l,2\n1,b,k,3\n1,b,m,3\n2,a,k,4")
    assert [(g["system"], g["unit"], g["gap"]) for g in export("gaps")] == [
        ("a", "2", "few_ratings"),
        ("a", "3", "no_rating"),
        ("b", "2", "no_rating"),
        ("b", "3", "no_answer"),
    ]
    cautions = read_report(lead).all(".cautions p")
    assert [caution.partition(":")[0] for caution in cautions[:5]] == ["Incomplete"] * 3 + [
        "Unbalanced"
    ] * 2
    assert "on 1 of 2 units" in cautions[4]


def test_votes_are_checked_for_side_length_and_against_the_ratings(lead):
    answers = [(u, s, "long answer" if s == "b" else " short  ") for u in (1, 2, 3) for s in "ab"]
    load("answers", [{"unit": u, "question": "q", "system": s, "text": t} for u, s, t in answers])
    vote("1,a,b,k,a,a", "1,b,a,l,b,a", "2,a,b,k,b,b", "2,a,b,l,b,", "3,a,b,k,b,b", "3,a,b,l,tie,a")
    rate({"k": lambda u, s: 3 + (s == "a" and u < 3)}, units=3)
    assert [(b["bias"], b["share"], b["votes"]) for b in export("biases")] == [
        ("left", 0.75, 4),
        ("longer", 0.6, 5),
    ]
    assert [row["verdict"] for row in export("crosschecks")] == ["agree", "disagree", "level"]
    assert [row["share"] for row in export("unit_shares", system="b")] == [0, 1, 0.75]
    assert "Against a, b is preferred on 2 of 3 units, and loses on 1." in read_report(lead).text
    assert "opposite ways for 1 of the 2 pairs" in lead.text


def test_every_figure_opens_its_evidence():
    sample_study()
    load("error_tags", "unit,system,error_type\n1,Otter,literal", "sample")
    lead = read_report(Browser(make_user("mina", "sample")), "sample")
    kinds = {}
    for link in lead.page.select(".grid a"):
        query = parse_qs(urlsplit(link["href"]).query)
        kinds[str(query.get("measure")), *sorted(query)] = link["href"]
    assert len(kinds) > 12
    for address in kinds.values():
        assert lead.get(address).all(".said"), address


def test_a_cells_answers_come_worst_or_best_first_with_their_comments(lead):
    make_study(units=3)
    load("units", "id,question,source\n1,question 1,tv\n2,question 2,tv\n3,question 3,book")
    rate({"kim": lambda u, s: 6 - u, "lee": lambda u, s: 2}, units=3, comment="<i>So")
    lead.get(RESULTS).press("Show", by="source")
    assert lead.all(".grid.scores thead th")[-2:] == ["tv", "book"]
    lead.follow("56.25")
    assert lead.all(".masthead strong") == ["Score 50.00", "Score 62.50"]
    assert lead.all(".given li")[:2] == ["4 kim <i>So", "2 lee <i>So"]
    assert lead.follow("Best first").all(".answer") == ["answer 1 a", "answer 2 a"]
    assert lead.follow("Unit 1").all(".answer") == ["answer 1 a", "answer 1 b"]

    assert lead.follow("Unit by unit").all("tbody a") == ["question 3", "question 2", "question 1"]
    assert lead.press("Show", order="divisive").all("tbody tr")[0].endswith("62.500.00 53.03")


def test_answers_are_tagged_with_error_types_and_counted_by_system(lead):
    make_study()
    path = f"{RESULTS}units/{Answer.objects.first().unit_id}/"
    a, b = Answer.objects.order_by("id").values_list("id", flat=True)[:2]
    for answer, fields in ((a, {"new": "Literal"}), (b, {"new": "literal"}), (b, {"new": "Rude"})):
        lead.client.post(path, {"answer": answer, **fields})
    assert read_report(lead).all(".error_counts tbody tr") == ["a102", "b112"]
    lead.get(path).press("Literal")
    assert [row["tagged"] for row in export("error_counts")] == [0, 0, 1, 1]


def test_the_methods_paragraph_tells_what_was_really_done():
    make_study("assessors_per_unit = 2", units=3)
    Answer.objects.filter(system__name="a").update(parameters={"model": "m", "temperature": 0.7})
    for name in ("kim", "lee"):
        Visitor(name).finish_all(lambda text: int(text.split()[1]))
    text = build_report(Study.objects.get()).methods
    for fact in (
        "2 systems (a, b) on 3 units",
        "Answers of a were generated with temperature = 0.7.",
        "2 assessors rated 6 answers on quality (1 to 5), giving 12 ratings, 2 for each",
        "without the systems’ names",
        "ordinal α was 1.000",
    ):
        assert fact in text
    assert "Bradley" not in text

    add_answers(1, "a", "other")
    load_ratings("unit,system,assessor,value\n1,a,k,3", "other")
    text = build_report(Study.objects.get(slug="other")).methods
    assert ("loaded from files" in text, "random order" in text, "Holm" in text) == (
        True,
        False,
        False,
    )


VARIED = {"kim": lambda u, s: 1 + u % 5, "lee": lambda u, s: 1 + (u + ord(s)) % 5}


@pytest.mark.parametrize(
    ("units", "systems", "judge", "explanations"),
    [
        (2, "ab", lambda: None, ["No results yet"]),
        (
            8,
            "ab",
            lambda: rate({"kim": VARIED["lee"]}),
            ["There is one assessor", "No item has two assessors"],
        ),
        (8, "a", lambda: rate(VARIED), ["Only one system has a score"]),
        (1, "ab", lambda: rate(VARIED, units=1), ["only one unit is rated", "can’t be resampled"]),
        (
            8,
            "ab",
            lambda: rate(dict.fromkeys(VARIED, lambda u, s: 4)),
            ["is shared by a, b", "No two systems can be told apart", "Every judgment is the same"],
        ),
        (2, "ab", lambda: vote("1,a,b,k,a,", "2,a,b,k,a,"), ["never lost", "can’t be told apart"]),
        (2, "abcd", lambda: vote("1,a,b,k,a,", "2,c,d,l,tie,"), ["2 groups that never met"]),
    ],
    ids=["none", "one assessor", "one system", "one unit", "equal", "unbeaten", "never met"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_thin_data_gives_a_page_that_explains_itself(lead, units, systems, judge, explanations):
    make_study(units=units, systems=systems)
    judge()
    read_report(lead)
    assert [words for words in explanations if words not in lead.text] == []
    assert not {"nan", "None", "inf"} & set(lead.text.replace(".", " ").split())
    assert b"nan%" not in lead.content
    for address in {link["href"] for link in lead.page.select(".grid a, .chips a")}:
        assert lead.get(address).status == 200, address


def test_a_criterion_called_preference_is_kept_apart_from_the_votes(lead):
    make_study("[criteria.preference]", units=8)
    rate(VARIED)
    vote("1,a,b,k,a,")
    assert {row["measure"] for row in export("agreement")} == {"preference", "preference (votes)"}
    assert read_report(lead).status == 200


def rate_some(**by_system):
    """Each system's ratings by unit, from two assessors who agree."""
    rows = (
        {"unit": unit, "system": system, "assessor": name, "value": value}
        for system, values in by_system.items()
        for unit, value in values.items()
        for name in ("kim", "lee")
    )
    load_ratings(rows)


def test_ranks_follow_the_shared_units_where_the_means_mislead(lead):
    make_study(units=20)
    rate_some(a={u: 5 if u < 9 else 1 for u in range(1, 21)}, b={u: 3 + u % 2 for u in range(1, 9)})
    rows = [
        (r["system"], r["rank_best"], r["groups"], r["order_survives"])
        for r in export("rank_groups")
    ]
    assert rows == [("a", 1, "a", None), ("b", 2, "b", None)]
    assert "Go by the ranks" in read_report(lead).text
    assert lead.all(".intervals") == []
    assert b"Unbalanced" in lead.get("/studies/s/tables/comparisons.md").content


def test_rated_groups_that_share_no_unit_are_ranked_apart(lead):
    make_study(units=16, systems="abcd")
    early, late = range(1, 9), range(9, 17)
    high, low = ({u: base + u % 2 for u in (*early, *late)} for base in (4, 1))
    rate_some(
        **{
            s: {u: v[u] for u in units}
            for s, v, units in zip("abcd", (high, low) * 2, (early, early, late, late), strict=True)
        }
    )
    assert [(r["rank_best"], r["groups"]) for r in export("rank_groups")] == list(
        zip((1, 2, 1, 2), "abcd", strict=True)
    )
    assert "there is no one ranking" in read_report(lead).text
    assert "Not compared, because they share no unit: a · c" in lead.text


def test_level_systems_have_no_order_and_an_unbeaten_one_no_interval():
    make_study(units=12, systems="abc")
    vote(
        *(
            f"{u},{pair},k,{won},"
            for u in range(1, 13)
            for pair, won in (("a,b", "a"), ("a,c", "a"), ("b,c", "tie"))
        )
    )
    assert [(r["place_survives"], r["order_survives"]) for r in export("rank_groups")] == [
        (1, None),
        (None, None),
        (None, None),
    ]
    assert {row["ci_high"] for row in export("ranking")} == {None}


def test_a_clear_win_against_the_ranking_is_called_out(lead):
    make_study(units=30, systems="abc")
    vote(
        *(f"{u},a,b,k,b," for u in range(1, 8)),
        *(f"{u},{rest}," for u in range(1, 31) for rest in ("a,c,k,a", "b,c,k,tie")),
    )
    assert export("ranking")[0]["system"] == "a"
    cautions = read_report(lead).all(".cautions p")
    assert "met on 30 units and others on 7" in cautions[0]
    assert cautions[1].endswith("b against a (7–0).")


def test_assessors_who_split_the_trials_unevenly_are_noticed(lead):
    load(
        "answers",
        [
            {"unit": 1, "question": "q", "system": s, "trial": t, "text": "t"}
            for s in "ab"
            for t in (1, 2)
        ],
    )
    rows = "a,1,k\na,1,l\na,2,k\nb,1,k\nb,2,l".replace("\n", ",1,3\n") + ",1,3"
    load_ratings(f"system,trial,assessor,unit,value\n{rows}")
    assert "on 1 of 1 units" in read_report(lead).text


def test_the_page_takes_as_many_queries_for_many_units_as_for_few(lead):
    def queries(first, count):
        add_choice_units(count, first)
        slots = [{"unit": unit, "system": s} for unit in range(first, first + count) for s in "ab"]
        load("answers", [slot | {"setup": "pick", "text": "1"} for slot in slots])
        load("answers", [slot | {"setup": "open", "text": f"to {slot}"} for slot in slots])
        load_ratings([slot | {"setup": "open", "assessor": "kim", "value": 2} for slot in slots])
        lead.get(RESULTS)
        with CaptureQueriesContext(connection) as captured:
            assert "Multiple choice" in lead.get(RESULTS).text
        return len(captured)

    design('[setups.open]\n[setups.pick]\nformat = "choice"')
    assert queries(1, 4) == queries(5, 20)
