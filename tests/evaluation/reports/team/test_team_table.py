import io
import zipfile

import openpyxl
import pytest

from annotate.exports.reports import export_report
from annotate.exports.tables import read_table, table_names
from evaluation.assessing.team import exclude
from evaluation.models import Study, Unit
from tests.support.desk import Visitor
from tests.support.studies import design, load, load_ratings, make_study

pytestmark = pytest.mark.django_db


def team(*columns):
    table = read_table(Study.objects.get(), "team")
    rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    return {row["assessor"]: tuple(row[name] for name in columns) for row in rows}


def test_identical_answers_are_paid_once_and_untimed_work_has_no_hours():
    design("")
    load("answers", "unit,question,system,text\n1,q,a,same\n1,q,b,same\n1,q,c,other")
    kim, lee = Visitor("kim"), Visitor("lee")
    kim.save(dict.fromkeys(kim.fields, 3), seconds=900)
    lee.save(dict.fromkeys(lee.fields, 3))
    Visitor("park")
    assert team("units", "judgments", "hours", "rated") == {
        "kim": (1, 2, 0.5, 1),
        "lee": (1, 2, None, 1),
        "park": (0, 0, None, 0),
    }


def test_work_that_the_results_leave_out_is_still_paid():
    study = make_study(units=3, systems="a")
    study.units.filter(key="1").update(role=Unit.Role.PRACTICE)
    kim = Visitor("kim")
    for _unit in range(2):
        assert kim.save(dict.fromkeys(kim.fields, 3), seconds=360) == [""]
        kim.resume()
    assert kim.save({"skip": ""}, seconds=180) == [""]
    study.units.exclude(key="1").update(role=Unit.Role.RETIRED)
    exclude(study.assessors.get(), reason="left")
    assert team("units", "judgments", "hours", "excluded") == {"kim": (2, 2, 0.25, "left")}


def test_a_review_is_paid_once_however_often_it_is_sent():
    design("")
    load("units", "id,question,role\n1,q,draft")
    kim = Visitor("kim")
    form = {"version": kim.page.select_one("[name=version]")["value"], "question": "q"}
    for _time in range(2):
        kim.client.post(kim.path, form | {"accept": "", "seconds": "900"})
    assert team("units", "judgments", "hours") == {"kim": (1, 1, 0.25)}


def test_loaded_seconds_count_once_for_what_was_shown():
    design("[criteria.x]\n[criteria.y]")
    load("answers", "unit,question,system,text\n1,q,a,same\n1,q,b,same\n1,q,c,other")
    load("answers", "unit,question,system,text\n2,r,a,one\n2,r,b,two")
    load_ratings("unit,system,assessor,x,y,seconds\n1,a,kim,1,2,900\n1,c,kim,3,4,900")
    load_ratings("unit,system,assessor,x,seconds\n1,c,lee,1,900\n2,a,lee,1,900\n2,b,lee,1,900")
    assert team("units", "judgments", "hours") == {"kim": (1, 4, 0.5), "lee": (2, 3, 0.75)}


def test_votes_and_their_columns_come_only_with_votes():
    study = make_study("[pairwise]", units=1)
    assert "compared" not in read_table(study, "team").columns
    kim = Visitor("kim")
    kim.save(dict.fromkeys(kim.fields, 3), seconds=450)
    kim.resume().save(dict.fromkeys(kim.fields, "left"), seconds=900)
    columns = ("units", "judgments", "hours", "compared", "seconds_per_pair")
    assert team(*columns) == {"kim": (1, 3, 0.5, 1, 900)}


def test_it_is_listed_with_assessors_and_never_published():
    study = make_study()
    assert "team" not in table_names(study)
    Visitor("kim").finish_all()
    assert "team" in table_names(study)
    bundle = zipfile.ZipFile(io.BytesIO(export_report(study, "zip", by="t").data))
    assert not [name for name in bundle.namelist() if "team" in name]
    book = openpyxl.load_workbook(io.BytesIO(export_report(study, "xlsx", by="t").data))
    assert "team" not in book.sheetnames
