"""Spreadsheets as people keep them."""

import shlex

import pytest

from evaluation.errors import InputError
from evaluation.loading.blank_tables import blank_table
from evaluation.loading.load import load_table
from evaluation.models import Study, Unit
from evaluation.tables.writing import write_file
from tests.evaluation.tables.files import workbook
from tests.support.studies import design, export, exported, load, load_ratings, make_study

pytestmark = pytest.mark.django_db


def ratings(*columns):
    columns = columns or ("unit", "system", "assessor", "value")
    return sorted(" ".join(str(row[name]) for name in columns) for row in export("ratings"))


def suggested(table, content, match, **options):
    """The columns that the refusal's first suggestion names."""
    with pytest.raises(InputError, match=match) as raised:
        load(table, content, **options)
    words = shlex.split(raised.value.flag.split(", or ")[0])
    return [tuple(word.split("=")) for word in words if "=" in word]


def test_unknown_headers_are_asked_about_and_known_assessors_are_not():
    make_study()
    sheet = "unit,system,text,Kim,Lee,mean,comment\n1,a,It is so.,5,NA,5,odd\n2,a,No.,２,3,2.5,"
    columns = suggested("ratings", sheet, '"Kim", "Lee" could be assessors')
    assert suggested("ratings", sheet, '"Lee" could be', columns=columns[:1]) == columns[1:]
    load("ratings", sheet, columns=columns)
    assert ratings() == ["1 a Kim 5", "2 a Kim 2", "2 a Lee 3"]
    assert {row["comment"] for row in export("ratings")} == {""}
    assert load("ratings", sheet.replace("Lee", "LEE")).tallies["ratings"].unchanged == 3


def test_headers_may_name_a_criterion_too():
    make_study()
    load_ratings("unit,system,rater 1_tact,rater 2_tact,wit (rater 1),wit (rater 2)\n1,a,1,2,3,4")
    assert ratings("assessor", "criterion", "value") == [
        *("rater 1 tact 1", "rater 1 wit 3", "rater 2 tact 2", "rater 2 wit 4")
    ]


def test_a_column_for_each_system_and_a_problem_in_each_cell():
    make_study(systems=["gpt-4o", "gpt-4o-mini"])
    with pytest.raises(
        InputError, match=r'(?s)row 2, column "gpt-4o".*row 2, column "GPT-4o-mini"'
    ):
        load_ratings("unit,rater,gpt-4o,GPT-4o-mini\n1,Kim,9,8")
    with pytest.raises(InputError, match='"gpt-5" stands beside'):
        load_ratings("unit,rater,gpt-4o,gpt-5\n1,Kim,3,4")
    load_ratings("unit,gpt-4o,gpt-4o-mini score\n１,3,4", whose="Kim")
    assert ratings() == ["1 gpt-4o Kim 3", "1 gpt-4o-mini Kim 4"]


def test_a_header_cannot_be_the_assessor_beside_a_name():
    make_study()
    with pytest.raises(InputError, match="assessor_ratings needs a file"):
        load_ratings("unit,system,Kim\n1,a,3", whose="Lee", columns=[("assessor_ratings", "Kim")])


def test_a_sheet_for_each_assessor():
    def load_book(sheet=None, **sheets):
        data = workbook(**{n: [["unit", "a", "b"], [1, *values]] for n, values in sheets.items()})
        return load_table(slug="s", table="ratings", data=data, file_name="r.xlsx", sheet=sheet)

    make_study()
    with pytest.raises(InputError, match="several sheets") as raised:
        load_book(Kim=[5, 4], Lee=[3, 2])
    assert "--sheet '*'" in raised.value.flag
    with pytest.raises(InputError, match="names like those of models"):
        load_book("*", Kim=[5, 4], gpt4=[3, 2])
    summary = load_book("*", Kim=[5, 4], Lee=[3, 2], Average=[4, 3], 요약=[4, 3])
    assert 'and not "Average", "요약"' in summary.notes[0]
    assert ratings() == ["1 a Kim 5", "1 a Lee 3", "1 b Kim 4", "1 b Lee 2"]
    assert load_book(Kim=[5, 4], Lee=[3, 1], Mean=[4, 2]).tallies["ratings"].changed == 1
    with pytest.raises(InputError, match='"Average" may be worked out'):
        load_ratings("unit,system,rater,value\n1,a,Kim,5\n1,a,Average,4")


def test_answers_and_ratings_in_one_sheet_with_no_ids():
    sheet = "question,model,response,worker,tact\nWhy?,m,So.,w1,4\nWhy?,m,So.,w2,5\nHow?,m,7,w1,1"
    summary = load("answers", sheet)
    assert (summary.tallies["answers"].added, "row 3 = row 2" in str(summary)) == (2, True)
    load("ratings", sheet)
    assert ratings("criterion", "assessor", "value") == ["tact w1 1", "tact w1 4", "tact w2 5"]
    with pytest.raises(InputError, match="its own trial"):
        load("answers", sheet.replace("So.,w2", "Thus.,w2"), "other")


def test_answers_and_ratings_with_a_column_for_each_system():
    sheet = "id,question,gpt-4o,gpt-4o score,llama,llama score\n1,Why?,So.,5,Thus.,2"
    assert load("answers", sheet).created["systems"] == ["gpt-4o", "llama"]
    load("ratings", sheet, whose="Kim")
    assert (ratings(), Unit.objects.get().tags) == (["1 gpt-4o Kim 5", "1 llama Kim 2"], {})


@pytest.mark.parametrize("cell", ["four", "yes", "3.5"])
def test_a_column_of_bad_ratings_is_not_taken_for_prose(cell):
    make_study()
    with pytest.raises(InputError, match=f'row 3, column "wit": "{cell}"'):
        load_ratings(f"unit,system,rater,tact,wit\n1,a,Kim,5,4\n2,a,Kim,5,{cell}")


@pytest.mark.parametrize("cell", ["NA", "N/A", "None", "nan", "<NA>", "-"])
def test_a_missing_value_is_no_rating(cell):
    make_study()
    load("ratings", f"unit,system,rater,value,seconds\n1,a,Kim,5,{cell}\n2,a,Kim,{cell},3")
    assert ratings() == ["1 a Kim 5"]


def test_winners_as_files_write_them():
    make_study(systems=["otter", "wren"])
    cells = ["1", "2.0", "1.5", "１．５", "Model_B", "tie (bothbad)", "otter", "NA"]
    header = "unit,model_1,model_2,rater,winner\n"
    load("preferences", header + "\n".join(f"1,otter,wren,r{n},{c}" for n, c in enumerate(cells)))
    winners = [row["winner"] for row in export("preferences")]
    assert winners == ["a", "b", "tie", "tie", "b", "both_bad", "a"]
    with pytest.raises(InputError, match='"0" is not one of'):
        load("preferences", header + "1,otter,wren,r,0")


def test_a_repeated_question_is_one_unit_unless_its_key_differs():
    sheet = "question,A,B,answer,subject\nFish?,cod,owl,A,zoo\nBird?,cod,owl,B,zoo\nFish?,cod,owl,"
    with pytest.raises(InputError, match="row 4: is the same unit as row 2"):
        load("units", sheet + "B,zoo")
    summary = load("units", sheet + "A,food")
    assert (summary.tallies["units"].added, "row 4 = row 2" in summary.notes[-1]) == (2, True)


def suggested_tags(sheet):
    with pytest.raises(InputError, match="could be systems' answers") as raised:
        load("units", sheet)
    return [tuple(word.split("=")) for word in shlex.split(raised.value.flag) if "=" in word]


def answers():
    return sorted(f"{row['unit']} {row['system']} {row['text']}" for row in export("answers"))


@pytest.mark.parametrize(
    "headers",
    [
        "model_a,response_a,model_b,response_b",
        "Model 1,Model 1 Output,Model 2,Model 2 Output",
        "모델A,답변 A,모델B,답변 B",
        "chosen_model,chosen,rejected_model,rejected",
    ],
)
def test_a_reply_is_paired_with_the_column_that_names_its_system(headers):
    sheet = (
        f"id,prompt,{headers},winner\n1,Q?,otter,w,wren,x,a\n2,R?,wren,y,otter,z,b\n3,S?,wren,v,,,"
    )
    load("units", sheet, columns=suggested_tags(sheet))
    load("answers", sheet)
    assert answers() == ["1 otter w", "1 wren x", "2 otter z", "2 wren y", "3 wren v"]
    assert {name for unit in Unit.objects.all() for name in unit.tags} == {"winner"}
    with pytest.raises(InputError, match=r"(?s)row 2 \(.*its own trial"):
        load("answers", sheet.replace("w,wren", "w,otter"), "other")


def test_names_and_judgments_are_no_systems():
    sheet = "id,question,gpt-4o,claude,rater,score_a,승자\n1,Q?,So.,Thus.,Kim,4,claude"
    load("answers", sheet)
    assert answers() == ["1 claude Thus.", "1 gpt-4o So."]
    with pytest.raises(InputError, match='"model_a": could be a system'):
        load("answers", "id,model_a,model_b,winner\n1,otter,wren,a")
    for header, cell in (("first model", "llama-3"), ("gpt-4o rating", "good")):
        with pytest.raises(InputError, match=f'"{header}": could be a system'):
            load("answers", f"id,question,gpt-4o,{header}\n1,Q?,So.,{cell}")


@pytest.mark.parametrize("names", [("o3", "r1"), ("base_answer", "tuned_answer"), ("우리", "기존")])
def test_columns_of_prose_are_answers_whatever_they_are_called(names):
    sheet = (
        "id,question,note,{},{}\n1,Why?,Seen once.,It is so.,Thus.\n2,How?,Odd.,Well.,잘 합니다."
    )
    sheet = sheet.format(*names)
    tags = suggested_tags(sheet)
    assert tags == [("other", name) for name in names]
    load("units", sheet, columns=tags)
    load("answers", sheet)
    first, second = (name.removesuffix("_answer") for name in names)
    assert set(answers()) == {
        *(f"1 {first} It is so.", f"1 {second} Thus.", f"2 {first} Well.", f"2 {second} 잘 합니다.")
    }
    assert [list(unit.tags) for unit in Unit.objects.all()] == [["note"]] * 2


def test_one_column_of_prose_is_a_tag():
    load("units", "id,question,hint,speaker\n1,Why?,Think of the rain.,Kim\n2,How?,Look up.,Lee")
    assert list(Unit.objects.get(key="1").tags) == ["hint", "speaker"]


@pytest.mark.parametrize("header", ["bot", "meta.bot"])
def test_the_system_of_chats_may_be_under_any_header(header):
    def chat(bot, text):
        messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": text}]
        return {"id": 1, "model": "proxy", "bot": bot, "meta": {"bot": bot}, "messages": messages}

    load("answers", [chat("otter", "Yo"), chat("wren", "Hey")], columns=[("system", header)])
    assert answers() == ["1 otter Yo", "1 wren Hey"]
    assert {row["trial"] for row in export("answers")} == {1}


def test_short_answers_are_not_lost_as_tags():
    sheet = "id,Frage,source,gpt-4o,otter\n1,Why?,web,So.,A\n2,How?,web,Well.,B"
    columns = [("question", "Frage")]
    with pytest.raises(InputError, match='"gpt-4o" could be systems\' answers'):
        load("units", sheet, columns=columns)
    load("units", sheet, columns=[*columns, ("other", "gpt-4o")])
    chosen = suggested("answers", sheet, '^[^\n]*"otter": could be a system')
    assert load("answers", sheet, columns=chosen).created["systems"] == ["gpt-4o", "otter"]
    assert [unit.tags for unit in Unit.objects.all()] == [{"source": "web"}] * 2


def conversation():
    turns = [{"unit": "81"}, {"unit": "81-2", "follows": "81"}, {"unit": "82"}]
    load("answers", [t | {"question": "q", "system": s, "text": s} for t in turns for s in "ab"])


def test_a_turn_column_finds_the_later_unit():
    conversation()
    load_ratings("unit,turn,system,rater,value\n81,1,a,Kim,1\n81,2,a,Kim,2\n81-2,2,b,Kim,3")
    assert ratings() == ["81 a Kim 1", "81-2 a Kim 2", "81-2 b Kim 3"]
    load("preferences", "unit,turn,model_a,model_b,rater,winner\n81,2,a,b,Kim,a")
    load("answers", "unit,turn,system,text\n81,2,c,Later.\n81,1,c,First.")
    assert [row["unit"] for row in (*export("preferences"), *export("answers", text="Later."))] == [
        *("81-2", "81-2")
    ]
    for unit, turn in (("82", 2), ("81", 3), ("81-2", 1)):
        with pytest.raises(InputError, match=f'unit "{unit}" has no turn {turn}'):
            load_ratings(f"unit,turn,system,rater,value\n{unit},{turn},a,Lee,1")


def test_a_template_has_the_columns_that_its_study_uses():
    design("")
    study = Study.objects.get()
    assert not {"history", "follows"} & set(blank_table("units", study).columns)
    conversation()
    history = [{"role": "system", "content": "Be brief."}]
    row = {"question": "r", "history": history, "system": "a", "text": "t", "documents": ["d"]}
    load("answers", [row | {"steps": [{"role": "assistant", "content": "Hm."}]}])
    for table in ("units", "answers"):
        load(table, b"".join(write_file(blank_table(table, study), "csv")).decode("utf-8-sig"))
    assert export("units", id="example-2")[0]["follows"] == "example-1"
    assert export("answers", trial=2)[0]["steps"][1]["role"] == "tool"


def test_tags_named_like_the_columns_of_conversations_keep_their_names():
    tags = {
        "follows": "yes",
        "history": "Asthma",
        "steps": "[1]",
        "documents": "2",
        "이전 문항": "x",
    }
    row = {"id": "1", "question": "q", **tags}
    told = [("other", "이전 문항")]
    told += suggested("units", [row], "names no unit", columns=told)
    load("units", [row], columns=told)
    load("units", exported("units", "csv").decode("utf-8-sig"), "copy")
    assert [unit.tags for unit in Unit.objects.all()] == [tags, tags]
