"""A damaged file is loaded or refused. What is loaded can be exported again."""

import contextlib
import csv
import io
import json
import re
import tomllib
from itertools import count

import pytest
import tomli_w
from django.core.management import CommandError, call_command

from annotate.exports.reports import export_report
from annotate.sample import SLUG, SURVEY, sample_study
from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.loading.loaders import LOADERS
from evaluation.models import Study, Unit
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.design.configure import configure
from evaluation.studies.design.current_design import write_study_file
from evaluation.studies.design.study_file import SECTIONS, StudyFile
from evaluation.tables.bundle import read_bundle, write_bundle
from tests.evaluation.loading.importers import files as tools
from tests.evaluation.tables.files import workbook
from tests.support.fuzzing import TEXTS, damage_bytes, damage_values, fuzz, unzipped, zipped
from tests.support.studies import ROOT, export, exported, load_ratings, make_study

pytestmark = pytest.mark.django_db

OF_A_SURVEY = ("opinions", "population", "respondents", "distributions")
NOT_IN_THE_SAMPLES = {
    "settlements": [{"unit": "1", "system": "Otter", "value": 2, "comment": "c", "lead": "mina"}],
    "error_tags": [{"unit": "1", "system": "Otter", "error_type": "literal"}],
    "rubrics": [{"unit": "1", "rubric_item": "a", "text": "Is polite", "points": 2}],
    "spans": [
        {"unit": "1", "system": "Otter", "assessor": "mina", "start": 0, "end": 2}
        | {"label": "Style", "severity": "minor", "comment": "c", "item": "1"}
    ],
    "sources": [{"id": "a", "keyword": "tea", "text": "About tea.", "category": "drinks"}],
    "judge_versions": [
        {"judge": "j", "version": 2, "current": "yes", "parameters": {}, "instructions": "Be fair"}
    ],
    "judge_ratings": [{"unit": "1", "system": "Otter", "judge": "j", "value": 4.5, "reason": "r"}],
    "judge_preferences": [
        {"unit": "1", "system_a": "Otter", "system_b": "Heron", "judge": "j", "winner": "a"}
    ],
    # Shares add up, so a sample of the rows would always be refused.
    "population": [{"attribute": "pet", "level": "cat", "share": 1}],
    "distributions": [{"unit": "q1"} | {f"share_{n}": 0.2 for n in range(1, 6)}],
}


def encoded(text, encoding="utf-8"):
    return text.encode(encoding, "surrogatepass" if "utf" in encoding else "replace")


def grid(rows):
    headers = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[row.get(name) for name in headers] for row in rows]
    return [headers, *([("" if cell is None else str(cell)) for cell in row] for row in cells)]


def delimited(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(grid(rows))
    return text.getvalue()


def xlsx(rows):
    texts = [[re.sub("[\0-\x1f\ud800\uffff]", "", cell) for cell in row] for row in grid(rows)]
    cells = [[int(c) if re.fullmatch("[0-9]{1,9}", c) else c for c in row] for row in texts]
    parts = unzipped(workbook(cells))
    # It holds the time.
    del parts["docProps/core.xml"]
    return zipped(parts)


WRITERS = {
    "csv": lambda rows: encoded(delimited(rows, ",")),
    "tsv": lambda rows: encoded(delimited(rows, "\t")),
    "json": lambda rows: json.dumps(rows).encode(),
    "jsonl": lambda rows: "\n".join(map(json.dumps, rows)).encode(),
    "xlsx": xlsx,
}


def damage_part(files, chance):
    """Damage one file of an archive, and leave the archive itself sound."""
    name = chance.choice(list(files))
    content = files[name]
    spots = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+|(?<=,)[^,\n]*', content))
    if spots and chance.random() < 0.6:
        spot = chance.choice(spots)
        new = encoded(chance.choice([*TEXTS, "XFD1048576", "A0", "A1:ZZZZ99999999"]))
        return files | {name: content[: spot.start()] + new + content[spot.end() :]}
    if chance.random() < 0.1:
        return {other: content for other, content in files.items() if other != name}
    return files | {name: damage_bytes(content, chance)}


def damage_rows(rows, chance, names):
    rows = [dict(row) for row in chance.sample(rows, min(len(rows), chance.randint(1, 4)))]
    if chance.random() < 0.3:
        # A new unit or person, so that the rows get past the guard on what is judged already.
        for row in rows:
            row |= {
                name: f"new {row[name]}" for name in ("id", "assessor", "system") if name in row
            }
    if chance.random() < 0.3:
        dropped = chance.choice(list(rows[0]))
        renamed = chance.choice(names)
        rows = [{renamed if k == dropped else k: v for k, v in row.items()} for row in rows]
    place = chance.randrange(len(rows))
    if isinstance(row := damage_values(rows[place], chance, names=names), dict):
        rows[place] = row
    return rows


@pytest.mark.parametrize("table", LOADERS)
def test_damaged_cells(table, tmp_path):
    slug = sample_study(SURVEY if table in OF_A_SURVEY else SLUG).slug
    rows = NOT_IN_THE_SAMPLES.get(table) or export(table, slug)
    names = [*LOADERS[table].columns, *rows[0], "option_1", "options", "tags"]

    def make(chance):
        format = chance.choice(list(WRITERS))
        return f"t.{format}", WRITERS[format](damage_rows(rows, chance, names))

    def use(file):
        load_table(slug=slug, table=table, file_name=file[0], data=file[1]).lines()
        exported(table, "json", slug)

    assert fuzz(make, use, cases=30, refusal=InputError, folder=tmp_path)


@pytest.mark.parametrize("format", WRITERS)
def test_damaged_bytes(format, tmp_path):
    rows = [{"id": n, "question": f'질문 {n}, "why"?', "options": ["a", "b"]} for n in range(3)]
    whole = WRITERS[format]([row | {"correct": "a"} for row in rows])

    def use(data):
        load_table(slug="s", table="units", file_name=f"t.{format}", data=data).lines()
        exported("units", "json")

    def make(chance):
        if format == "xlsx" and chance.random() < 0.7:
            return zipped(damage_part(unzipped(whole), chance))
        if format != "xlsx" and chance.random() < 0.3:
            other = chance.choice(("cp949", "utf-16", "utf-16-be", "utf-32", "shift_jis"))
            return damage_bytes(encoded(whole.decode(), other), chance)
        return damage_bytes(whole, chance)

    assert fuzz(make, use, cases=60, refusal=InputError, folder=tmp_path)


TOOL_USE = {"type": "tool_use", "id": "c", "name": "add", "input": {"a": 1}}
AGENT_CHAT = [*tools.chat("Q", [TOOL_USE], [{"type": "tool_result", "content": "2"}]), *tools.STEPS]
RESULT = tools.promptfoo_result("x:m", "Q", "a", testCase={"metadata": {"topic": "t"}})
RATED = tools.annotation(1, tools.control("q", "rating", 5), tools.control("c", "choices", ["5"]))
REPLY = {"choices": [{"message": tools.said("assistant", "a")}], "usage": {"prompt_tokens": 1}}
LISTS = {"history": AGENT_CHAT, "steps": tools.STEPS, "documents": [{"page_content": "d"}]}
#: A table, and a record that another tool would write.
OF_TOOLS = {
    "inspect": ("answers", tools.inspect_log(tools.AGENT)),
    "promptfoo": ("answers", {"evalId": "e", "results": {"version": 3, "results": [RESULT]}}),
    "promptfoo lines": ("answers", RESULT),
    "lm-eval": ("answers", tools.LM_SAMPLE),
    "batch input": ("units", tools.REQUEST | {"custom_id": "new"}),
    "batch output": ("answers", tools.batch_result(REPLY)),
    "questions": ("units", tools.MT_QUESTION),
    "outputs": ("answers", tools.MT_QUESTION | {"outputs": ["a", "b"]}),
    "choices": ("answers", {"question_id": 1, "choices": [{"turns": [{"content": "a"}]}]}),
    "battles": ("answers", tools.VOTE | {"model_b": "m"}),
    "votes": (
        "preferences",
        tools.VOTE
        | {"question_id": 1, "turn": 1, "model_a": "a", "model_b": "b"}
        | {f"conversation_{s}": tools.chat("question 1", f"answer 1 {s}") for s in "ab"},
    ),
    "messages": ("answers", {"id": 9, "messages": AGENT_CHAT}),
    "trl": ("answers", {"prompt": tools.chat("Q"), "completion": tools.STEPS}),
    "alpaca-eval": ("answers", {"instruction": "Q", "output": "a", "generator": "g"}),
    "ragas": ("answers", {"user_input": "Q", "retrieved_contexts": ["d"], "response": "a"}),
    "label studio": ("ratings", {"data": {"unit": 1, "system": "a"}, "annotations": [RATED]}),
    "lists": ("answers", {"question": "Q", "text": "t"} | LISTS),
}


@pytest.mark.parametrize("tool", OF_TOOLS)
def test_damaged_files_of_other_tools(tool, tmp_path):
    make_study()
    table, record = OF_TOOLS[tool]
    names = ["role", "content", "type", "id", "error", "text", "system", "tool_calls", "output"]
    options = {
        "answers": {"whose": "m"},
        "preferences": {"columns": [("assessor", "judge")]},
        "ratings": {"scales": ["1-5"]},
    }.get(table, {})

    def make(chance):
        damaged = damage_values(record, chance, names=names)
        data = json.dumps(damaged).encode()
        if tool == "inspect" and chance.random() < 0.5:
            with contextlib.suppress(LookupError, TypeError):
                data = tools.packed(damaged)
        return damage_bytes(data, chance) if chance.random() < 0.2 else data

    def use(data):
        load_table(slug="s", table=table, file_name="t.jsonl", data=data, **options).lines()
        exported(table, "json")

    assert fuzz(make, use, cases=15, refusal=InputError, folder=tmp_path)


@pytest.mark.parametrize("sample", [SLUG, SURVEY])
def test_damaged_study_files(sample, endpoint, tmp_path):
    make_study()
    design = tomllib.loads((ROOT / "fixtures" / sample / "study.toml").read_text("utf-8"))
    caller = {"model": "m", "base_url": endpoint.url}
    design |= {"systems": {"a": caller | {"parameters": {"seed": 1}}}, "reader": caller}
    design |= {"drafting": caller}
    names = [key for section in (StudyFile, *SECTIONS.values()) for key in section.model_fields]

    def make(chance):
        with contextlib.suppress(TypeError, AttributeError):
            if chance.random() < 0.7:
                return encoded(tomli_w.dumps(damage_values(design, chance, names=names)))
        return damage_bytes(tomli_w.dumps(design).encode(), chance)

    def use(data):
        configure(slug="s", data=data, file_name="study.toml").lines()
        write_study_file(Study.objects.get())

    assert fuzz(make, use, cases=60, refusal=InputError, folder=tmp_path)


@pytest.mark.filterwarnings("ignore:No fixture data")
def test_damaged_fixtures(tmp_path):
    make_study()
    load_ratings("unit,system,assessor,value\n1,a,kim,3")
    call_command(
        "dumpdata", "evaluation", "-e", "evaluation.activity", stdout=(dump := io.StringIO())
    )
    example = json.loads((ROOT / "fixtures" / "example_units.json").read_text("utf-8"))
    names = ["pk", *(field.name for model in (Study, Unit) for field in model._meta.fields)]
    numbers = count()

    def make(chance):
        entries = chance.choice((example, [chance.choice(json.loads(dump.getvalue()))]))
        if chance.random() < 0.2:
            return damage_bytes(json.dumps(entries).encode(), chance)
        return json.dumps(damage_values(entries, chance, names=names)).encode()

    def use(data):
        (file := tmp_path / f"fixture{next(numbers)}.json").write_bytes(data)
        call_command("loaddata", file, verbosity=0)
        for study in Study.objects.all():
            exported("units", "json", study.slug)

    assert fuzz(make, use, cases=80, refusal=CommandError, folder=tmp_path)


def test_damaged_bundles(tmp_path):
    study = make_study()
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,b,kim,4")
    whole = export_report(study, "zip", split="", by="t").data
    read = {n: c for n, c in read_bundle(whole).items() if n.startswith("raw/") or ".toml" in n}

    def make(chance):
        if (depth := chance.random()) < 0.3:
            return damage_bytes(write_bundle(read, nunchi="1"), chance)
        if depth < 0.5:
            return zipped(damage_part(unzipped(write_bundle(read, nunchi="1")), chance))
        # With checksums that hold.
        return write_bundle(damage_part(read, chance), nunchi="1")

    def use(data):
        load_bundle(open_bundle(data, "b.zip"), slug="copy").lines()

    assert fuzz(make, use, cases=50, refusal=InputError, folder=tmp_path)
