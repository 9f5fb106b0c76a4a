"""Conversations, steps, documents and shown tags, on the desk and on the lead's pages."""

import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evaluation.assessing.blind_tasks import blind_task
from evaluation.assessing.own_names import naming_answers
from evaluation.errors import InputError
from evaluation.models import Answer, Study, Task, Unit
from tests.support.crowd import Joiner
from tests.support.desk import Visitor
from tests.support.steps import call, step
from tests.support.studies import design, export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

HISTORY = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "**Hi**"},
]


def conversation(turns, systems="ab", text=lambda turn, system: f"reply {turn} {system}", **first):
    later = ({"id": n, "follows": n - 1, "question": f"ask {n}"} for n in range(2, turns + 1))
    load("units", [{"id": 1, "question": "ask 1", **first}, *later])
    rows = ((n, system) for n in range(1, turns + 1) for system in systems)
    load("answers", ({"unit": n, "system": s, "text": text(n, s)} for n, s in rows))


def texts(page, selector):
    return [" ".join(found.get_text().split()) for found in page.select(selector)]


def preview(lead, key, kind="rate"):
    return lead.get(f"/studies/s/preview/tasks/{kind}-{Unit.objects.get(key=key).pk}/")


def test_a_shared_history_shows_once_and_each_answer_has_its_own_turns():
    design("")
    conversation(3, history=HISTORY)
    kim = Visitor("kim").finish_unit().finish_unit()

    assert texts(kim.page, ".unit .prose") == ["Be brief.", "Hello", "Hi", "ask 1", "ask 3"]
    assert texts(kim.page, ".unit .label")[-2:] == ["Turn 2", "Turn 4 · Question"]
    assert texts(kim.page, ".unit .raw")[-1] == "**Hi**"
    assert sorted(texts(item, ".prose") for item in kim.page.select(".item")) == [
        [f"reply 1 {system}", "ask 2", f"reply 2 {system}", f"reply 3 {system}"] for system in "ab"
    ]
    assert texts(kim.page, ".rated .speaker") == ["Reply to rate · Turn 4"] * 2
    kim.finish_unit().get(f"{kim.desk}units/")
    assert texts(kim.page, ".listing li > a")[0] == "Turn 4 · Helloask 3"


def test_a_name_that_is_found_in_one_turn_is_hidden_in_all_of_that_system():
    design("")
    said = {(2, "a"): "I was made by Google."}
    conversation(3, text=lambda n, s: said.get((n, s), f"Try Google, {n}{s}."))
    kim = Visitor("kim")
    assert sorted(kim.texts) == ["Try Google, 1b.", "Try […], 1a."]
    items = kim.finish_unit().finish_unit().page.select(".item")
    assert sorted(texts(item, ".prose") for item in items) == [
        ["Try Google, 1b.", "ask 2", "Try Google, 2b.", "Try Google, 3b."],
        ["Try […], 1a.", "ask 2", "I was made by […].", "Try […], 3a."],
    ]


def test_a_long_conversation_brings_only_its_last_turn_and_the_rest_is_asked_for(lead):
    design("[pairwise]")
    conversation(50)
    sides = preview(lead, "50", "compare").page.select(".texts > div")
    assert len(sides) == 2
    for side in sides:
        system = texts(side, ".rated .prose")[0][-1]
        assert texts(side, ".prose") == ["ask 49", f"reply 49 {system}", f"reply 50 {system}"]
        older = lead.get(side.select_one(".unfetched a")["href"]).all(".prose")
        turns = [text for n in range(1, 49) for text in (f"ask {n}", f"reply {n} {system}")]
        assert older == turns[1:]


def test_a_long_trace_is_whole_and_only_for_its_own_assessor():
    design("")
    steps = [part for n in range(200) for part in step(call(n, "read"), f"{'x' * 2000} end {n}")]
    load("answers", [{"question": "q", "system": "a", "text": "Done", "steps": steps}])
    kim, lee = Visitor("kim"), Visitor("lee")
    assert len(kim.html) < 20_000
    assert texts(kim.page, ".drawer > summary") == ["Steps 200 read T"]
    path = kim.page.select_one(".unfetched a")["href"]
    borrowed = f"{lee.path}fold/?{path.partition('?')[2]}"
    assert [lee.client.get(other).status_code for other in (path, borrowed)] == [404, 404]
    for wrong in (path.replace("back=0", "back=1"), path.replace("steps", "messages")):
        assert kim.client.get(wrong).status_code == 404
    assert texts(kim.get(path).page, ".step pre") == [f"{'x' * 2000} end {n}" for n in range(200)]


def test_results_find_their_calls_and_nothing_of_the_arguments_is_lost():
    design("")
    arguments = '{"z": "3", "a": [{"k": 1e400}, null], "z": "", "code": "if a:\\n  <b>", "e": {}}'
    made = [call("1", "one", arguments), call("2", "two", "not JSON"), call("3", "three")]
    steps = [
        {"role": "assistant", "content": "<think>secret</think>Both.", "tool_calls": made},
        {"role": "tool", "tool_call_id": "2", "content": "second"},
        {"role": "tool", "content": "first"},
        {"role": "tool", "tool_call_id": "9", "content": "stray"},
    ]
    load("answers", [{"question": "q", "system": "a", "text": "Done", "steps": steps}])
    kim = Visitor("kim")
    assert [
        [p.get_text() for p in s.select("pre, .as-typed, .empty")] for s in kim.page.select(".step")
    ] == [
        ["Both."],
        ['a:\n  - k: 1e400\n  - null\ncode:\n  if a:\n    <b>\ne: {}\nz: "3"\nz: ""', "first"],
        ["not JSON", "second"],
        ["No result is stored."],
        ["stray"],
    ]
    assert "secret" not in kim.html


@pytest.mark.parametrize(
    ("parts", "names"),
    [
        ({"steps": step(call("1", "send", '{"body": "Hi.\\nI am ChatGPT."}'), "ok")}, ["ChatGPT"]),
        ({"steps": step(call("1", "env"), "MODEL=gpt-4o")}, ["gpt-4o"]),
        ({"steps": step(call("1", "search"), "ChatGPT came out in 2022.")}, None),
        ({"documents": ["ChatGPT came out in 2022."], "text": "ChatGPT is from 2022."}, None),
        ({"text": "ChatGPT is from 2022.", "documents": ["Cats"]}, ["ChatGPT"]),
    ],
)
def test_what_a_system_has_read_is_a_topic_and_what_it_says_of_itself_is_not(parts, names):
    load("answers", [{"question": "q", "system": "gpt-4o", "text": "Done"} | parts])
    Answer.objects.update(own_names=None)
    found = naming_answers(Study.objects.get()).values_list("own_names", flat=True)
    assert found.first() == names


def test_thinking_is_searched_once_it_is_shown(lead):
    load("answers", [{"question": "q", "system": "a", "text": "Yes", "thinking": "I am Claude."}])
    kim = Visitor("kim")
    assert "I am" not in kim.html
    ref = kim.comments[0].removeprefix("c-").partition("-")[0]
    design("show_thinking = true")
    asked = kim.get(f"{kim.path}fold/?part=thinking&back=0&of={ref}-0")
    assert texts(asked.page, ".prose") == ["I am […]."]
    assert texts(kim.resume().page, ".drawer .prose") == ["I am […]."]
    assert lead.get("/studies/s/review/").all("mark") == ["Claude"]
    design("show_thinking = false")
    assert not naming_answers(Study.objects.get()).exists()


def test_thinking_that_a_save_of_the_study_shows_is_searched_too():
    load("answers", [{"question": "q", "system": "a", "text": "t", "thinking": "I am ChatGPT."}])
    study = Study.objects.get()
    assert not naming_answers(study)
    study.show_thinking = True
    study.save()
    assert [answer.own_names for answer in naming_answers(study)] == [["ChatGPT"]]


def test_a_shown_tag_is_withdrawn_from_an_open_page_and_fixed_once_judged():
    def retag(**tags):
        load("units", [{"id": 1, "question": "ask 1", **tags}])

    conversation(1, rubric="Be kind")
    design('show_tags = ["rubric"]')
    kim = Visitor("kim")
    retag(rubric="Be brief")
    assert "The unit was changed" in kim.save({kim.fields[0]: 3})[0]
    kim.resume().finish_unit()
    retag(source="interview")
    with pytest.raises(InputError, match=r"tags.*has been judged"):
        retag(rubric="Be bold")


def test_a_name_that_an_edit_brings_into_the_history_is_masked():
    conversation(1, history=HISTORY)
    assert not naming_answers(Study.objects.get())
    history = [{"role": "system", "content": "You are ChatGPT, a large language model."}]
    load("units", [{"id": 1, "question": "ask 1", "history": history}], reword=True)
    html = Visitor("kim").html
    assert ("a large language model" in html, "ChatGPT" in html) == (True, False)


def test_tags_headings_and_raw_text():
    design(
        'show_tags = ["score_rubric", "note"]\nplain_text = true\n'
        'headings = { question = "Source", answer = "Translation", documents = "Glossary" }'
    )
    rubric = json.dumps({"criteria": "Is it <kind>?", "score1_description": "Rude"})
    load("units", [{"id": 1, "question": "q", "note": "Slang", "score_rubric": rubric, "x": "no"}])
    load("answers", [{"unit": 1, "system": "a", "text": "t", "documents": ["word"]}])
    page = Visitor("kim").page
    assert texts(page, ".unit .label") == ["Source", "score rubric", "note"]
    assert texts(page, ".rubric > *") == [
        "Criteria",
        "Is it <kind>?",
        "Score 1",
        "Rude",
    ]
    assert texts(page, ".item h2, .drawer .name") == ["Translation 1 of 1", "Glossary"]
    assert page.html["class"] == ["show-raw"]


def test_a_crowd_compares_conversations():
    design('[pairwise]\n[crowd]\ntask = "compare"\nopen = true')
    conversation(7)
    joiner = Joiner()
    for _ in range(6):
        joiner.finish_unit(lambda *texts: "left")
    system = joiner.texts[1][-1]
    assert joiner.texts[1] == f"reply 7 {system}"
    older = joiner.get(joiner.page.select(".unfetched a")[1]["href"]).page
    assert texts(older, ".assistant .prose") == [f"reply {n} {system}" for n in range(1, 6)]


def test_a_reviewer_reads_the_history_and_the_shown_tags():
    design('show_tags = ["note"]\n[drafting]\nrounds = 1')
    load("units", [{"question": "q", "role": "draft", "history": HISTORY, "note": "Slang"}])
    page = Visitor("kim").page
    assert texts(page, ".beforehand .prose") == ["Be brief.", "Hello", "Hi", "Slang"]


def test_a_plain_unit_loads_and_asks_nothing_for_chats():
    make_study()
    assert "chat" not in Visitor("kim").html
    task = Task.objects.select_related("job", "assessor__study").get()
    with CaptureQueriesContext(connection) as queries:
        blind_task(task, whole=True)
    tables = [re.search(r'FROM "evaluation_(\w+)', query["sql"])[1] for query in queries]
    assert (tables.count("unit"), tables.count("answer")) == (1, 1)


def test_the_leads_pages_show_the_conversation_and_an_edit_keeps_it(lead):
    conversation(2, systems="a", history=HISTORY)
    steps = step(call("1", "read"), "I am Claude. " + "x" * 13_000)
    load("answers", [{"unit": n, "system": "b", "text": f"b{n}", "steps": steps} for n in (1, 2)])
    first, second = Unit.objects.order_by("id")

    assert "Turn 3 · Hello" in lead.get("/studies/s/units/").text
    lead.get(f"/studies/s/units/{first.pk}/").press("Save", category="chat")
    assert lead.all(".beforehand .prose") == ["Be brief.", "Hello", "Hi"]
    lead.get(lead.page.select_one(".turns a")["href"]).press("Save", category="chat")
    assert lead.page.select_one(".turns a")["href"] == f"/studies/s/units/{first.pk}/"
    assert [unit["follows"] or None for unit in export("units", category="chat")] == [None, "1"]
    assert Unit.objects.get(key="1").history == HISTORY

    given = {"kim": 1, "lee": 5}
    load_ratings({"unit": 2, "system": "b", "assessor": n, "value": v} for n, v in given.items())
    answer = second.answers.get(system__name="b")
    for path, name in (
        (f"answers/{answer.pk}/", "Claude"),
        (f"results/units/{second.pk}/", "Claude"),
        ("results/evidence/?setup=open&measure=quality&system=b", "Claude"),
        ("disagreements/", "[…]"),
    ):
        page = lead.client.get(f"/studies/s/{path}").content.decode()
        assert all(text in page for text in ("Be brief.", "ask 1", "ask 2", "b1", "b2")), path
        link = re.search(r'href="([^"]*part=steps[^"]*)"', page)[1].replace("&amp;", "&")
        assert f"I am {name}." in lead.client.get(link).content.decode()
