"""A conversation and an agent's answer, by keyboard in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import CURRENT, press_and_leave, saved, values, violations
from tests.support.desk import link_for
from tests.support.steps import call, step
from tests.support.studies import design, export, load


def test_two_turns_and_an_agents_steps_are_rated_and_compared_by_keyboard(visit):
    design("[pairwise]")
    load("units", [{"id": 1, "question": "Write"}, {"id": 2, "follows": 1, "question": "Again"}])
    steps = [part for n in range(30) for part in step(call(n, "read"), f"page {n}\n" * 99)]
    agent = {"steps": steps, "documents": [{"title": "Atlas", "text": "Maps"}]}
    for unit, text, parts in ((1, "Long **story**\n\n" * 60, {}), (2, "Short", agent)):
        load("answers", ({"unit": unit, "system": s, "text": text + s} | parts for s in "ab"))

    page = visit(link_for("kim"))
    replies, reading = page.locator(f"{CURRENT} .rated .prose"), page.locator(".step[open] pre")
    # The first turn is a plain page, into which the second is swapped with its script and style.
    for _ in range(2):
        expect(page.locator(CURRENT)).to_be_focused()
        page.keyboard.press("3")
    expect(replies).to_be_in_viewport(ratio=1)
    first = replies.inner_text()[-1]
    page.keyboard.press("e")
    expect(replies).not_to_be_in_viewport()
    page.keyboard.press("e")
    # Under a Korean input method, the key at the place of T.
    page.dispatch_event(CURRENT, "keydown", {"key": "ㅅ", "code": "KeyT"})
    expect(page.locator(f"{CURRENT} [data-letter=t] .step")).to_have_count(30)
    for key in "jjjk":
        page.keyboard.press(key)
    expect(reading).to_contain_text("page 1\n")
    expect(reading).to_be_in_viewport()
    assert violations(page) == []
    page.keyboard.press("5")
    saved(page)
    assert values()["2", first] == 5
    page.keyboard.press("g")
    expect(page.locator("#guide")).to_contain_text("Read the next step")
    page.keyboard.press("Escape")
    expect(page.locator(CURRENT)).to_be_focused()
    press_and_leave(page, "1")

    expect(page.get_by_role("link", name="Continue")).to_be_focused()
    press_and_leave(page, "Enter")
    expect(page.locator(CURRENT)).to_be_focused()
    page.keyboard.press("3")
    expect(replies).to_have_count(2)
    left = replies.first.inner_text()[-1]
    assert violations(page) == []
    press_and_leave(page, "1")
    assert [row["winner"] for row in export("preferences")] == ["tie", left]


def test_the_reply_to_rate_is_in_view_on_a_phone_and_a_remark_shows_once(visit):
    history = [{"role": "user", "content": "Before\n" * 30}]
    load("units", [{"id": 1, "question": "Write\n" * 9, "history": history}])
    load("units", [{"id": 2, "follows": 1, "question": "Again"}])
    agent = {"steps": step(call(1, "read"), "page", "Let me look."), "documents": ["Maps"]}
    for unit, text in ((1, "Long story\n\n" * 60), (2, "Short")):
        load("answers", ({"unit": unit, "system": s, "text": text + s} | agent for s in "ab"))
    page = visit(link_for("kim"), viewport={"width": 390, "height": 664})
    for _ in range(3):
        expect(page.locator(CURRENT)).to_be_focused()
        page.keyboard.press("3")
        saved(page)
    assert len(values()) == 3
    page.keyboard.press("j")
    expect(page.locator(".remark[open]")).to_have_text("Remark Let me look.", use_inner_text=True)


def test_skipping_a_first_turn_leads_to_the_next_conversation(visit):
    firsts = [{"id": n, "question": f"First {n}"} for n in "ab"]
    load("units", [*firsts, *({"id": n * 2, "follows": n, "question": "Again"} for n in "ab")])
    load("answers", ({"unit": u, "system": "m", "text": u} for u in ("a", "aa", "b", "bb")))
    page = visit(link_for("kim"))
    reply = page.locator(f"{CURRENT} .prose")
    other = {"a": "b", "b": "a"}[reply.inner_text()]
    page.wait_for_load_state("networkidle")
    page.keyboard.press("s")
    page.keyboard.press("Enter")
    expect(reply).to_have_text([other])
