import io
import json
import zipfile

import pytest

from annotate.exports.reports import export_report
from annotate.exports.table_files import export_file
from evaluation.models import Answer, Study
from evaluation.reports.publishing.masking import NameMasker
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from tests.support.studies import design, export, exported, load, make_study, read_csv
from tests.support.workbench import Browser, make_user

PEOPLE = ["Quillon Varga", "5f8a1c2b9d3e4f5a6b7c8d9e", "남궁별하", "Xiomara"]
PRIVATE = ["quillon", "varga", "5f8a1c", "별하", "xiomara", "ottoline", "lab.example", "yolanda"]


@pytest.fixture
def study(db):
    made = make_study(
        'title = "By Ottoline"\nrelease_background = true\n'
        '[background.age]\nlevels = ["young", "old"]',
        units=4,
        systems="ab",
    )
    make_user("ottoline", "s")
    units = range(1, 5)
    load("units", ({"id": u, "question": f"question {u}", "writer": PEOPLE[u % 2]} for u in units))
    sent = {"text": "Hm.", "parameters": {"user": "ottoline"}}
    load("answers", ({"unit": u, "system": "c", **sent} for u in units))
    judged = [(u * n, {"unit": u, "assessor": p}) for n, p in enumerate(PEOPLE) for u in units]
    load("ratings", (row | {"system": s, "value": 5 - n % 5} for n, row in judged for s in "abc"))
    pair = {"system_a": "a", "system_b": "b"}
    load("preferences", (row | pair | {"winner": "aab"[n % 3]} for n, row in judged))
    people = [
        {"assessor": p, "age": ["young", "old"][n % 2], "contact": f"p{n}@lab.example"}
        | {"full name": f"Yolanda {n}", "excluded": "copied Yolanda and Quillon" * (n == 3)}
        for n, p in enumerate(PEOPLE)
    ]
    load("respondents", people)
    return made


def files_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def told(text):
    return [name for name in PRIVATE if name in text.lower()]


def who_is_who(slug="s"):
    return {r["assessor"]: r["pseudonym"] for r in pseudonym_rows(Study.objects.get(slug=slug))}


def pseudonym_rows(study):
    return json.loads(b"".join(export_file(study, "pseudonyms", "json", by="ottoline")))


@pytest.mark.parametrize("format", ["html", "tex", "md", "xlsx"])
def test_a_report_file_has_the_bundles_pseudonyms_and_no_name(study, format):
    data = export_report(study, format, split="writer", by="ottoline").data
    text = " ".join(files_of(data).values()) if format == "xlsx" else data.decode()
    assert told(text) == []
    assert f"{who_is_who()['Xiomara']} is excluded: copied" in text.replace("{-}", "-")
    assert "young" in text


def test_tables_for_a_paper_name_nobody_and_tables_for_the_lead_do(study):
    for table in ("assessor_pairs", "confusions", "sensitivity", "group_wins"):
        assert told(b"".join(export_file(study, table, "md", by="ottoline")).decode()) == []
    assert {row["assessor"] for row in export("ratings")} == set(PEOPLE)
    assert b"Quillon" in exported("assessor_pairs", "csv")


def test_the_bundle_releases_only_background_answers_and_keeps_its_pseudonyms(study):
    made = export_report(study, "zip", by="ottoline")
    files = files_of(made.data)
    assert told(" ".join(files.values())) == []
    people = {
        r["assessor"]: r for r in map(json.loads, files["raw/respondents.jsonl"].splitlines())
    }
    assert [people[who_is_who()[name]]["age"] for name in PEOPLE] == ["young", "old"] * 2
    assert {row["attribute"] for row in read_csv(files["results/group_wins.csv"])} == {"age"}
    assert any("contact" in warning and "full name" in warning for warning in made.warnings)
    load_bundle(open_bundle(made.data, "b.zip"), slug="copy")
    assert who_is_who("copy") == {name: name for name in people}


def test_the_workbench_says_who_is_who(study):
    lead = Browser(make_user("mina", "s"))
    for name, row in zip(PEOPLE, lead.get("/studies/s/team/").all(".team tbody th"), strict=True):
        assert (name in row, who_is_who()[name] in row) == (True, True)
    assert "Xiomara is excluded" in lead.get("/studies/s/results/").text


def test_the_lead_is_told_of_a_name_that_a_report_must_keep(study):
    assert not export_report(study, "md", by="ottoline").warnings
    load("answers", [{"unit": 1, "system": "Xiomara", "text": "By hand."}])
    assert "Xiomara" in export_report(study, "md", by="ottoline").warnings[0]


def test_a_name_in_a_history_steps_or_documents_is_kept_and_the_lead_is_told(study):
    call = {"id": "1", "function": {"name": "find", "arguments": json.dumps({"who": "남궁별하"})}}
    history = [{"role": "user", "content": "I am Xiomara."}]
    study.units.filter(key="1").update(history=history, tags={"history": "by Xiomara"})
    Answer.objects.filter(unit__key="2", system__name="a").update(
        steps=[{"role": "assistant", "content": "", "tool_calls": [call]}],
        documents=[{"title": "Quillon Varga", "text": "A life."}],
    )
    made = export_report(study, "zip", by="ottoline")
    for column in ("history", "steps", "documents"):
        assert any(column in warning and "never rewritten" in warning for warning in made.warnings)
    first = json.loads(files_of(made.data)["raw/units.jsonl"].splitlines()[0])
    assert (first["history"], first["history (tag)"]) == (history, "by [name]")


def test_guidelines_keep_words_that_are_names_too(study):
    load("respondents", "assessor\nWill\nMark\nMay\nA\n1")
    guidelines = "You will see two answers, A and B. Mark errors from 1 to 5. You may skip."
    design(f'guidelines = "{guidelines} Questions go to Will."')
    written = files_of(export_report(study, "zip", by="ottoline").data)["study.toml"]
    assert f"{guidelines} Questions go to [name]." in written


TEAM = NameMasker(
    [
        "Will",
        "May Park",
        "Mark",
        "Kim",
        "A",
        "1",
        "Austin",
        "Martin",
        "So-young An",
        "R2",
        "lead",
        "Mina K",
        "김수정",
        "하늘",
        "박민수",
        "이상한",
        "48213907",
        "Kowalski",
        "Good",
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        "You will see an answer, so you may mark it. You MAY skip.",
        "Will you read it? May be wrong. Mark the better one.",
        "Due in May, or by 3 May. A is 1 point better than R25.",
        "Skim the kimchi, an exhausting martini in the park. The mark says little.",
        "A young lead asked. Don't ask an expert.",
        "답변을 수정하세요. 수정이 필요한 국민수준, 이상한 하늘색.",
    ],
)
def test_ordinary_words_stay_everywhere(text):
    assert TEAM.mask(text) == TEAM.mask(text, in_wording=True) == text


@pytest.mark.parametrize(
    "text", ["Mark errors in red.", "# What You Will See", "Good", "Good answers", "하늘이 맑다"]
)
def test_what_could_be_either_stays_in_wording_and_goes_from_a_remark(text):
    assert (TEAM.mask(text, in_wording=True), "[name]" in TEAM.mask(text)) == (text, True)


@pytest.mark.parametrize(
    "text",
    [
        "I agree with <Will>, and so does <May>. <Mark> said no. <Will>'s idea. <May> is right.",
        "<kim> and <KIM>, <May Park>, <So-young>, <soyoung an>, <R2>, <48213907>, <Kowalski>ego",
        "<will.j>@lab.example, <dkim>@lab.example, <Kim>이, <Mina> knows",
        "<김수정>은, <수정> 씨가, <하늘>님과, <민수>가, <박민수>랑, <하늘>이가",
    ],
)
def test_names_go_everywhere(text):
    pieces = text.replace(">", "<").split("<")
    masked = "[name]".join(pieces[::2])
    assert TEAM.mask("".join(pieces)) == TEAM.mask("".join(pieces), in_wording=True) == masked


def test_a_name_in_lower_case_goes_from_a_remark_that_speaks_of_a_person():
    assert TEAM.mask("ask will, mark said so") == "ask [name], [name] said so"


def test_a_numbered_role_is_masked_only_with_its_number():
    names = NameMasker(["simulated-1", "student 2", "작업자3"])
    text = "Simulated answers, as a student or 작업자 would rate them"
    assert names.mask(text, in_wording=True) == text
    assert names.mask("simulated-1, Student 2, 작업자3") == "[name], [name], [name]"
