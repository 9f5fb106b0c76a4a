"""Loading judges' ratings: layouts, scales, criteria and corrections."""

import pytest

from evaluation.errors import InputError
from evaluation.loading.preview import preview_table
from evaluation.models import Judge, JudgeCall, JudgeRating, Study
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db

TYPED = """
[criteria.tact]
[criteria.safe]
type = "yes_no"
[criteria.error]
type = "labels"
choices = ["literal", "invented"]
multiple = true
[criteria.mqm]
type = "spans"
"""


def values(*columns):
    return [tuple(row[c] for c in columns) for row in export("judge_ratings")]


def criteria():
    rows = Study.objects.get().criteria
    return list(rows.values_list("name", "type", "min", "max", "is_default"))


def scale(name):
    return Judge.objects.values_list("min", "max", "better").get(name=name)


def column(criterion, *cells, judge="j"):
    rows = (f"{n},a,{judge},{cell}\n" for n, cell in enumerate(cells, 1))
    return f"unit,system,judge,{criterion}\n{''.join(rows)}"


def offers(text, table="judge_ratings", **options):
    found = preview_table(slug="s", table=table, data=text.encode(), file_name="f.csv", **options)
    return [offer.value for question in found.questions for offer in question.offers]


def test_every_type_loads_and_nothing_of_the_assessors_changes():
    study = make_study(TYPED)
    before = criteria()
    load(
        "judge_ratings",
        "unit,system,assessor,tact,safe,error,mqm,tact_reason,seconds\n"
        "1,a,j,3.123456789012,yes,invented|literal,6.5,Too blunt,2\n"
        "2,a,j,5,1e-05,none,0,,3\n",
    )
    assert values("criterion", "value", "reason") == [
        ("tact", 3.123456789012, "Too blunt"),
        ("safe", "yes", ""),
        ("error", "literal|invented", ""),
        ("mqm", 6.5, ""),
        ("tact", 5, ""),
        ("safe", 0.00001, ""),
        ("error", "(none)", ""),
        ("mqm", 0, ""),
    ]
    assert (criteria(), study.assessors.count(), export("ratings")) == (before, 0, [])


def test_a_rubrics_item_takes_a_probability_and_a_status_says_cannot_judge():
    make_study('[criteria.list]\ntype = "rubric"')
    load("rubrics", "unit,rubric_item,text,points\n1,x,Greets,2\n1,y,Thanks,1\n")
    head = "unit,system,rubric_item,value,status\n"
    load("judge_ratings", f"{head}1,a,x,0.25,\n1,a,y,,cannot_judge\n", whose="j")
    assert values("rubric_item", "value", "status") == [
        ("x", 0.25, "rated"),
        ("y", None, "cannot_judge"),
    ]
    with pytest.raises(InputError, match='"2" is not on the scale of "list", 0 to 1'):
        load("judge_ratings", f"{head}1,b,x,2,\n", whose="j")


def test_each_metric_has_a_column_and_a_scale_of_its_own():
    make_study("[criteria.tact]")
    text = "unit,system,bleu,comet,ter\n1,a,31.25,0.812345678,0.4\n2,a,7,0.3,0.9\n"
    told = [("judge_ratings", name) for name in ("bleu", "comet", "ter")]
    assert offers(text)[0] == "judge_ratings=bleu\tjudge_ratings=comet\tjudge_ratings=ter"
    asked = ["bleu=0-100", "comet=0-1", "ter=0-1:higher", "ter=0-1:lower"]
    assert offers(text, columns=told) == asked
    assert offers(text, columns=told, scales=["bleu=0-100", "0-1"]) == asked[2:]
    load("judge_ratings", text, columns=told, scales=["bleu=0-100", "0-1", "ter=0-1:lower"])
    assert list(map(scale, ("bleu", "comet", "ter"))) == [(0, 100, ""), (0, 1, ""), (0, 1, "lower")]
    assert criteria() == [("tact", "scale", 1, 5, False)]
    assert load("judge_ratings", text).tallies["judge_ratings"].unchanged == 6
    with pytest.raises(InputError, match="not on this judge’s own scale, 0 to 1"):
        load("judge_ratings", column("tact", 4, judge="comet"))
    with pytest.raises(InputError, match="on another scale already"):
        load("judge_ratings", text, scales=["0-100"])


@pytest.mark.parametrize(
    ("settings", "cells", "asked"),
    [
        ("min = 0\nmax = 100", (0.2, 0.9), ["j=0-1", "j=same"]),
        ("min = 0\nmax = 100", (2, 5), ["j=1-5", "j=same"]),
        ("", (1, 1), ["j=0-1", "j=same"]),
        ("", (2, 9), ["j=1-10", "j=0-10"]),
        ('type = "spans"', (0.2, 0.9), ["j=0-1:higher", "j=0-1:lower", "j=same"]),
        ("", (2, 3), []),
        ('type = "yes_no"', (0.2, 0.9), []),
    ],
)
def test_a_new_judge_is_asked_about_if_its_values_suit_another_scale(settings, cells, asked):
    make_study(f"[criteria.c]\n{settings}")
    assert offers(column("c", *cells)) == asked
    if "j=same" in asked:
        load("judge_ratings", column("c", *cells), scales=["same"])
        assert scale("j") == (None, None, "")


def test_the_default_criterion_keeps_its_state_and_its_values():
    make_study()
    load("judge_ratings", column("value", 0.5, 0.75), scales=["0-1"])
    assert criteria() == [("quality", "scale", 1, 5, True)]
    load("ratings", "unit,system,assessor,tact\n1,a,Kim,5\n")
    assert values("criterion", "value") == [("quality", 0.5), ("quality", 0.75)]


def test_people_who_come_after_a_judge_still_choose_the_scale():
    make_study()
    assert offers(column("tact", 1, 3)) == ["j=1-10", "j=0-10", "j=same"]
    load("judge_ratings", column("tact", 2, 5))
    assert criteria() == [("tact", "scale", 1, 5, True)]
    people = "unit,system,assessor,tact\n1,a,Kim,1\n2,a,Kim,3\n"
    assert offers(people, "ratings") == ["tact=1-3", "tact=1-5"]
    load("ratings", people, scales=["1-3"])
    assert criteria() == [("tact", "scale", 1, 3, False)]
    assert (scale("j"), values("value")) == ((1, 5, "same"), [(2,), (5,)])


def test_a_judges_ones_and_zeros_outlast_peoples_yes_and_no():
    make_study()
    load("judge_ratings", column("safe", 1, 0), scales=["0-1"])
    load("ratings", "unit,system,assessor,safe\n1,a,Kim,yes\n")
    assert (criteria()[0][:2], values("value")) == (("safe", "yes_no"), [("yes",), ("no",)])


def test_a_judges_new_criterion_gives_assessors_no_work_unasked():
    make_study()
    load("ratings", "unit,system,assessor,tact\n1,a,Kim,5\n")
    assert offers(column("style", 4, 5)) == ["value=style", "other=style"]
    with pytest.raises(InputError, match='no criterion "style"'):
        load("judge_ratings", "unit,system,judge,criterion,value\n1,a,j,style,5\n")
    assert (len(criteria()), Judge.objects.count()) == (1, 0)
    load("judge_ratings", column("style", 4, 5), columns=[("other", "style")])
    assert [name for name, *_rest in criteria()] == ["tact", "style"]


def test_a_file_corrects_loaded_values_but_not_those_of_a_run():
    make_study("[criteria.c]")
    load("judge_ratings", column("c,reason", "2,Rude", "3,Fine"))
    summary = load("judge_ratings", column("c", 4, 3))
    assert values("value", "reason") == [(4, ""), (3, "Fine")]
    assert (summary.tallies["judge_ratings"].changed, summary.warnings) == (1, [])
    rating = JudgeRating.objects.get(value=3)
    rating.call = JudgeCall.objects.create(version=rating.version, answer=rating.answer)
    rating.save()
    assert load("judge_ratings", column("c", 4, 3)).tallies["judge_ratings"].unchanged == 2
    with pytest.raises(InputError, match="gave in a run"):
        load("judge_ratings", column("c", 4, 5))


@pytest.mark.parametrize(
    ("table", "text", "options", "gone", "left"),
    [
        ("answers", "unit,system,text\n1,a,New\n", {}, 1, ["2"]),
        ("units", "id,question\n2,New\n", {"reword": True}, 1, ["1"]),
        ("units", "id,question\n1,New\n2,Newer\n", {"drop_answers": True}, 2, []),
    ],
)
def test_values_go_with_the_text_that_they_were_for(table, text, options, gone, left):
    make_study("[criteria.c]")
    load("judge_ratings", column("c", 2, 3))
    summary = load(table, text, **options)
    assert [unit for (unit,) in values("unit")] == left
    assert f": {gone}. Run the judge again" in "".join(summary.warnings)


def test_values_go_to_the_current_version():
    make_study('[criteria.c]\n[judges.j]\ninstructions = "One"')
    load("judge_ratings", column("c", 2))
    design('[judges.j]\ninstructions = "Two"')
    load("judge_ratings", column("c", 4))
    assert values("judge", "value") == [("j@1", 2), ("j", 4)]
    with pytest.raises(InputError, match="no such version"):
        load("judge_ratings", column("c", 4, judge="j@3"))


def test_the_question_about_models_offers_their_table():
    make_study("[criteria.c]")
    assert offers(column("c", 2), "ratings") == ["assessor=judge", "judge_ratings"]
    votes = "unit,system_a,system_b,judge,winner\n1,a,b,j,a\n"
    with pytest.raises(InputError, match="Judges’ preferences") as raised:
        load("preferences", votes)
    assert raised.value.flag.endswith("or the table judge_preferences, if they are models")
