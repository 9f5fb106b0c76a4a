"""Nothing that an assessor can reach says anything of a judge."""

import pytest

from tests.annotate.desk.test_blindness import MARK, Witness, crawl
from tests.support.desk import Visitor
from tests.support.judge_rows import give_values, give_verdicts, judge
from tests.support.studies import export, make_study
from tests.support.workbench import address, routes

pytestmark = pytest.mark.django_db


def test_no_marker_in_a_judge_reaches_an_assessor():
    told = f'model = "{MARK}"\ninstructions = "{MARK}"\nbase_url = "http://{MARK}.example/v1"'
    study = make_study(f"[pairwise]\n[judges.{MARK}]\n{told}")
    give_values(MARK, reason=MARK)
    give_verdicts(MARK, reason=MARK)
    form = f"/studies/s/design/judges/{judge(MARK).pk}/"

    kim = Visitor("kim", client=(witness := Witness()))
    for value in ("4", "4", "left", "left"):
        crawl(witness, kim.resume().path)
        kim.save({kim.fields[0]: "99"})
        kim.finish_unit(lambda *texts, value=value: value)
    tables = [f"/studies/s/tables/judge_{name}.csv" for name in ("ratings", "preferences")]
    crawl(witness, kim.link, form, *tables, *(address(route, study) for route in routes()))
    assert witness.leaks() == []
    assert (len(export("ratings")), len(export("preferences"))) == (4, 2)

    Visitor("mina", role="lead", client=(witness := Witness())).get(form)
    assert form in witness.leaks()
