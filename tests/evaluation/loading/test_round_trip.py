"""What Nunchi writes, it reads back."""

import pytest
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from evaluation.loading.blank_tables import blank_table
from evaluation.loading.load import load_table
from evaluation.loading.loaders import LOADERS
from evaluation.models import Study
from evaluation.tables.table import Table
from evaluation.tables.writing import FORMATS, write_file
from evaluation.text import clean_name
from tests.evaluation.tables.files import texts
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db


def is_name(text):
    try:
        return bool(clean_name(text))
    except ValueError:
        return False


names = texts.filter(is_name).map(clean_name)
filled = texts.filter(str.strip)


@st.composite
def studies(draw):
    """Every raw table, with any text wherever text may stand."""
    unit, a, b, assessor, criterion, setup = draw(
        st.lists(names, min_size=6, max_size=6, unique=True)
    )

    def free(*columns):
        return {column: draw(texts) for column in columns}

    seconds = {"seconds": draw(st.floats(0, 1e6))}
    slot = {"unit": unit, "setup": setup}
    rating = slot | {"system": a, "criterion": criterion, "value": 4} | free("comment")
    options = {"option_1": draw(filled), "option_2": draw(filled), "correct": 2}
    return {
        "units": [
            {"id": unit, "question": draw(filled), "category": draw(names), **options}
            | free("context", "statement", "reference", "rationale", f"tag {draw(names)[:50]}")
        ],
        "answers": [
            slot
            | {"system": system, "messages": [{"role": "user", "content": draw(texts)}], **seconds}
            | free("text", "thinking", "explanation")
            for system in (a, b)
        ],
        "ratings": [rating | {"assessor": assessor, "item": draw(names), **seconds}],
        "preferences": [
            slot
            | {"system_a": a, "system_b": b, "assessor": assessor, "winner": "b"}
            | free("comment")
        ],
        "respondents": [{"assessor": assessor} | free("excluded", "age")],
        "settlements": [rating | {"lead": draw(names)}],
    }


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=12, phases=[Phase.generate])
@given(studies())
def test_export_then_load_changes_nothing(format, tables):
    with transaction.atomic():
        for table, rows in tables.items():
            load(table, rows, scales=["1-5"] if table == "ratings" else [])
        for table, rows in tables.items():
            file = {"table": table, "data": exported(table, format), "file_name": f"t.{format}"}
            file["scales"] = ["1-5"] if table == "ratings" else []
            load_table(slug="copy", **file)
            assert load_table(slug="s", **file).tallies[table].unchanged == len(rows)
        assert [export(table, "copy") for table in tables] == [export(table) for table in tables]
        transaction.set_rollback(True)


def test_a_tag_that_is_named_like_a_column_stays_a_tag():
    chosen = [("other", "role"), ("other", "보기1"), ("other", "choices")]
    load("units", "id,question,role,보기1,choices\n1,q,a,b,c\n", columns=chosen)
    load("units", export("units"), "copy")
    assert export("units", "copy") == export("units")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("toml", [None, "[criteria.tact]\nmax = 3\n[criteria.wit]\n[setups.x]"])
def test_every_template_loads_once_filled_in(format, toml):
    make_study(toml) if toml else design("")
    for table in (table for table in LOADERS if table not in ("rubrics", "spans")):
        blank = blank_table(table, Study.objects.get())
        rows = [[2 if cell is None else cell for cell in row] for row in blank.rows]
        data = b"".join(write_file(Table(blank.columns, rows), format))
        summary = load_table(slug="s", table=table, data=data, file_name=f"t.{format}")
        tally = summary.tallies[table]
        assert (tally.added + tally.changed, "criteria" in summary.created) == (len(rows), False)
