import pytest
from django.db import connection

from tests.support.studies import load


def test_postgresql_plans_for_loaded_rows_after_a_preview(db):
    if connection.vendor != "postgresql":
        pytest.skip("DATABASE_URL is not set")
    rows = [{"unit": n, "question": f"q{n}", "system": "a", "text": "t"} for n in range(500)]
    load("answers", rows, dry_run=True)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE evaluation_answer")
        load("answers", rows)
        cursor.execute("EXPLAIN (FORMAT JSON) SELECT * FROM evaluation_answer")
        assert cursor.fetchone()[0][0]["Plan"]["Plan Rows"] == 500
