"""The pages of studies that are written in Korean, and what their forms say to wrong input."""

import re
from itertools import product
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.db import transaction
from django.utils import translation

from evaluation.models import Study
from evaluation.studies.design.setup_grid import add_grid
from tests.support.crowd import Joiner, public_path
from tests.support.desk import link_for
from tests.support.studies import design, load
from tests.support.workbench import Browser, make_user

SYSTEMS, PEOPLE, UNITS = ("수달", "까치"), ("김", "이"), range(1, 5)
SLOTS = [{"unit": unit, "system": system} for unit, system in product(UNITS, SYSTEMS)]
#: Files' names, addresses, pseudonyms, digests, a template's places and examples of what to type.
LITERAL = re.compile(
    r"\w+\.(csv|json|toml)|https?://[!-~]*|assessor-\d|SHA-256 \w+|\{.*?\}|예: [ -~]+|text 열"
    "|et al"
)
#: What starts with a capital is a name, a format or a symbol, but a sentence has small words too.
WORD = re.compile(r"(?<![A-Za-z_])(?!vLLM)[a-z][A-Za-z_]+|^(?!Markdown|Nunchi)[A-Z][a-z]+$")
PRODUCTS = {"Anthropic", "Gemini", "Ollama"}


@pytest.fixture(autouse=True)
def korean(db):
    with translation.override("ko"):
        yield


def english_in(page):
    for literal in page.select("script, style, code, pre, kbd, textarea, [lang=en]"):
        literal.decompose()
    spoken = ("title", "aria-label", "placeholder", "alt")
    texts = {*page.stripped_strings, *(tag.get(name, "") for tag in page() for name in spoken)}
    return [text for text in texts - PRODUCTS if WORD.search(LITERAL.sub("", text))]


def send_wrongly(browser, form, path):
    """The page that answers too long a text in each of the form's boxes, and -1 for each number."""
    wrong = {
        field["name"]: "가" * 300 for field in form.select("textarea[name], [type=text][name]")
    }
    wrong |= {field["name"]: "-1" for field in form.select("[type=number][name]")}
    action = urljoin(path, form.get("action", ""))
    with transaction.atomic():
        page = browser.post(action, browser.fields(form) | wrong).page
        transaction.set_rollback(True)
    return page


def crawl(browser, start, within="/(?!admin|api)"):
    """Open one page of each kind that the links lead to. Return the kinds, and any English."""
    browser.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ko"
    paths, pages, forms, found = [start], set(), set(), {}
    for path in paths:
        page, here = browser.get(path).page, browser.path
        for link in page.select("a[href]"):
            url = urlsplit(urljoin(here, link["href"]))
            kind = " ".join([re.sub(r"/\d+", "/1", url.path), *sorted(parse_qs(url.query))])
            if kind not in pages and not url.netloc and re.fullmatch(f"{within}.*/", url.path):
                pages.add(kind)
                paths.append(url._replace(fragment="").geturl())
        for form in page.select("main form[method=post]:has(textarea, [type=text], [type=number])"):
            if (kind := re.sub(r"\d+", "", " ".join(browser.fields(form)))) not in forms:
                forms.add(kind)
                found |= dict.fromkeys(english_in(send_wrongly(browser, form, here)), here)
        found |= dict.fromkeys(english_in(page), here)
    return pages, found


def test_a_study_with_ratings_votes_choices_a_judge_and_a_draft():
    design(
        'title = "눈치"\nlanguage = "ko"\nassessors_per_unit = 3\n[pairwise]\n[judges."심사"]\n'
        '[setups.open]\n[setups.choice]\nformat = "choice"\n[stopping]'
    )
    unit = {"category": "반어", "option_1": "예", "option_2": "글쎄", "correct": 1}
    roles = dict.fromkeys(range(1, 9), "example") | dict.fromkeys(UNITS, "test") | {9: "draft"}
    load("units", (unit | {"id": n, "question": f"물음 {n}", "role": roles[n]} for n in roles))
    add_grid(Study.objects.get(), by="민아")
    for setup in ("open", "choice", "choice-1shot-cot"):
        load("answers", (s | {"setup": setup, "text": "12몰"[n % 3]} for n, s in enumerate(SLOTS)))
    rated = [slot | {"value": 5 - n % 4} for n, slot in enumerate(SLOTS)]
    load("ratings", (row | {"assessor": "김"} for row in rated))
    load("ratings", (s | {"assessor": "이", "value": 1 + n % 5} for n, s in enumerate(SLOTS)))
    load("judge_ratings", (row | {"judge": "심사"} for row in rated))
    vote = {"system_a": SYSTEMS[0], "system_b": SYSTEMS[1], "assessor": "김"}
    load("preferences", (vote | {"unit": unit, "winner": "aab"[unit % 3]} for unit in UNITS))

    pages, english = crawl(Browser(make_user("민아", "s", admin=True)), "/")
    assert {"/studies/s/results/of/accuracy-setups/", "/studies/s/design/setups/1/"} <= pages
    assert english == {}
    pages, english = crawl(Browser(), urlsplit(link_for("박")).path)
    assert any(page.endswith("/units/") for page in pages)
    assert english == {}


def test_a_survey():
    design(
        'title = "설문"\nlanguage = "ko"\nassessors_per_unit = 0\n[survey]\nstrata = "나이"\n'
        '[background."나이"]\nlevels = ["청년", "노년"]\n[crowd]\nopen = true\n'
        '[setups.agree]\nformat = "agree"'
    )
    load("units", ({"id": n, "question": f"물음 {n}"} for n in UNITS))
    load("population", "attribute,level,share\n나이,청년,0.4\n나이,노년,0.6")
    load("respondents", "assessor,나이\n김,청년\n이,노년")
    load("opinions", ({"unit": u, "assessor": p, "value": u} for u, p in product(UNITS, PEOPLE)))
    load("answers", (slot | {"text": str(slot["unit"])} for slot in SLOTS))

    lead = Browser(make_user("민아", "s"))
    pages, english = crawl(lead, "/studies/s/", "/studies/s/(?=results|survey|population)")
    assert "/studies/s/results/of/alignment/" in pages
    assert english == {}
    participant = Browser()
    assert crawl(participant, public_path())[1] == {}
    joiner = Joiner(levels=["청년"], client=participant.client)
    assert joiner.items
    assert crawl(participant, joiner.path)[1] == {}


def test_the_other_types_of_criterion():
    design(
        'title = "유형"\n[criteria."안전"]\ntype = "yes_no"\n[criteria."점검표"]\ntype = "rubric"\n'
        '[criteria."잘못"]\ntype = "labels"\nchoices = ["직역", "딴소리"]\n'
        '[criteria."오류"]\ntype = "spans"\nchoices = ["누락"]\nseverities = { "큼" = 5 }'
    )
    load("answers", (s | {"question": f"물음 {s['unit']}", "text": s["system"]} for s in SLOTS))
    load("rubrics", ({"unit": u, "rubric_item": 1, "text": "짚음", "points": 1} for u in UNITS))
    rows = [slot | {"assessor": name} for name, slot in product(PEOPLE, SLOTS)]
    for about, values in (
        ({"criterion": "안전"}, ("예", "예", "아니요")),
        ({"criterion": "잘못"}, ("직역", "직역", "딴소리")),
        ({"criterion": "점검표", "rubric_item": 1}, ("예", "예", "아니요")),
    ):
        load("ratings", (row | about | {"value": values[n % 3]} for n, row in enumerate(rows)))
    load("spans", (row | {"start": 0, "end": 2, "label": "누락", "severity": "큼"} for row in rows))

    lead = Browser(make_user("민아", "s"))
    pages, english = crawl(lead, "/studies/s/", "/studies/s/(?=results|team|disagreements)")
    assert sum("/results/of/" in page for page in pages) >= 4
    assert english == {}
    assert crawl(Browser(), urlsplit(link_for("박")).path)[1] == {}
