"""The commands, each in a process of its own."""

import json
import signal
import socket
import subprocess
import sys
import zipfile
from collections import Counter

import httpx2
import pytest

from annotate.sample import sample_study
from evaluation.models import Answer, Unit
from tests.support.endpoint import completion, hold_calls_after
from tests.support.studies import ROOT, design, export, read_csv


def test_results_go_to_standard_output_and_messages_to_standard_error(nunchi, tmp_path):
    sample = ROOT / "fixtures" / "sample"
    assert nunchi("configure", "s", sample / "study.toml").stdout == ""
    for table in ("units", "answers", "ratings"):
        done = nunchi("load", "s", table, sample / f"{table}.csv")
        assert (done.stdout, "added" in done.stderr) == ("", True)
    lines = [
        line.split("\t") for line in nunchi("invite", "s", "kim", "이 선생").stdout.splitlines()
    ]
    assert [(name, link.count("/link/")) for name, link in lines] == [("kim", 1), ("이 선생", 1)]
    scores = read_csv(nunchi("export", "s", "scores").stdout)
    assert [float(row["score"]) for row in scores] == [row["score"] for row in export("scores")]
    nunchi("export", "s", "units", "--output", tmp_path / "units.json")
    assert json.loads((tmp_path / "units.json").read_bytes()) == export("units")


def test_the_report_in_a_terminal_and_as_one_file(nunchi, tmp_path):
    sample_study()
    text = nunchi("report", "sample").stdout
    nunchi("report", "sample", "--output", tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    for words in ("has the highest score", "Ordinal α", "Bradley-Terry", "Win rate", "a sample"):
        assert words in text
        assert words in html
    assert ("href=" in html, "src=" in html, "<svg" in html) == (False, False, True)


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (("export", "nope", "scores"), {}, 'There is no study "nope"'),
        (("load", "s", "units", "missing.csv"), {}, "Can't read missing.csv"),
        (("load", "a b", "units", ROOT / "LICENSE"), {}, "can't name a study"),
        (("report", "s"), {"DATABASE_URL": "mysql://x"}, "DATABASE_URL must be like"),
        (("report", "s"), {"NUNCHI_URL": "example.org"}, "NUNCHI_URL must be like"),
    ],
)
def test_a_failure_exits_with_its_cause(nunchi, arguments, env, cause):
    assert cause in nunchi(*arguments, status=1, **env).stderr


def test_a_busy_port_is_explained(nunchi):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "another --port" in nunchi("serve", "--port", busy.getsockname()[1], status=1).stderr


def test_links_follow_the_public_address(nunchi):
    design("")
    link = nunchi("invite", "s", "kim", NUNCHI_URL="https://example.org/eval/").stdout.split()[1]
    assert link.startswith("https://example.org/eval/link/")


def test_the_demo_runs_from_a_wheel_outside_the_checkout(nunchi, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    (tmp_path / "work").mkdir()
    script = tmp_path / "site" / "nunchi"
    script.write_text(
        "import annotate.cli\nassert 'site' in annotate.__file__\nannotate.cli.main()"
    )
    (tmp_path / "work" / "evaluation.py").write_text(
        "raise SystemExit('a stray file was imported')"
    )
    env = nunchi.env | {"NUNCHI_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
    for _ in range(2):
        command = [sys.executable, script, "demo", "--port", "0"]
        with subprocess.Popen(
            command, cwd=tmp_path / "work", env=env, stdout=subprocess.PIPE, text=True
        ) as demo:
            try:
                links = dict(demo.stdout.readline().split() for _ in range(2))
                with httpx2.Client(follow_redirects=True, timeout=60, trust_env=False) as browser:
                    assert "Ratings: 228" in browser.get(links["lead"]).text
                    desk = browser.get(links["assessor"])
                    assert "Rated 0 of 19" in desk.text
                    korean = browser.get(desk.url, headers={"Accept-Language": "ko"})
                    assert "평가 지침" in korean.text
                    assert browser.get(desk.url.join("/static/desk.js")).status_code == 200
            finally:
                demo.terminate()


def test_a_dry_run_shows_a_prompt_and_calls_nothing(nunchi, endpoint, twenty_calls):
    shown = nunchi("generate", "s", "--dry-run").stdout
    assert ("20 calls" in shown, "[user]\nq0" in shown, endpoint.requests) == (True, True, [])


def test_generate_ends_with_a_summary_and_fails_if_answers_are_missing(
    nunchi, endpoint, twenty_calls
):
    replies = {"q1": completion("cut", "length"), "q2": (400, {"error": {"message": "too long"}})}
    endpoint.reply = lambda request: replies.get(request.prompt, completion("fine"))
    done = nunchi("generate", "s", status=1)
    assert done.stdout == (
        "a: 19 answers, 1 failed, 1 truncated; 133 prompt and 57 completion tokens\n"
        "  1 × HTTP 400: too long\n"
        f'    for "{Unit.objects.get(question="q2").key}"\n'
    )
    assert "20/20" in done.stderr


def test_a_killed_run_pays_again_only_for_calls_in_flight(nunchi, endpoint, twenty_calls):
    held, release = hold_calls_after(endpoint, 8, in_flight=4)
    run = nunchi.start("generate", "s", "--concurrency", 4)
    assert held.wait(60)
    run.kill()
    run.wait()
    release.set()
    assert Answer.objects.count() == 8
    nunchi("generate", "s")
    assert (Answer.objects.count(), len(endpoint.requests)) == (20, 24)


def test_an_interrupted_run_stores_its_calls_in_flight(nunchi, endpoint, twenty_calls):
    held, release = hold_calls_after(endpoint, 8, in_flight=4)
    run = nunchi.start("generate", "s", "--concurrency", 4)
    assert held.wait(60)
    run.send_signal(signal.SIGINT)
    assert "Waiting for the calls in flight" in run.stderr.readline()
    release.set()
    assert (run.wait(60), Answer.objects.count(), len(endpoint.requests)) == (1, 12, 12)


def test_two_runs_never_pay_for_the_same_answer(nunchi, endpoint, twenty_calls):
    held, release = hold_calls_after(endpoint, 0, in_flight=8)
    runs = [nunchi.start("generate", "s", "--concurrency", 4) for _ in range(2)]
    assert held.wait(60)
    release.set()
    assert [run.wait(60) for run in runs] == [0, 0]
    assert Counter(Counter(r.prompt for r in endpoint.requests).values()) == {1: 20}
