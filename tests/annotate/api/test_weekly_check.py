"""The manual's weekly check, run as it is written."""

import re
import subprocess
import sys

from annotate.accounts.tokens import issue_token
from annotate.hosting.server import site_address
from evaluation.models import Answer, Rating, Study
from tests.support.desk import link_for, read_items
from tests.support.sites import http_client, post, until
from tests.support.studies import ROOT, make_study
from tests.support.workbench import make_user


def rate_a_unit(client, link):
    """A simulated assessor, who gives the baseline a 5, and a new answer the digit in it."""
    page = client.get(link)
    values = {
        name: text[-1] if text.startswith("Worth") else 5
        for [text], fields in read_items(page.text)
        for name in fields
    }
    if values:
        post(client, page.url, **values, **{f"was-{name}": "" for name in values})
    return bool(values)


def test_the_weekly_check_runs_as_written(nunchi, tmp_path):
    plan = 'assessors_per_unit = 1\n[stopping]\nbaseline = "a"\nmargin = 5'
    make_study(plan, units=34, systems="a", slug="irony")
    token = issue_token(make_user("mina", "irony"), "weekly")
    nunchi.serve()
    links = [link_for(name, slug="irony") for name in ("kim", "lee")]
    rows = (f"{unit},Worth {2 if unit % 2 else 1}" for unit in range(1, 35))
    (tmp_path / "new.csv").write_text("\n".join(["unit,text", *rows]))

    [script] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    check = subprocess.Popen(
        [sys.executable, "-c", script],
        env={"SITE": site_address(), "TOKEN": token},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    nunchi.started.append(check)
    answers = Answer.objects.filter(system__name__startswith="new-")
    until(lambda: check.poll() is not None or answers.exists())
    with http_client() as kim, http_client() as lee:
        until(lambda: not any(list(map(rate_a_unit, (kim, lee), links))))
    out, errors = check.communicate(timeout=60)

    assert (check.returncode, errors) == (0, "")
    verdict, _header, *worst = out.splitlines()
    assert re.match(r"worse new-\d{8} is worse than a on ", verdict)
    assert len(worst) == 5
    assert all(re.search(r" new-\d{8} +\d*[02468] +0\.0 ", row) for row in worst), out
    week = Study.objects.get(previous_round__slug="irony")
    assert Rating.objects.filter(criterion__study=week).count() == 2 * 21
