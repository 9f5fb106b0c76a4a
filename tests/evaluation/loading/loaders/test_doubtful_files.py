"""Files of judgments that could be misread, so that a wrong figure is published."""

import pytest

from annotate.exports.reports import export_plots, export_report
from evaluation.criteria.fault_names import names_a_fault
from evaluation.errors import InputError
from evaluation.models import Criterion
from evaluation.reports.report import build_report
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db

H = "unit,system,assessor,"
SPANS = H + "start,end,label,severity\n"
HARM = '[criteria.harm]\ntype = "labels"\nchoices = ["None", "Mild", "2"]\n'
YES_NO = '[criteria.q]\ntype = "yes_no"\n'
MQM = '[criteria.mqm]\ntype = "spans"\n'
RUBRIC = "unit,text,points\n1,Good,1\n1,Bad,-3\n2,Good,1\n2,Bad,-3\n"


def values():
    return [row["value"] for row in export("ratings")]


def refusal(table, content):
    with pytest.raises(InputError) as raised:
        load(table, content)
    return raised.value


def scores():
    return {row["system"]: row["score"] for row in export("scores", scope="overall")}


@pytest.mark.parametrize(
    ("file", "stored"),
    [
        ("unit,assessor,a,b\n1,Kim,None,Mild\n", ["None", "Mild"]),
        ("unit,system,rater1_harm\n1,a,None\n", ["None"]),
        (H + "harm\n1,a,Kim,None\n", ["None"]),
        (H + "harm\n1,a,Kim,2.0\n", ["2"]),
    ],
)
def test_labels_that_look_like_gaps_or_numbers(file, stored):
    make_study(HARM)
    load("ratings", file)
    assert values() == stored


def test_a_typo_beside_none_is_refused():
    make_study(HARM)
    assert "Mlid" in str(refusal("ratings", "unit,assessor,a,b\n1,K,None,Mild\n2,K,Mlid,Mild\n"))


def test_labels_in_rows_or_columns_of_their_own_are_pointed_to_one_cell():
    make_study(HARM + "multiple = true")
    for rest in ("harm\n1,a,K,Mild\n1,a,K,2\n", "None,Mild\n1,a,K,0,1\n"):
        assert "with | between them" in str(refusal("ratings", H + rest))


def test_lone_crosses_are_asked_about_on_a_declared_criterion():
    make_study(YES_NO)
    file = H + "q\n1,a,K,x\n1,b,K,\n"
    assert refusal("ratings", file).flag == "--scale yes/no"
    load("ratings", file, scales=["yes/no"])
    assert values() == ["no"]


def test_pass_and_fail_need_own_words_where_yes_is_bad():
    make_study(lower := YES_NO + 'better = "lower"\n')
    file = H + "q\n1,a,K,pass\n1,b,K,FAIL\n"
    assert "yes may be the bad answer" in str(refusal("ratings", file))
    design(lower + 'labels = { yes = "Fail", no = "Pass" }')
    load("ratings", file)
    assert values() == ["no", "yes"]
    with pytest.raises(InputError, match="both yes and no"):
        design(lower + 'labels = { yes = "No", no = "Yes" }')


def test_met_is_the_value_and_points_never_are():
    make_study()
    load("rubrics", RUBRIC)
    assert "done" in refusal("ratings", H + "rubric_item,points,done\n1,a,K,1,1,no\n").flag
    load("ratings", H + "rubric_item,points,met\n1,a,K,1,1,no\n")
    assert values() == ["no"]


@pytest.mark.parametrize("rest", ["Is it kind?\n1,a,K,4", "criterion,value\n1,a,K,is it kind?,4"])
def test_a_title_names_its_criterion(rest):
    make_study('[criteria.tact]\ntitle = "Is it kind?"')
    load("ratings", H + rest)
    assert ([c.name for c in Criterion.objects.all()], values()) == (["tact"], [4])


def test_doubled_spans_are_refused_and_two_omissions_count():
    make_study(MQM, units=1)
    rows = "1,a,K,0,2,,major\n1,a,K,,,,minor\n"
    assert "more than once" in str(refusal("spans", SPANS + 2 * rows))
    [warning] = load("spans", SPANS + 2 * "1,a,K,,,,minor\n" + "1,b,K,,,,\n").warnings
    assert "repeats another" in warning
    assert load("spans", exported("spans", "csv").decode("utf-8-sig")).warnings == []
    assert scores() == {"a": 2, "b": 0}


@pytest.mark.parametrize(("unlisted", "penalty"), [("clean", 2.5), ("unrated", 5)])
def test_a_list_of_errors_alone_is_asked_about(unlisted, penalty):
    make_study(MQM)
    file = SPANS + "1,a,K,0,2,NA,major\n2,b,K,0,2,NA,major\n"
    assert refusal("spans", file).flag == "--unlisted clean, or --unlisted unrated"
    assert load("spans", file, unlisted=unlisted).warnings == []
    assert scores() == {"a": penalty, "b": penalty}
    assert Criterion.objects.get().choices == []


def test_units_with_no_row_and_a_label_near_an_exceptions_are_warned_of():
    make_study(MQM + 'exceptions = [{ label = "Non-translation", penalty = 25 }]')
    rows = "1,a,K,,,Non-translation!,major\n1,b,K,,,Style,major\n"
    near, left_out = load("spans", SPANS + rows).warnings
    assert '"Non-translation!" is not "Non-translation"' in near
    assert '"a" to unit "2"' in left_out
    settled = {"unit": 1, "system": "a", "value": '[[0,2,"Tone","major"]]'}
    assert 'has no label "Tone"' in str(refusal("settlements", [settled]))


def test_a_name_in_a_label_is_warned_of_in_the_bundle_and_the_plots():
    study = make_study(MQM, units=1, systems="a")
    load("spans", SPANS + "1,a,Kim Mina,0,2,Ask Kim Mina,major\n")
    assert any("criteria.mqm" in w for w in export_report(study, "zip", by="x").warnings)
    [plot] = export_plots(study, "svg", only="mqm-boxes", by="x")
    assert "Ask Kim Mina" in plot.warnings[0]


def test_which_names_are_faults():
    faults = ["toxic", "isHarmful", "factual_errors", "Biased (yes or no)", "유해성", "사실 오류"]
    others = ["harmless", "non-toxic", "error-free", "unbiased", "harmony", "가독성", "오류 없음"]
    assert list(filter(names_a_fault, faults + others)) == faults


@pytest.mark.parametrize("cells", [("yes", "no"), (5, 1)])
def test_nobody_leads_on_a_fault_until_its_direction_is_said(cells):
    study = make_study(units=12)
    rows = (f"{u},{s},K,{cells[s == 'b' or u < 3]}\n" for u in range(1, 13) for s in "ab")
    [warning] = load("ratings", H + "toxic\n" + "".join(rows)).warnings
    assert '"toxic" sounds like a fault' in warning
    text = export_report(study, "md", by="x").data.decode()
    assert "No system is ranked" in text
    assert [w for w in ("ahead", "Rank", "**", "first in", "ranks first") if w in text] == []
    Criterion.objects.update(better="lower")
    assert "ahead of every other" in build_report(study).sections[0].parts[0].finding


def test_a_cut_mean_is_drawn_at_0_in_both_plots_and_every_note_has_a_marker():
    study = make_study()
    load("rubrics", RUBRIC)
    rows = (f"{u},{s},K,{n},yes\n" for u in (1, 2) for s in "ab" for n in (1, 2))
    load("ratings", H + "rubric_item,met\n" + "".join(rows))
    report = build_report(study)
    boxes, intervals = (plot for _name, _section, plot in report.plots())
    assert (boxes.rows[0].box.median, boxes.rows[0].mean, intervals.rows[0].value) == (-200, 0, 0)
    assert all(plot.title.endswith("is drawn at 0.") for plot in (boxes, intervals))
    for grid in (grid for part in report.sections[0].parts for grid in part.all_grids):
        assert len({cell.note for row in grid.rows for cell in row} - {None}) == len(grid.notes)


def test_a_name_in_a_title_or_a_rubric_is_warned_of_in_the_bundle():
    study = make_study('[criteria.list]\ntype = "rubric"\ntitle = "By Kim Mina"')
    load("rubrics", "unit,text,points\n1,Thanks Kim Mina,1\n")
    load("ratings", H + "rubric_item,met\n1,a,Kim Mina,1,yes\n")
    warnings = " ".join(export_report(study, "zip", by="x").warnings)
    assert 'rubrics.jsonl, column "text"' in warnings
    assert "study.toml, title" in warnings
