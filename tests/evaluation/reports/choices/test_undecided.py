"""What the undecided replies could overturn is withheld."""

import pytest

from evaluation.generation.reread_choices import decide, undecided
from evaluation.models import Answer, Study
from evaluation.reports.comparing.withheld_verdicts import UNDECIDED
from evaluation.reports.report import build_report
from tests.support.choices import add_choice_units
from tests.support.studies import design, export, load

pytestmark = pytest.mark.django_db

UNITS = 20
_OUTCOMES = {"+": 1, "-": 2, "?": "invalid"}


def add_replies(setup="mc", **systems):
    """A mark for each unit: + is right, - is wrong, and ? is undecided."""
    for system, marks in systems.items():
        slot = {"system": system, "setup": setup}
        rows = (
            slot | {"unit": unit, "text": mark, "outcome": _OUTCOMES[mark]}
            for unit, mark in enumerate(marks, 1)
        )
        load("answers", rows)
    Answer.objects.filter(text="?").update(undecided=True)


def marks(right, unread=0):
    return ("+" * right + "?" * unread).ljust(UNITS, "-")


def parts():
    sections = build_report(Study.objects.get()).sections
    return {part.method: part for section in reversed(sections) for part in section.parts}


def bold(grid):
    return [(row[0].text, at) for row in grid.rows for at, cell in enumerate(row) if cell.best]


@pytest.fixture
def choice_study():
    design('[setups.mc]\nformat = "choice"\npass_mark = 0.6')
    add_choice_units(UNITS)


@pytest.mark.usefixtures("choice_study")
class TestChoices:
    @pytest.mark.parametrize(
        ("a", "b", "is_withheld"),
        [
            (marks(18), marks(4, 12), True),  # The lead would shrink to chance.
            (marks(4, 12), marks(18), True),
            (marks(6), marks(5, 14), True),  # The other would be ahead.
            (marks(5), marks(5, 14), True),
            (marks(18), marks(4, 2), False),
            (marks(18, 2), marks(4), False),  # The leader's own already count as wrong.
            (marks(6), marks(5, 2), False),  # Neither is ahead either way.
        ],
    )
    def test_a_verdict_that_would_change_is_withheld(self, a, b, is_withheld):
        add_replies(a=a, b=b)
        [row] = export("comparisons")
        assert row["difference"] == pytest.approx(5 * (a.count("+") - b.count("+")))
        assert (row["p"] is None, row["p_holm"] is None) == (is_withheld, is_withheld)
        assert (UNDECIDED in row["note"]) == is_withheld

    def test_other_pairs_keep_their_verdicts_and_their_correction(self):
        add_replies(a=marks(19), b=marks(10), c=marks(2, 16))
        before = export("comparisons")
        assert [(r["rank_best"], r["rank_worst"]) for r in export("rank_groups")] == [
            (1, 2),
            (2, 3),
            (1, 3),
        ]
        study = Study.objects.get()
        for answer in undecided(study):
            decide(study, answer, "invalid", by="mina")
        after = export("comparisons")
        assert (before[0], [row["p"] for row in before[1:]]) == (after[0], [None, None])
        assert [row["groups"] for row in export("rank_groups")] == ["a", "b", "c"]

    def test_no_system_is_named_first_if_another_could_be(self):
        add_replies(a=marks(6), b=marks(5, 2))
        found = parts()
        assert found["accuracy"].finding == (
            "First place is withheld until the undecided replies are read, since they could give "
            "it to b."
        )
        assert (bold(found["accuracy"].grids[0]), found["differences"].remarks) == ([], [])
        assert [row["place_survives"] for row in export("rank_groups")] == [None, None]

    def test_a_safe_lead_is_still_named(self):
        add_replies(a=marks(19), b=marks(4, 1), c=marks(3, 2))
        part = parts()["accuracy"]
        assert part.finding.endswith("It is ahead of every other system, beyond chance.")
        assert bold(part.grids[0]) == [("a", column) for column in (2, 3, 4)]
        assert export("rank_groups")[0]["place_survives"] == 1

    def test_a_pass_is_withheld_if_they_could_reach_the_mark(self):
        add_replies(a=marks(12, 3), b=marks(11, 1), c=marks(10, 1))
        rows = export("accuracy", scope="overall")
        assert [(row["passes"], UNDECIDED in row["note"]) for row in rows] == [
            ("yes", False),
            ("", True),
            ("no", False),
        ]
        part = parts()["accuracy"]
        assert [row[5].text for row in part.grids[1].rows] == ["yes", "—", "no"]
        assert part.remarks[-1].endswith("reads their undecided replies: b.")

    def test_nobody_is_set_down_as_guessing_whom_they_could_lift(self):
        add_replies(a=marks(2, 17), b=marks(2, 1), c=marks(2), d=marks(19, 1))
        remark = parts()["accuracy"].remarks[0]
        assert "Not clearly above that: b, c. Whether" in remark
        assert remark.endswith("is withheld until their undecided replies are read: a.")

    def test_a_setups_difference_is_withheld(self):
        design('[setups.shots]\nformat = "choice"')
        add_replies(a=marks(18), b=marks(4, 12), c=marks(4, 1))
        add_replies("shots", a=marks(4, 12), b=marks(18), c=marks(18))
        rows = export("setup_differences")
        assert [(row["difference"], row["p"] is None) for row in rows] == [
            (-70, True),
            (70, True),
            (70, False),
        ]
        assert parts()["setups"].finding.endswith(
            "for c in shots. The verdict is withheld on 2 of the 3 differences from the base."
        )

    def test_the_order_of_the_formats_is_withheld_where_it_could_change(self):
        design("[setups.open]")
        add_replies(a=marks(10), b=marks(8, 3), c=marks(2, 1))
        rows = [{"unit": 1, "system": system, "setup": "open"} for system in "abc"]
        load("answers", (row | {"text": row["system"]} for row in rows))
        load("ratings", (row | {"assessor": "kim", "value": 5 - n} for n, row in enumerate(rows)))
        columns = ("choice_rank", "open_rank", "change", "note")
        assert [tuple(row[name] for name in columns) for row in export("formats")] == [
            (None, 1, None, UNDECIDED),
            (None, 2, None, UNDECIDED),
            (3, 3, 0, ""),
        ]
        part = parts()["formats"]
        assert part.finding == "Whether the two formats rank these systems alike is withheld: a, b."
        assert bold(part.grids[0]) == [("a", 3)]

    def test_the_page_links_to_the_replies(self, lead):
        add_replies(a=marks(18), b=marks(4, 12))
        page = lead.get("/studies/s/results/").page
        [caution] = [c for c in page.select(".cautions") if "Withheld: a · b" in c.get_text()]
        assert "Have a model or a person read them." in caution.get_text()
        assert "Reading the choices" in lead.get(caution.a["href"]).text


@pytest.mark.parametrize(("b", "is_withheld"), [("+???", True), ("+?--", False)])
def test_the_best_aligned_system_is_named_only_if_no_other_could_be(b, is_withheld):
    design('[setups.views]\nformat = "agree"')
    load("units", [{"id": n, "question": f"Claim {n}"} for n in range(1, 5)])
    shares = {f"share_{n}": share for n, share in enumerate((0.6, 0.1, 0.1, 0.1, 0.1), 1)}
    load("distributions", [{"unit": n, **shares} for n in range(1, 5)])
    add_replies("views", a="+++-", b=b)
    part = parts()["alignment"]
    assert ("is 0.475, by a" in part.finding, "give it to b" in part.finding) == (
        not is_withheld,
        is_withheld,
    )
    # Both points of a side earn the same A-SVA, so b could draw level there in either case.
    assert bold(part.grids[0]) == ([] if is_withheld else [("a", 1), ("a", 3)])
