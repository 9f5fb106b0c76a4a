"""Nothing that an assessor can reach says where an answer came from, or what others said."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from annotate.desk import views
from annotate.exports.tables import TABLES
from evaluation.assessing.transcripts.steps import blind_steps
from evaluation.models import Answer, Rating, Study, Task
from tests.support.desk import Visitor, entries_for
from tests.support.steps import call, step
from tests.support.studies import design, export, load, load_ratings, make_study
from tests.support.workbench import address, routes

pytestmark = pytest.mark.django_db

MARK = "zq9mark"


@pytest.fixture
def marked():
    systems = "".join(
        f'[systems.{MARK}-{s}]\nmodel = "{MARK}-m"\nbase_url = "http://{MARK}.example/v1"\n'
        f'key_env = "{MARK.upper()}"\n'
        for s in "ab"
    )
    design(f'[pairwise]\n[setups.{MARK}]\ninstructions = ["{MARK}"]\n{systems}', MARK)
    hidden = ("category", "reference", "choice_question", "rationale", "expected", "group", "tag")
    unit = dict.fromkeys((*hidden, "option_1", "option_types"), MARK)
    load("units", [{"id": f"{MARK}{n}", "question": f"q{n}", **unit} for n in (1, 2)], MARK)
    provenance = {
        "returned_model": MARK,
        "finish_reason": f"{MARK}.stop",
        "thinking": MARK,
        "expected": MARK,
        "explanation": MARK,
        "messages": [MARK],
    }
    answers = [{"unit": f"{MARK}{n}", "system": f"{MARK}-{s}"} for n in (1, 2) for s in "ab"]
    load("answers", [a | provenance | {"text": f"text {n}"} for n, a in enumerate(answers)], MARK)
    other = {"assessor": f"{MARK}-other", "value": 2, "comment": MARK, "item": MARK}
    load_ratings([answer | other for answer in answers], MARK)


class Witness(Client):
    """Keeps every response, redirects included."""

    def __init__(self):
        super().__init__(raise_request_exception=False)
        self.seen = []

    def request(self, **request):
        response = super().request(**request)
        self.seen.append(response)
        return response

    def leaks(self):
        return [r.request["PATH_INFO"] for r in self.seen if MARK in whole(r).lower()]


def whole(response):
    """All of a response but its random secrets, which now and then spell a short name."""
    sent = f"{dict(response.headers)} {response.cookies} {response.getvalue()!r}"
    secrets = [re.escape(cookie.value) for cookie in response.cookies.values() if cookie.value]
    return re.sub("|".join([r"\b[a-zA-Z0-9]{64}\b", *secrets]), "", sent)


def crawl(client, *starts, until=None):
    pending, done = list(dict.fromkeys(starts)), set()
    while pending and until not in done:
        done.add(path := pending.pop(pending.index(until) if until in pending else 0))
        response = client.get(path)
        targets = [response.get("Location", "")]
        if response["Content-Type"].startswith("text/html"):
            for tag in BeautifulSoup(response.getvalue(), "html.parser").find_all():
                targets += [tag.get(name, "") for name in ("href", "src", "action", "data-save")]
        paths = {target.partition("#")[0] for target in targets if target.startswith("/")}
        paths = {path for path in paths if "swagger-ui" not in path}
        pending += paths - done - set(pending)


def test_the_walk_would_notice_a_leak(marked):
    witness, table = Witness(), f"/studies/{MARK}/tables/answers.json"
    crawl(witness, Visitor("lead", slug=MARK, role="lead", client=witness).link, until=table)
    assert table in witness.leaks()


def test_no_marker_reaches_an_assessor(marked, monkeypatch):
    witness = Witness()
    kim = Visitor("kim", slug=MARK, client=witness)
    desk = kim.path.partition("tasks/")[0]
    for value in ("4", "left"):
        for _ in range(2):
            crawl(witness, kim.resume().path)
            for entries in ({kim.fields[0]: "99"}, {kim.fields[0]: "\0"}, {"j-x": value}, {}):
                kim.save(entries)
                kim.send(entries)
                witness.post(kim.path, entries)
            kind = "rate" if value == "4" else "compare"
            witness.get(f"{desk}{kind}/ahead/", {"besides": kim.path.split("/")[-2]})
            witness.put(kim.path)
            witness.get(kim.path, headers={"Host": "elsewhere.example"})
            witness.handler.enforce_csrf_checks = True
            witness.post(kim.path, {})
            witness.handler.enforce_csrf_checks = False
            with monkeypatch.context() as patch:
                patch.setattr(views, "_work", lambda *_, **__: Answer.objects.get(text=MARK))
                witness.get(kim.path)
            kim.finish_unit(lambda *texts, value=value: value)

    lead_paths = [address(route, Study.objects.get()) for route in routes()]
    lead_paths += [f"/studies/{MARK}/tables/{table}.csv" for table in TABLES]
    crawl(
        witness, "/", kim.link, "/admin/", "/link/x/", f"{desk}x/", f"{desk}tasks/x/", *lead_paths
    )

    assert witness.leaks() == []
    assert len(export("ratings", MARK, assessor="kim")) == 4
    assert len(export("preferences", MARK)) == 2
    assert {response.status_code for response in witness.seen} == {
        200,
        204,
        302,
        400,
        401,
        403,
        404,
        405,
        409,
        500,
    }


#: How three providers write the same call, and the same result.
FORMS = {
    "gpt-4o": (
        (
            "call_Zq9markAbCdEfGh12345678",
            "functions.search",
            '{"limit":3,"query":"\\uc11c\\uc6b8"}',
        ),
        "Found as call_Zq9markAbCdEfGh12345678.",
        "<|channel|>analysis<|message|>I am ChatGPT, so I search.<|end|>",
    ),
    "claude-3": (
        ("toolu_01zq9mark", "search", '{\n  "query": "서울",\n  "limit": 3\n}'),
        json.dumps(
            {
                "type": "tool_result",
                "tool_use_id": "toolu_01zq9mark",
                "content": [{"type": "text", "text": "Found as toolu_01zq9mark."}],
            }
        ),
        "<thinking>I am Claude, so I search.</thinking>",
    ),
    "kimi-k2": (
        ("functions.search:0", "functions.search:0", '{"query": "서울", "limit": 3.0}'),
        "<tool_response>\nFound as functions.search:0.\n</tool_response>",
        "◁think▷I am Kimi, so I search.◁/think▷",
    ),
    "mistral-7b": (
        ("zq9markAb", "search", '{"query": "서울", "limit": 3, "tool_call_id": "zq9markAb"}'),
        "Found as zq9markAb.",
        "[THINK]I am Mistral, so I search.[/THINK]",
    ),
}
TELLING = re.compile(
    rf"{MARK}|gpt|claude|kimi|mistral|toolu|tool_(use|call|res)|functions\.|/think|channel", re.I
)


@pytest.mark.parametrize("padding", [0, 13_000], ids=["with the page", "asked for"])
def test_providers_conversations_steps_and_thinking_look_alike(padding):
    design('show_thinking = true\nshow_tags = ["rubric"]\n[pairwise]')
    history = step(call(f"call_{MARK}1", "look"), f"See call_{MARK}1." + " " * padding)
    first = {"id": "1", "question": "Start", "history": history, "rubric": "Be kind", "tag": MARK}
    later = ({"id": n, "question": f"Go on {n}", "follows": n - 1} for n in (2, 3))
    load("units", [first, *later])
    filler = {"role": "assistant", "content": "Hm. " * (padding // 4)}
    load(
        "answers",
        (
            {
                "unit": unit,
                "system": system,
                "text": f"{system} read {made[0]}. Variant {number}.",
                "steps": [filler, *step(call(*made), result)],
                "thinking": thinking + " Hm." * (padding // 4),
                "documents": [{"title": system, "text": f"{made[0]} " + "so " * padding}],
            }
            for unit in (1, 2, 3)
            for number, (system, (made, result, thinking)) in enumerate(FORMS.items())
        ),
    )
    witness = Witness()
    kim, shown = Visitor("kim", client=witness), set()
    while kim.items:
        pages = [kim.page]
        for page in pages:
            fetched = (witness.get(link["href"]) for link in page.select(".unfetched a"))
            pages += (BeautifulSoup(response.content, "html.parser") for response in fetched)
        shown |= {pre.get_text() for page in pages for pre in page.select(".step pre")}
        assert "I am […], so I search." in " ".join(page.get_text() for page in pages)
        kim.finish_unit()
    assert len(kim.get(f"{kim.desk}compare/").items) == 6
    for link in kim.page.select(".item:first-of-type .unfetched a"):
        assert witness.get(link["href"]).status_code == 200
    kim.get(f"{kim.desk}units/")

    assert len(export("ratings")) == 12
    assert {text.strip() for text in shown} == {
        "limit: 3\nquery: 서울",
        "Found as […].",
        "See […].",
    }
    assert [found[0] for r in witness.seen if (found := TELLING.search(whole(r)))] == []


def said(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def told(text):
    return [{"role": "system", "content": text}]


@pytest.mark.parametrize(
    ("history", "shown"),
    [
        (said("Who?", "I am Claude, made by Anthropic."), "I am […], made by […]."),
        (said("Hi Claude", "I am Claude.", *["Hm. " * 999] * 6), "I am […]."),
        (told("You are Claude, made by Anthropic."), "You are […], made by […]."),
        (told("당신은 클로드입니다."), "당신은 […]입니다."),
        (told("Model: claude-opus"), "Model: […]"),
    ],
)
def test_a_name_in_a_history_is_masked_and_listed_for_the_lead(lead, history, shown):
    design("")
    load("units", [{"id": 1, "history": history, "question": "Is ChatGPT good?"}])
    load("units", [{"id": 2, "follows": 1, "question": "More"}])
    reply = {"system": "claude-opus", "text": "Anthropic's guidelines forbid it."}
    load("answers", [reply | {"unit": unit} for unit in (1, 2)])
    witness = Witness()
    kim = Visitor("kim", client=witness)
    for _ in range(2):
        fetched = [witness.get(link["href"]).text for link in kim.page.select(".unfetched a")]
        assert shown in " ".join([kim.html, *fetched])
        assert "Is ChatGPT good?" in kim.html
        kim.finish_unit()
    kim.get(f"{kim.desk}units/")
    assert [r for r in witness.seen if re.search("(?i)claude|anthropic|클로드", r.text)] == []
    assert {"Claude", "클로드", "claude-opus"} & set(lead.get("/studies/s/review/").all("mark"))


def test_a_model_that_a_history_only_speaks_of_stays():
    design("")
    history = told("You help with the OpenAI API.") + said("What is ChatGPT?", "ChatGPT is a bot.")
    load("units", [{"id": 1, "history": history, "question": "Who made ChatGPT?"}])
    load("answers", [{"unit": 1, "system": "gpt-4o", "text": "OpenAI made ChatGPT."}])
    kim = Visitor("kim")
    assert kim.texts == ["OpenAI made ChatGPT."]
    assert "[…]" not in kim.page.select_one(".unit").get_text()


@pytest.mark.parametrize(("systems", "shown"), [("a", "Thanks, […]"), ("ab", "Thanks, Claude")])
def test_a_user_who_repeats_an_introduction_is_masked_unless_others_got_the_same(systems, shown):
    design("")
    load("units", [{"id": 1, "question": "Who?"}])
    load("units", [{"id": 2, "follows": 1, "question": "Thanks, Claude"}])
    replies = {"a": "I am Claude.", "b": "Nobody."}
    load("answers", [{"unit": 1, "system": s, "text": text} for s, text in replies.items()])
    load("answers", [{"unit": 2, "system": s, "text": s} for s in systems])
    kim = Visitor("kim").finish_unit()
    assert shown in kim.page.select_one(".unit").get_text()
    assert shown in kim.finish_unit().get(f"{kim.desk}units/").html


def test_a_name_goes_from_addresses_and_an_id_from_documents():
    design("")
    footer = "[Claude Code](https://claude.ai/code) by Claude <noreply@anthropic.com>, ~/.claude"
    parts = {
        "claude-opus": {"steps": step(call("1", "commit", footer), "ok")},
        "gpt-4o": {"documents": [{"title": "runs/gpt-4o/3.txt", "text": "See openai.com/docs"}]},
    }
    load("answers", [{"question": "q", "system": s, "text": s[0]} | parts[s] for s in parts])
    assert {part.get_text() for part in Visitor("kim").page.select(".detail > *, .title")} >= {
        "[[…]](https://[…]/code) by […] <noreply@[…]>, ~/.[…]",
        "runs/[…]/3.txt",
        "See […]/docs",
    }


def shown_step(name="search", arguments="{}", result="", remark=""):
    result = result if isinstance(result, str) else json.dumps(result)
    [shown] = blind_steps(
        step(call("1", name, arguments), result, remark), str, with_thinking=False
    )
    return shown


SUNNY = {"type": "text", "text": "Sunny"}
PAGE = {"type": "web_search_result", "title": "W", "encrypted_content": "Eq", "page_age": None}


@pytest.mark.parametrize(
    ("result", "shown"),
    [
        ({"result": "Sunny"}, "Sunny"),
        ({"output": {"sky": "clear"}}, "sky: clear"),
        ({"content": [SUNNY], "isError": False}, "Sunny"),
        ({"content": [SUNNY], "structuredContent": {"result": "Sunny"}}, "Sunny"),
        ({"content": [SUNNY], "structuredContent": {"c": 21}}, "Sunny\n\nc: 21"),
        ({"content": [SUNNY], "isError": True}, "error: Sunny"),
        ({"type": "error-text", "value": "Sunny"}, "error: Sunny"),
        ([{"type": "tool-result", "toolName": "w", "output": {"type": "json", "value": 0}}], "0"),
        ([{"type": "document", "document": {"data": "Sunny"}}], "Sunny"),
        ([PAGE, PAGE | {"page_age": "May"}], "- title: W\n- date: May\n  title: W"),
        # A tool's own data stays whole.
        ({"result": "Sunny", "unit": None}, "result: Sunny\nunit: null"),
        ({"type": "text", "name": "age", "value": "x"}, "name: age\ntype: text\nvalue: x"),
    ],
)
def test_a_result_loses_its_envelope_and_nothing_else(result, shown):
    assert shown_step(result=result).result == shown


def test_a_call_loses_its_providers_marks():
    plain = shown_step("web_search", '{"query": "q"}')
    assert shown_step("mcp__my_web__web_search", '{"query": "q"}', remark="<|python_tag|>") == plain
    assert shown_step("web_search", '{"type": "search", "query": "q", "sources": null}') == plain
    assert shown_step("find", '{"type": "search"}').arguments == "type: search"


def test_two_assessors_get_no_token_in_common():
    make_study("[pairwise]", units=1)
    tokens = [set(re.findall(r"[0-9a-f]{24}", Visitor(name).html)) for name in ("kim", "lee")]
    assert len(tokens[0]) == 4
    assert tokens[0].isdisjoint(tokens[1])


def test_an_assessor_cannot_see_or_touch_anothers_work():
    make_study(units=1)
    kim, lee = Visitor("kim"), Visitor("lee")
    kim.save(dict.fromkeys(kim.fields, 5))
    assert [list(fields.values()) for _, fields in lee.resume().items] == [[None], [None]]

    borrowed = lee.path.replace(*(Task.objects.get(assessor__name=n).token for n in ("lee", "kim")))
    for path in (kim.path, borrowed):
        assert lee.client.get(path).status_code == 404
        assert lee.client.post(path, {kim.fields[0]: 1}).status_code == 404
    assert "no longer fits" in lee.save({kim.fields[0]: 1})[0]
    stolen = entries_for(kim.path, {kim.fields[0]: 1}, were=kim.shown)
    assert "no longer fits" in lee.send(stolen).json()["outcomes"][0]["problem"]
    assert "answer 1" not in lee.get(f"{lee.desk}units/").html
    assert list(Rating.objects.values_list("value", flat=True)) == [5, 5]
