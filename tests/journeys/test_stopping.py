"""Simulated assessors at gunicorn's several workers find the best of five systems early."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np

from benchmarks.simulated import GRADED, TRIALS
from benchmarks.stopping import PRAGMATICS, UNITS
from evaluation.models import Look, LookFinding, Rating, Study
from tests.support.desk import entries_for, link_for, read_items
from tests.support.sites import http_client
from tests.support.studies import design, load


def test_three_assessors_answer_the_question_with_a_third_of_the_ratings(server):
    design("overlap = 0.2\n[stopping]")
    rows = (
        {
            "unit": u,
            "question": f"q{u}",
            "system": f"s{s}",
            "trial": t + 1,
            "text": f"is {u} {s} {t}",
        }
        for u, s, t in np.ndindex(UNITS, len(PRAGMATICS), TRIALS)
    )
    load("answers", rows)
    # What each assessor would say of each answer, whoever comes to be dealt it.
    ratings = GRADED.ratings(np.random.default_rng(1), list(map(GRADED.level, PRAGMATICS)), UNITS)
    links = [link_for(f"assessor {n}") for n in range(3)]

    def rate_a_unit(who):
        browser = browsers[who]
        items = read_items((page := browser.get(links[who]).raise_for_status()).text)
        values = {
            name: int(ratings[(*map(int, text.split()[1:]), who)])
            for (text,), fields in items
            for name in fields
        }
        if values:
            url, batch = page.url.join("../../save/"), entries_for(page.url.path, values)
            headers = {"X-CSRFToken": browser.cookies["nunchi_csrf"]}
            browser.post(url, json=batch, headers=headers).raise_for_status()
        return len(values)

    # They race within each round, but keep the same pace, however the machine is loaded.
    with ExitStack() as stack, ThreadPoolExecutor(3) as pool:
        browsers, sent = [stack.enter_context(http_client()) for _ in links], 0
        while more := sum(pool.map(rate_a_unit, range(3))):
            sent += more

    assert Study.objects.get().is_answered
    assert Rating.objects.count() == sent <= 0.35 * ratings.size == 0.35 * 5400
    sizes = list(Look.objects.values_list("units", flat=True))
    assert sizes == [24, 48, 72, 96, 120][: len(sizes)]
    found = LookFinding.objects.values_list("system_a__name", "system_b__name", "verdict")
    beaten = {{"a": b, "b": a}.get(verdict) for a, b, verdict in found}
    assert "s0" not in beaten
    assert beaten >= {"s2", "s3", "s4"}
