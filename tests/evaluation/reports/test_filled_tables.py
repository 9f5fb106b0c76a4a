"""The tables that are offered are those that have rows."""

import io

import openpyxl
import pytest

from annotate.exports.reports import export_report
from annotate.exports.tables import ROUNDS, TABLES, read_table, table_names
from annotate.sample import sample_study
from evaluation.models import Study
from evaluation.reports.export import RESULTS, result_table
from evaluation.reports.filled_tables import filled_tables
from evaluation.reports.results import Results
from tests.support.choices import add_choice_units
from tests.support.every_type import EVERY_TYPE, add_every_type
from tests.support.judge_rows import give_values, give_verdicts
from tests.support.stopping import near_first_look, rate
from tests.support.studies import design, load, make_study

pytestmark = pytest.mark.django_db


def one_system():
    make_study("assessors_per_unit = 1", systems="a")
    rate((1, 2), "a")


def an_answer_to_paste():
    make_study()
    load("units", [{"id": 3, "question": "question 3"}])


def level_systems():
    make_study("assessors_per_unit = 2")
    for assessor in ("kim", "lee"):
        rate((1, 2), "ab", by=assessor, value=lambda _text: 3)


def assessors_apart():
    make_study("assessors_per_unit = 1")
    rate((1,), "ab", by="kim")
    rate((2,), "ab", by="lee")


def only_excluded():
    level_systems()
    Study.objects.get().assessors.update(excluded="careless")


def votes(toml="", units=2):
    make_study(toml, units=units)
    pair = {"system_a": "a", "system_b": "b", "winner": "a"}
    rows = (pair | {"unit": u, "assessor": who} for u in range(1, units + 1) for who in "kl")
    load("preferences", rows)


def votes_by_group_with_ratings():
    votes()
    load("respondents", [{"assessor": "k", "age": "20s"}, {"assessor": "l", "age": "30s"}])
    rate((1, 2), "ab")


def choices():
    design('[setups.one]\nformat = "choice"\n[setups.two]\nformat = "choice"')
    add_choice_units(2)
    slots = ((u, setup) for u in (1, 2) for setup in ("one", "two"))
    load("answers", [{"unit": u, "system": "a", "setup": s, "text": "(1)"} for u, s in slots])


def survey(*, answered=True):
    design('[setups.agree]\nformat = "agree"')
    load("units", [{"id": u, "question": f"It is {u}.", "category": "pq"[u % 2]} for u in (1, 2)])
    load("opinions", [{"unit": u, "assessor": who, "value": u} for u in (1, 2) for who in "kl"])
    if answered:
        load("respondents", [{"assessor": "k", "age": "20s"}, {"assessor": "l", "age": "30s"}])
        load("population", [{"attribute": "age", "level": a, "share": 0.5} for a in ("20s", "30s")])
        load("answers", [{"unit": u, "system": "a", "text": "(2)"} for u in (1, 2)])


def judge_alone():
    make_study("[judges.j]")
    give_values()


def judge_and_assessors():
    votes("[judges.j]")
    rate((1, 2), "ab")
    give_values()
    give_verdicts()


def judge_of_labels():
    make_study('[criteria.c]\ntype = "labels"\nchoices = ["x", "y"]\n[judges.j]')
    give_values(value=["x"])


STUDIES = {
    "bare": lambda: design(""),
    "unrated": lambda: make_study(EVERY_TYPE + "[judges.j]"),
    "stopped": lambda: near_first_look(left=0),
    "before_a_look": near_first_look,
    "stopped_on_votes": lambda: votes(
        "assessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 2\n[stopping]", 34
    ),
    "unanswered_survey": lambda: survey(answered=False),
    **{
        make.__name__: make
        for make in (
            *(one_system, level_systems, assessors_apart, only_excluded, add_every_type, votes),
            *(votes_by_group_with_ratings, choices, survey, sample_study),
            *(an_answer_to_paste, judge_alone, judge_and_assessors, judge_of_labels),
        )
    },
}


@pytest.mark.parametrize("kind", STUDIES)
def test_exactly_the_tables_with_rows_are_listed(kind):
    STUDIES[kind]()
    study = Study.objects.get()
    listed, results = table_names(study), Results(study)
    tables = {
        name: result_table(results, name) if name in RESULTS else read_table(study, name)
        for name in TABLES
        # It has a row even for a study that is in no series.
        if name != ROUNDS
    }
    assert listed == [name for name, table in tables.items() if list(table.rows)]


def test_the_list_leaves_the_intervals_uncomputed():
    votes_by_group_with_ratings()
    study = Study.objects.get()
    assert "agreement" in filled_tables(results := Results(study))
    assert not {"scores", "agreement", "wins", "power", "pair_matrices"} & vars(results).keys()


def test_the_workbook_has_no_empty_sheet():
    one_system()
    book = openpyxl.load_workbook(
        io.BytesIO(export_report(Study.objects.get(), "xlsx", by="t").data)
    )
    assert " ".join(book.sheetnames) == (
        "about main_table scores unit_scores rank_groups agreement power"
    )
