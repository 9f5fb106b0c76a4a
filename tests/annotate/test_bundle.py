import io
import json
import subprocess
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest

from annotate.exports.reports import export_report
from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.reports.export import RAW, RESULTS, result_names
from evaluation.reports.publishing.masking import NameMasker
from evaluation.reports.raw_tables import JUDGE_TABLES
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.tables import limits
from tests.support.crowd import SURVEY_TABLES
from tests.support.fuzzing import unzipped
from tests.support.latex import need
from tests.support.studies import design, export, exported, load, make_study, read_csv
from tests.support.workbench import Browser, api_client, make_user, upload

pytestmark = pytest.mark.django_db

PEOPLE = ["Quillon Varga", "Xiomara", "남궁별하", "zed"]
SECRETS = ["quillon", "varga", "xiomara", "남궁", "별하", "zed", "ottoline", "thaddeus"]
GOSSIP = "ask QUILLON, 별하가 or xiomara@lab.example (Ottoline's idea, says Zed to Thaddeus)"
BY_BACKGROUND = {"weights", "samples", "strata", "group_alignment", "group_wins"}


@pytest.fixture
def study():
    made = make_study(
        f'title = "By Ottoline"\nguidelines = "{GOSSIP}"\nuse_settled = true\n'
        f'[criteria.tact]\ndescription = "{GOSSIP}"\n[pairwise]\nquestion = "{GOSSIP}"\n'
        '[systems.a]\nbase_url = "http://127.0.0.1:9/v1"\nkey_env = "LAB_KEY"\n'
        'parameters = { user = "ottoline" }',
        units=6,
        systems="abc",
    )
    make_user("ottoline", "s")
    units = range(1, 7)
    load(
        "units",
        ({"id": u, "question": f"question {u}", "Zed's pick": PEOPLE[u % 2]} for u in units),
    )
    said = {"comment": GOSSIP, "given_at": "2031-01-02T03:04:05Z"}
    judged = [
        (u, n, {"unit": u, "assessor": p, **said}) for n, p in enumerate(PEOPLE) for u in units
    ]
    load(
        "ratings",
        (
            row
            | {
                "system": s,
                "value": 1 + (u * n + max(k, 1) * u) % 5,
                "item": row["assessor"] * (k < 2),
            }
            for u, n, row in judged
            for k, s in enumerate("abc")
        ),
    )
    pair = {"system_a": "b", "system_b": "a", "left": "a"}
    load("preferences", (row | pair | {"winner": "aab"[(u + n) % 3]} for u, n, row in judged))
    load("respondents", [{"assessor": "zed", "excluded": GOSSIP, "phone": "010-555"}])
    load(
        "settlements",
        [{"unit": 1, "system": "c", "value": 5, "lead": "Thaddeus", "comment": GOSSIP}],
    )
    load("sources", [{"keyword": "tact", "text": "A passage."}])
    load("error_tags", [{"unit": 1, "system": "a", "error_type": "literal"}])
    return made


def bundle_of(study):
    return export_report(study, "zip", by="ottoline").data


def packed(files, *, summed=False):
    if summed:
        sums = (f"{sha256(d).hexdigest()}  {n}\n" for n, d in files.items() if n != "SHA256SUMS")
        files = files | {"SHA256SUMS": "".join(sums).encode()}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def take_in(data, slug="copy", **options):
    return load_bundle(open_bundle(data, "b.zip"), slug=slug, **options)


def rows(data):
    return read_csv(data.decode("utf-8-sig"))


def records(data):
    return [json.loads(line) for line in data.splitlines()]


def close_to(table):
    return [pytest.approx(row, abs=1e-12) for row in table]


def test_no_name_endpoint_attribute_or_time_is_in_it(study):
    made = export_report(study, "zip", by="ottoline")
    text = " ".join(f"{name} {data.decode()}" for name, data in unzipped(made.data).items()).lower()
    assert [s for s in (*SECRETS, "127.0.0.1", "lab_key", "010-555", "2031-") if s in text] == []
    assert "ask [name], [name]가 or [name]@lab.example" in text
    assert {"was replaced" in warning for warning in made.warnings} == {True}


def test_it_loads_to_the_same_results_once(study):
    data = bundle_of(study)
    take_in(data)
    files = unzipped(data)
    for table in RAW.keys() - SURVEY_TABLES - {"rubrics", "spans", *JUDGE_TABLES}:
        assert len(export(table, "copy")) == len(export(table)) > 0
    for table in set(result_names(Study.objects.get(slug="s"))) - BY_BACKGROUND:
        assert rows(exported(table, "csv", "copy")) == rows(files[f"results/{table}.csv"]), table
    for table in RESULTS.keys() - {"assessor_pairs", "confusions", "sensitivity"}:
        assert export(table, "copy") == close_to(export(table)), table
    kappas = [sorted(row["kappa"] for row in export("assessor_pairs", s)) for s in ("s", "copy")]
    assert kappas[0] == pytest.approx(kappas[1])

    copy = Study.objects.get(slug="copy")
    assert take_in(data).tallies == {}
    assert Study.objects.get(slug="copy").edition == copy.edition
    assert bundle_of(study) == data


def test_raw_tables_are_exact_for_any_reader_and_load_back():
    study = make_study(units=1, systems="a")
    texts = ["=1+1", "'-ness' is a suffix", "- a\r\n- b", '["a list"]', '{"a": 1}', "007", ""]
    slot = {"unit": 1, "system": "b", "parameters": {"stop": ["."]}, "seconds": 0.1}
    load("answers", [slot | {"trial": n, "text": text} for n, text in enumerate(texts, start=1)])
    files = unzipped(data := bundle_of(study))
    answers = records(files["raw/answers.jsonl"])[1:]
    assert [(row["trial"], row["text"]) for row in answers] == list(enumerate(texts, start=1))
    kinds = [answers[0][column] for column in ("unit", "seconds", "parameters", "prompt_tokens")]
    assert kinds == ["1", 0.1, {"stop": ["."]}, None]
    assert (files["raw/ratings.jsonl"], json.loads(files["bundle.json"])["format"]) == (b"", 2)
    take_in(data)
    for table in RAW:
        assert export(table, "copy") == export(table), table


def test_a_bundle_of_format_1_loads_whole():
    """Version 0.1.0 made it of the sample study, with a unit whose texts CSV guards."""
    data = (Path(__file__).parent / "bundles" / "format-1.zip").read_bytes()
    take_in(data)
    files = unzipped(data)
    for table in ("units", "answers", "ratings", "preferences", "respondents"):
        written, loaded = rows(files[f"raw/{table}.csv"]), rows(exported(table, "csv", "copy"))
        assert [{column: row[column] for column in written[0]} for row in loaded] == written
    assert export("units", "copy", id="-1")[0]["question"].startswith("'-ish' is")
    texts = [row["text"] for row in export("answers", "copy", unit="-1")]
    assert texts == ["=> roughly", '- a hedge\n- "more or less"', "'tis vague"]
    scores = [json.loads(row["score"] or "null") for row in rows(files["results/scores.csv"])]
    assert [row["score"] for row in export("scores", "copy")] == pytest.approx(scores)
    assert not Study.objects.get(slug="copy").mask_names


def test_pseudonyms_and_rows_follow_no_order_of_the_people():
    study = make_study(units=1, systems="a")
    design("[criteria.quality]\nmin = 0\nmax = 30")
    load(
        "ratings",
        ({"unit": 1, "system": "a", "assessor": f"p{n:02}", "value": n} for n in range(30)),
    )
    ratings = records(unzipped(bundle_of(study))["raw/ratings.jsonl"])
    assert [row["assessor"] for row in ratings] == [f"assessor-{n:02}" for n in range(1, 31)]
    values = [row["value"] for row in ratings]
    assert values != sorted(values) == list(range(30))


def test_a_name_in_what_was_tested_stays_and_the_lead_is_told(study):
    load("units", [{"id": 7, "question": "Is Xiomara late?"}])
    made = export_report(study, "zip", by="ottoline")
    assert b"Is Xiomara late?" in unzipped(made.data)["raw/units.jsonl"]
    [warning] = [warning for warning in made.warnings if "was replaced" not in warning]
    assert 'units.jsonl, column "question", line 7' in warning


def test_masking_spares_other_words_and_keeps_tags_apart():
    names = NameMasker(["Lee", "Kim", "7", "Mina Park"])
    assert names.mask("Lee sleeps 7 hours, minapark") == "[name] sleeps 7 hours, [name]"
    assert list(names.mask_apart(["Lee", "x", "Kim", "Lee"]).values()) == [
        "[name]",
        "x",
        "[name] 2",
    ]


def test_sha256sum_accepts_it(study, tmp_path):
    need("sha256sum")
    zipfile.ZipFile(io.BytesIO(data := bundle_of(study))).extractall(tmp_path)
    checked = subprocess.check_output(["sha256sum", "--strict", "-c", "SHA256SUMS"], cwd=tmp_path)
    assert len(checked.splitlines()) == len(unzipped(data)) - 1


def test_a_bad_bundle_is_refused_by_name_and_changes_nothing(study, monkeypatch):
    files = unzipped(data := bundle_of(study))
    without = {name: data for name, data in files.items() if name != "raw/ratings.jsonl"}
    endpoint = b'[systems.a]\nbase_url = "http://127.0.0.1:9/v1"'
    stray = files["raw/error_tags.jsonl"] + b'{"unit": "99", "system": "a", "error_type": "x"}\n'
    for cause, bad in {
        "no ZIP file": data[:-30],
        'raw/units.jsonl": is damaged': packed(files).replace(b"question 1", b"question 9"),
        "has no SHA256SUMS": packed({"a": b""}),
        "ratings.jsonl\": doesn't match": packed(files | {"raw/ratings.jsonl": b""}),
        'x": has no checksum': packed(files | {"../x": b""}),
        'ratings.jsonl": is missing': packed(without),
        "missing from the bundle": packed(without, summed=True),
        'has format "3"': packed(files | {"bundle.json": b'{"format": 3}'}, summed=True),
        "bundle.json: is damaged": packed(files | {"bundle.json": b"[]"}, summed=True),
        "names an endpoint": packed(files | {"study.toml": endpoint}, summed=True),
        "error_tags.jsonl: line 2": packed(files | {"raw/error_tags.jsonl": stray}, summed=True),
    }.items():
        with pytest.raises(InputError, match=cause):
            take_in(bad)
    with pytest.raises(InputError, match="has units already"):
        take_in(data, "s")
    take_in(data, dry_run=True)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        take_in(data)
    assert [(s.slug, s.assessors.count()) for s in Study.objects.all()] == [("s", 4)]


def test_it_loads_in_the_browser_and_by_the_api(study):
    data, user = bundle_of(study), make_user("jun")
    browser = Browser(user).get("/new-study/")
    assert "no ZIP file" in browser.press("Show", file=upload("b.zip", "x")).text
    assert "The bundle is loaded" in browser.press("Show", file=upload("b.zip", data)).text
    assert "b.zip" in browser.get("/studies/by-name/activity/").text

    api = api_client(user)
    api.post("/api/v1/studies/", json.dumps({"slug": "t"}), "application/json")
    loaded = api.post("/api/v1/studies/t/bundle/", {"file": upload("b.zip", data)}).json()
    assert loaded["tallies"]["ratings"]["added"] == 72
    assert export("scores", "t") == export("scores", "by-name") == close_to(export("scores"))


def test_a_bare_study_makes_a_bundle_that_loads():
    design('title = "t"')
    take_in(bundle_of(Study.objects.get()))
    assert Study.objects.get(slug="copy").title == "t"
