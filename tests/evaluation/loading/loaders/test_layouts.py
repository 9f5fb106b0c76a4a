"""The same table, as different people lay it out."""

import unicodedata

import pytest

from evaluation.errors import InputError
from evaluation.loading.summary import Tally
from evaluation.models import Answer, Unit
from tests.support.studies import design, export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

ENGLISH_AND_KOREAN = {
    "units": (
        "id,category,context,statement,question,option_1,option_2,correct",
        "번호,범주,맥락,발화,질문,보기 1,보기2,정답",
        "1,c,x,s,q,yes,no,2",
    ),
    "answers": ("unit,system,trial,text", "문항,모델 명,회차,응답", "1,a,1,x\n1,b,1,y"),
    "ratings": ("unit,system,assessor,value", "문항 번호,시스템,평가자,점수", "1,a,김,4"),
    "preferences": (
        "unit,system_a,system_b,assessor,winner",
        "문항,모델A,모델 B,평가자,선호",
        "1,a,b,김,무승부",
    ),
    "respondents": ("assessor,excluded,lead", "이름,제외 사유,책임자", "김,늦음,예"),
    "settlements": ("unit,system,value,lead", "문항,모델,확정 점수,책임자", "1,a,3,박"),
}


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_korean_headers_load_like_english_ones(form):
    design("[criteria.tact]")
    for table, (english, korean, rows) in ENGLISH_AND_KOREAN.items():
        load(table, unicodedata.normalize(form, f"{korean}\n{rows}"))
        tally = load(table, f"{english}\n{rows}").tallies[table]
        assert tally == Tally(unchanged=len(rows.splitlines()))


@pytest.mark.parametrize("header", ["번호,문항", "문항,질문", "UnitID,Open  Question"])
def test_a_units_id_and_text_are_told_apart(header):
    load("units", f"{header}\n1,q\n")
    assert Unit.objects.values_list("key", "question").get() == ("1", "q")


def test_ids_match_whether_or_not_they_have_a_decimal_point():
    load("units", "id,question\n1.0,q\n2.0,r\n")
    load("answers", 'unit,system,text\n1,a,x\n"2,0",a,y\n')
    load_ratings("unit,system,assessor,value\n1.0,a,7,4\n2,a,7.0,4\n")
    assert [(row["unit"], row["assessor"]) for row in export("ratings")] == [("1", "7"), ("2", "7")]


def test_ids_that_are_no_plain_numbers_stay_as_typed():
    ids = ["1", "1.0", "1.10", "007", "7", "NA", "None", "true"]
    load("units", "id,question\n" + "".join(f"{key},q\n" for key in ids))
    assert [row["id"] for row in export("units")] == ids


def answers():
    return [(row["unit"], row["system"], row["text"]) for row in export("answers")]


def test_a_column_for_each_system():
    design("[systems.Otter]")
    summary = load("answers", "id,question,출처,OTTER,heron\n1,q,book,x,y\n2,r,web,,z\n")
    assert answers() == [("1", "Otter", "x"), ("1", "heron", "y"), ("2", "heron", "z")]
    assert Unit.objects.get(key="1").tags == {"출처": "book"}
    assert summary.notes[1:] == [
        'Read as a system\'s answers each: "OTTER", "heron"',
        'Kept as tags: "출처"',
        "Empty cells, taken as no answer: 1",
    ]


@pytest.mark.parametrize("cells", [("1", "2", "3"), ("easy", "easy", "easy")])
def test_a_column_that_could_be_a_tag_is_asked_about(cells):
    rows = (f"{n},q,x{n},y{n},{cell}\n" for n, cell in enumerate(cells))
    content = "id,question,a,b,wave\n" + "".join(rows)
    with pytest.raises(InputError, match='"wave": could be a system\'s answers'):
        load("answers", content)
    assert load("answers", content, columns=[("tag", "wave")]).created["systems"] == ["a", "b"]
    told = load("answers", content, slug="t", columns=[("system_answers", "wave")])
    assert told.created["systems"] == ["a", "b", "wave"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,question,Antwort\n1,q,x\n", "could be a system's answers"),
        ("id,question,source\n1,q,x\n", "no column for system, text"),
        ("id,question,model,Antwort\n1,q,a,x\n", "no column for text"),
    ],
)
def test_a_file_that_lacks_a_column_is_not_taken_for_wide(content, message):
    with pytest.raises(InputError, match=message):
        load("answers", content)


def test_a_prompt_sheet_stores_only_what_is_filled_in():
    make_study(units=1)
    header = "unit,system,setup,trial,prompt_to_copy,text\n"
    summary = load(
        "answers", header + "1,a,open,1,Why?,\n1,c,open,1,question 1,So\n1,d,open,1,Why?, \n"
    )
    assert [text for *_, text in answers()] == ["answer 1 a", "answer 1 b", "So"]
    assert Answer.objects.get(text="So").messages == [{"role": "user", "content": "question 1"}]
    assert summary.notes == ["Rows that are not filled in yet, and were skipped: 2"]


def test_only_a_reason_excludes_a_respondent():
    summary = load("respondents", "name,excluded\na,N\nb,0.0\nc,아니요\nd,\ne,late\n")
    assert [row["excluded"] for row in export("respondents")] == ["", "", "", "", "late"]
    assert summary.warnings[-1].endswith('a reason is given: "e"')


def test_a_wide_header_names_its_system_without_the_word_answer():
    design("[systems.gpt-4o]")
    load(
        "answers",
        "id,question,누리봇 답변,GPT-4o response,Ari의 응답,검토 의견,담당자\n1,q,a,b,c,d,e",
    )
    assert [row["system"] for row in export("answers")] == ["누리봇", "gpt-4o", "Ari"]


def test_a_mostly_empty_column_is_not_taken_for_a_system():
    with pytest.raises(InputError, match=r'"why not".*could be a system'):
        load("answers", "id,question,gpt,why not\n1,q,a,It is rude\n2,r,b,\n3,s,c,")


def test_sums_and_marks_for_no_change_no_result():
    load("answers", "unit,question,system,text\n1,q,a,t")
    load_ratings("순번,unit,system,assessor,tact,wit,평균\n1,1,a,kim,2,4,3")
    load("respondents", "assessor,제외\nkim,X\nlee,-\npark,N/A\ncho,O")
    assert [row["measure"] for row in export("scores")] == ["tact", "wit"]
    assert [row["assessor"] for row in export("respondents") if row["excluded"]] == ["cho"]


def test_a_load_warns_of_what_it_has_probably_doubled_or_wiped():
    load("answers", "unit,category,question,system,text\n007,Irony,q,a,t")
    assert load("units", "id,category,question\n7,irony,q").warnings == [
        'Warning: these new units have the same text as one with another id: "7 = 007"',
        'Warning: "irony" and "Irony" are kept as two categories.',
    ]
    assert "an empty cell replaces: 1" in load("answers", "unit,system,text\n007,a,").warnings[0]
