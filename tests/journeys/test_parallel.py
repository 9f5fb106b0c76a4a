"""Many assessors at once, over HTTP against gunicorn's several workers."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from evaluation.models import Revision
from tests.support.desk import entries_for, link_for, read_items
from tests.support.sites import http_client
from tests.support.studies import export, make_study


def test_eight_assessors_fill_each_unit_exactly_and_doubled_submits_store_one(server):
    make_study("[pairwise]\nassessors_per_pair = 2\npairs_per_unit = 2", units=24, systems="abc")
    links = [link_for(f"assessor {n}") for n in range(8)]
    start = threading.Barrier(8)

    def work(link):
        with http_client() as browser, ThreadPoolExecutor(2) as twice:
            start.wait()
            while items := read_items((page := browser.get(link).raise_for_status()).text):
                data = {n: "3" if len(texts) == 1 else "left" for texts, f in items for n in f}
                headers = {"X-CSRFToken": browser.cookies["nunchi_csrf"]}
                batch, url = entries_for(page.url.path, data), page.url.join("../../save/")
                posts = [twice.submit(browser.post, url, json=batch, headers=headers) for _ in "12"]
                assert [post.result().status_code for post in posts] == [200, 200]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, links))

    ratings, preferences = export("ratings"), export("preferences")
    assert Counter(Counter((r["unit"], r["system"]) for r in ratings).values()) == {3: 24 * 3}
    pairs = Counter((row["unit"], row["system_a"], row["system_b"]) for row in preferences)
    assert Counter(pairs.values()) == {2: 24 * 2}
    assert len({row["assessor"] for row in ratings}) == 8
    assert not Revision.objects.exists()
