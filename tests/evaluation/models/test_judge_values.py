"""A judge's values go with what it read, by every route, and the lead is told."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from evaluation.models import Answer, JudgeCall, JudgePreference, JudgeRating, Study, Unit
from tests.support.judge_rows import give_values, give_verdicts, judge, rated
from tests.support.studies import design, load, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db

ASKED = '[judges.j]\nbase_url = "http://judge.example/v1"\n'
ALL = ["1a", "1b", "2a", "2b"]


def told(count):
    return f"has changed or gone: {count}."


@pytest.fixture
def study():
    study = make_study(ASKED)
    give_values()
    give_verdicts()
    return study


def first_answer():
    return Answer.objects.get(unit__key="1", system__name="a")


def command(*arguments):
    call_command(*arguments, stdout=(said := io.StringIO()), stderr=io.StringIO())
    return said.getvalue()


@pytest.fixture
def load_fixture(tmp_path):
    def run(entries, *flags):
        (path := tmp_path / "fixture.json").write_text(json.dumps(entries))
        return command("loaddata", path, *flags)

    return run


@pytest.mark.parametrize(
    ("field", "value", "shown", "left"),
    [
        ("text", "new", False, ALL[1:]),
        ("documents", ["new"], False, ALL[1:]),
        ("steps", [{"role": "assistant", "content": "new"}], False, ALL[1:]),
        ("thinking", "new", True, ALL[1:]),
        ("thinking", "new", False, ALL),
        ("explanation", "new", False, ALL),
    ],
)
def test_a_changed_answer(study, field, value, shown, left):
    Study.objects.update(show_thinking=shown)
    setattr(answer := first_answer(), field, value)
    answer.save()
    pairs = len(left) - 2
    assert (rated(), JudgePreference.objects.count()) == (left, pairs)
    assert JudgeCall.objects.count() == len(left) + pairs


def test_an_earlier_turn_takes_the_later_ones_values():
    design(ASKED)
    load("units", "id,question,follows\n1,Hi,\n2,And?,1")
    load("answers", [{"unit": u, "system": s, "text": u + s} for u in "12" for s in "ab"])
    give_values()
    (answer := first_answer()).text = "new"
    answer.save()
    assert rated() == ["1b", "2b"]
    load("units", "id,question\n1,Hello", reword=True)
    assert rated() == []


def test_a_reference_matters_to_a_metric_and_to_a_judge_that_is_shown_it(study):
    design("[judges.rouge]")
    give_values("rouge")
    counts = []
    for shown, reference in (("false", "first"), ("false", "second"), ("true", "third")):
        design(f"show_reference = {shown}")
        load("units", [{"id": 1, "question": "question 1", "reference": reference}])
        counts.append(JudgeRating.objects.count())
    assert counts == [8, 6, 4]


def test_a_file_tells(study):
    summary = load("answers", "unit,system,text\n1,a,new")
    assert (rated(), told(2) in " ".join(summary.warnings)) == (ALL[1:], True)


def test_the_pages_tell_and_log(study):
    lead = Browser(make_user("mina", "s"))
    lead.get(f"/studies/s/answers/{first_answer().pk}/").press("Save", text="new")
    assert told(2) in lead.text
    lead.get(f"/studies/s/units/{study.units.get(key='2').pk}/")
    assert "Judges’ values go with it (3)." in lead.text
    lead.press("Save", question="Better?")
    assert rated() == ALL[1:]
    lead.press("It is a typo")
    assert (rated(), told(3) in lead.text) == (["1b"], True)
    assert "Judges’ values: 3" in lead.get("/studies/s/activity/").text


def test_a_corrected_copy_has_no_values(study):
    lead = Browser(make_user("mina", "s"))
    lead.get(f"/studies/s/units/{study.units.get(key='1').pk}/retire/")
    form = lead.fields(lead.page.select_one("form.form")) | {"question": "New?", "reword": "on"}
    lead.client.post(lead.path, form)
    assert (Unit.objects.get(key="1-v2").answers.count(), rated()) == (2, ALL)


def test_mending_tells(study):
    Answer.objects.filter(pk=first_answer().pk).update(text="<think>Hm.</think>Yes.")
    assert (told(2) in command("mend", "s", "--dry-run"), rated()) == (True, ALL)
    assert (told(2) in command("mend", "s"), rated()) == (True, ALL[1:])


def test_the_admin_shows_values_and_deletes_them_only_with_their_answer(study):
    admin = Browser(make_user("root", admin=True))
    for model in ("judge", "judgeversion", "judgecall", "judgerating", "judgepreference"):
        admin.get(f"/admin/evaluation/{model}/")
        admin.get(admin.page.select_one("#result_list tbody a")["href"])
        assert (admin.status, admin.page.select("[name=_save], .deletelink")) == (200, [])
    path = f"/admin/evaluation/answer/{first_answer().pk}/delete/"
    assert told(2) in admin.client.post(path, {"post": "yes"}, follow=True).text
    assert rated() == ALL[1:]


def test_a_rubrics_item():
    study = make_study('[criteria.r]\ntype = "rubric"\n[judges.j]', units=1)
    load("rubrics", "unit,item,text,points\n1,x,Greets,1\n1,y,Thanks,1")
    for part in "xy":
        give_values(value=1, part=part)
    x, y = study.units.get().rubric_items.all()
    lead, path = Browser(make_user("mina", "s")), f"/studies/s/units/{x.unit_id}/rubric/"
    lead.get(path, item=x.pk).press("Save", points=2)
    assert JudgeRating.objects.count() == 4
    assert told(2) in lead.get(path, item=x.pk).press("Save", text="Bows").text
    assert {row.part for row in JudgeRating.objects.all()} == {"y"}
    assert told(2) in lead.get(path, item=y.pk).press("Remove").text
    assert rated() == []


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ('title = "Quality"', ["j", "loaded", "metric"]),
        ("max = 7", ["loaded", "metric"]),
        ("max = 3", ["metric"]),
        ('type = "yes_no"', ["metric"]),
        ('type = "labels"\nchoices = ["x", "y"]', []),
    ],
)
def test_values_fit_a_changed_criterion_or_go(study, change, kept):
    design("[judges.loaded]\n[judges.metric]\nmin = 0\nmax = 100")
    give_values("loaded")
    give_values("metric")
    design(f"[criteria.quality]\n{change}")
    assert sorted({str(row.version) for row in JudgeRating.objects.all()}) == kept


def test_labels_that_are_gone_take_the_values_and_the_page_tells():
    study = make_study('[criteria.kind]\ntype = "labels"\nchoices = ["x", "y"]\n[judges.j]')
    give_values(value=["x"])
    design('[criteria.kind]\nchoices = ["x", "z"]')
    assert rated() == ALL
    lead = Browser(make_user("mina", "s"))
    lead.get(f"/studies/s/design/criteria/{study.criteria.get().pk}/").press("Save", choices="y\nz")
    assert (rated(), told(4) in lead.text) == ([], True)


def test_the_default_criterion_stays_with_its_values(study):
    design("[criteria.wit]")
    assert ([c.name for c in study.criteria.all()], rated()) == (["quality", "wit"], ALL)


def test_a_dump_loads_again_but_an_edited_one_brings_no_stale_value_back(study, load_fixture):
    models = ("answer", "judge", "judgeversion", "judgecall", "judgerating", "judgepreference")
    dump = json.loads(command("dumpdata", *(f"evaluation.{name}" for name in models)))
    load_fixture(dump)
    assert (rated(), judge().versions.count()) == (ALL, 1)
    next(e for e in dump if e["model"] == "evaluation.answer")["fields"]["text"] = "new"
    assert (told(2) in load_fixture(dump, "--replace"), rated()) == (True, ALL[1:])


def test_a_fixture_makes_versions_as_a_study_file_does(study, load_fixture):
    entry = {"model": "evaluation.judge", "pk": judge().pk, "fields": {"instructions": "Be kind."}}
    new = {"model": "evaluation.judge", "fields": {"study": ["s"], "name": "k"}}
    load_fixture([entry, new])
    assert (judge().version.number, judge("k").version.number) == (2, 1)


@pytest.mark.parametrize(
    ("model", "fields", "cause"),
    [
        ("judge", {"parameters": {"api_key": "sk-0123456789abcdef"}}, "parameters"),
        ("judge", {"margin": 3}, "margin"),
        ("judge", {"criteria": ["wit"]}, "is not one of"),
        ("judge", {"min": 0, "max": 9}, "is only for values"),
        ("judgeversion", {"instructions": "Be kind."}, "can't overwrite"),
        ("judgerating", {"value": 1}, "can't overwrite"),
    ],
)
def test_a_fixture_breaks_no_judge(study, load_fixture, model, fields, cause):
    pk = {"judge": judge(), "judgeversion": judge().version}.get(model, JudgeRating.objects.last())
    with pytest.raises(CommandError, match=cause):
        load_fixture([{"model": f"evaluation.{model}", "pk": pk.pk, "fields": fields}])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"value": 9}, "off the scale"), ({"part": "x"}, "no item"), ({"data": [1]}, "with data")],
)
def test_a_fixtures_values_must_fit(load_fixture, fields, cause):
    make_study("[judges.j]")
    place = {"version": judge().version.pk, "answer": first_answer().pk}
    fields = place | {"criterion": ["s", "quality"], "value": 2} | fields
    with pytest.raises(CommandError, match=cause):
        load_fixture([{"model": "evaluation.judgerating", "fields": fields}])
    assert rated() == []
