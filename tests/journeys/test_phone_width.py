"""Every page of the samples on a phone, with long names: nothing is cut off or broken in a word."""

import re

import pytest

from annotate.hosting.server import site_address
from annotate.sample import SLUG, SURVEY, sample_study
from evaluation.models import Crowd, Study
from tests.support.workbench import Browser, address, make_user, routes

NAMES = {"en": "Maximiliana Featherstonehaugh", "ko": "국립국어원 언어정보연구실 남궁민수"}
SYSTEM = "meta-llama/Meta-Llama-3.1-405B-Instruct-Turbo"
#: A text may be shortened with an ellipsis, and scroll in a box of code or a confusion matrix.
#: Only a run of over 20 letters may break.
FAULTS = r"""() => {
    for (const fold of document.querySelectorAll("details:not([name])")) fold.open = true;
    const faults = new Set(), range = new Range();
    if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        const parent = text.parentElement;
        if (!text.data.trim() || !parent.checkVisibility()) continue;
        if (parent.closest("svg, select, textarea, pre, .confusions")) continue;
        range.selectNodeContents(text);
        const { left, right } = range.getBoundingClientRect(), lines = range.getClientRects();
        const boxes = [];
        for (let box = parent; box; box = box.parentElement) boxes.push(box);
        if (!lines.length || boxes.some((box) => box.offsetWidth === 1)) continue;
        for (const box of boxes) {
            const style = getComputedStyle(box), edges = box.getBoundingClientRect();
            if (style.textOverflow === "ellipsis") break;
            // In an answer, a list's marker hangs out of its item.
            const isFrame = box.matches("html, li:not(.prose li), th, td, .card");
            const bounds = isFrame || style.overflowX !== "visible";
            // A space that is kept may hang past the end of its line.
            if (bounds && (right > edges.right + 6 || left < edges.left - 2))
                faults.add(`cut off: ${text.data.trim().slice(0, 40)}`);
        }
        for (const word of lines.length > 1 ? text.data.matchAll(/[\p{L}\p{N}]{2,}/gu) : []) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const parts = [...range.getClientRects()].filter((part) => part.width);
            if (word[0].length <= 20 && parts.some((part) => part.top > parts[0].top + 5))
                faults.add(`broken: ${word[0]}`);
        }
    }
    return [...faults];
}"""


@pytest.mark.parametrize("language", NAMES)
def test_no_text_is_cut_off_or_broken_inside_a_word(visit, settings, language):
    studies = [sample_study(SLUG), sample_study(SURVEY)]
    for study in studies:
        Study.objects.filter(pk=study.pk).update(title=f"{study.title} {NAMES[language]}")
        study.systems.filter(name="Heron").update(name=SYSTEM)
        study.assessors.filter(name="simulated-1").update(name=NAMES[language])
    site, cookies = site_address(), Browser(make_user("mina", admin=True)).client.cookies
    page = visit(f"{site}/sign-in/", viewport={"width": 390, "height": 844}, locale=language)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": cookies[name].value, "url": site}])

    pages = ("account/", "people/", "endpoints/", "new-study/", "studies/<str:slug>/")
    walked = [r for r in routes() if r.startswith(pages) and r.endswith("/") and "/fold/" not in r]
    paths = ["/", *(address(route, studies[0]) for route in walked)]
    # The survey's other pages are forms and lists like the first sample's.
    own = re.compile("/(survey|team|results|population)/|slug>/$")
    paths += [address(route, studies[1]) for route in filter(own.search, walked)]
    paths += [f"/join/{crowd.token}/" for crowd in Crowd.objects.all()]
    found = {}
    while paths:
        if (path := paths.pop(0)) not in found and page.goto(site + path).ok:
            found[path] = page.evaluate(FAULTS)
            details = page.locator("a[href*='/results/of/']")
            paths += details.evaluate_all("(links) => links.map((link) => link.pathname)")
    assert {"/studies/sample/team/", "/studies/sample-survey/results/questions/"} <= found.keys()
    assert {path: faults for path, faults in found.items() if faults} == {}
