"""Schemathesis sends the API what its own schema allows, and what it forbids."""

import subprocess
import sys

import tomli_w

from annotate.accounts.tokens import issue_token
from evaluation.generation.background import start_run
from evaluation.models import Endpoint
from tests.support.fuzzing import SCALE, SEED
from tests.support.studies import design, load, load_ratings, make_study
from tests.support.workbench import make_user

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_no_request_gets_a_server_error_or_a_reply_that_the_schema_denies(
    live_server, endpoint, tmp_path, caplog
):
    # No generated address is ever called: only an admin may name one, and no worker runs.
    caller = f'model = "m"\nbase_url = "{endpoint.url}"'
    study = make_study(f"[systems.c]\n{caller}\n[reader]\n{caller}\n[drafting]\n{caller}")
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,b,kim,4\n2,a,kim,1\n1,a,lee,2")
    load("sources", "keyword,text\ntea,About tea.")
    design("[pairwise]")
    run = start_run(study, by="t")
    token = issue_token(make_user("mina", "s"), "fuzzing")

    known = {"slug": ["s"], "id": [run.pk], "name": ["a", "1", "quality"]}
    config = {
        "dictionaries": {name: {"values": values} for name, values in known.items()},
        "parameters": {f"path.{name}": {"dictionary": name, "probability": 0.9} for name in known},
    }
    (tmp_path / "schemathesis.toml").write_text(tomli_w.dumps(config))
    phases = "fuzzing" if SCALE == 1 else "coverage,fuzzing,stateful"
    finished = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{live_server}/api/v1/schema/"),
            *("--header", f"Authorization: Bearer {token}", "--checks", CHECKS),
            *("--seed", str(SEED), "--max-examples", str(4 * SCALE), "--phases", phases),
            *("--max-redirects", "0", "--request-timeout", "600", "--no-shrink"),
            *("--suppress-health-check", "all", "--generation-database", "none"),
            "--continue-on-failure",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    print(finished.stdout, finished.stderr)
    assert finished.returncode == 0
    assert [record for record in caplog.records if record.exc_info] == []
    assert [known.base_url for known in Endpoint.objects.all()] == [endpoint.url]
    assert endpoint.requests == []
