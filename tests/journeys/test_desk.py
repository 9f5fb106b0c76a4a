"""The assessor's desk, in Chromium against gunicorn."""

import random
from urllib.parse import urlsplit

from playwright.sync_api import expect

from evaluation.models import Flag
from tests.support.browser import (
    CURRENT,
    current_answer,
    current_texts,
    press_and_leave,
    saved,
    values,
)
from tests.support.desk import Visitor, link_for
from tests.support.studies import design, export, load, make_study


def test_two_assessors_rate_and_compare_and_the_export_is_what_they_entered(visit, server):
    make_study("[pairwise]", units=2)
    keys = {"kim": {"a": "5", "b": "2"}, "lee": {"a": "Numpad4", "b": "1"}}
    for name, key in keys.items():
        page = visit(link_for(name))
        for _ in range(2):
            page.keyboard.down(
                "Shift"
            )  # As on AZERTY. It also turns the numpad's arrows to digits.
            page.keyboard.press(key[current_texts(page)[0][-1]].replace("5", "Digit5"))
            press_and_leave(page, key[current_texts(page)[0][-1]])
            page.keyboard.up("Shift")
        expect(page.get_by_role("link", name="Continue")).to_be_focused()
        press_and_leave(page, "Enter")
        press_and_leave(page, "1" if current_texts(page)[0].endswith("a") else "2")
        current_texts(page)
        press_and_leave(page, "3" if name == "kim" else "4")
        expect(page.locator("h1")).to_have_text("You are finished. Thank you!")

    assert {row["system"]: row["score"] for row in export("scores")} == {"a": 87.5, "b": 12.5}
    assert sorted(row["winner"] for row in export("preferences")) == ["a", "a", "both_bad", "tie"]
    lead = visit(link_for("lead", role="lead"))
    expect(lead.get_by_text("a has the highest score, 87.50")).to_be_visible()
    menu = lead.locator("details.files:has(form)").first
    menu.locator("summary").click()
    with lead.expect_download() as download:
        menu.get_by_role("button", name="CSV").click()
    assert ",a,87.5," in download.value.path().read_text("utf-8")


def test_each_rating_is_saved_at_once_and_arrows_go_back_even_into_the_last_unit(visit):
    make_study(systems="abc")
    page = visit(link_for("kim"))
    first = current_answer(page)
    page.keyboard.press("5")
    saved(page)
    assert values() == {first: 5}

    page.reload()
    second = current_answer(page)
    page.keyboard.press("ArrowLeft")
    assert current_answer(page) == first
    page.keyboard.press("2")
    page.keyboard.press("3")
    third = current_answer(page)
    press_and_leave(page, "4")

    next_unit = current_texts(page)
    press_and_leave(page, "ArrowUp")
    assert current_answer(page) == third
    press_and_leave(page, "1")
    assert current_texts(page) == next_unit
    saved(page)
    assert values() == {first: 2, second: 3, third: 1}


def test_the_forward_arrow_retraces_the_way_back_after_a_reload(visit):
    make_study(units=3, systems="a")
    kim = Visitor("kim")
    order = [*kim.texts, *kim.finish_unit().texts, *kim.finish_unit().texts]
    page, seen = visit(link_for("kim")), []
    for key in ("ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"):
        current_texts(page)
        press_and_leave(page, key)
        seen += current_texts(page)
    assert seen == [order[1], order[0], order[1], order[2]]


def test_stray_keys_rate_nothing(visit):
    make_study('guidelines = "Be **fair**."', systems="abcd")
    page = visit(link_for("kim"))
    current_texts(page)
    for key in ("1", "Escape", "9", "Control+1", "g", "1"):
        page.keyboard.press(key)
    expect(page.get_by_text("Be fair.")).to_be_visible()
    page.keyboard.press("Escape")
    for _ in range(3):
        page.keyboard.down("3")
    saved(page)
    assert list(values().values()) == [3]


def test_several_criteria_by_key_click_and_typing(visit):
    make_study(
        "[criteria.tact]\n[criteria.wit]\nmin = -1\nmax = 1\n[criteria.fit]\nmax = 100", systems="a"
    )
    page = visit(link_for("kim"))
    current_texts(page)
    page.locator("fieldset.here input[value='4']").dblclick()
    page.keyboard.press("1")
    page.keyboard.type("85")
    press_and_leave(page, "Enter")
    saved(page)
    assert {row["criterion"]: row["value"] for row in export("ratings")} == {
        "tact": 4,
        "wit": -1,
        "fit": 85,
    }


def test_a_typed_number_is_saved_when_its_box_is_left(visit):
    make_study("[criteria.fit]\nmax = 100", systems="abc")
    page = visit(link_for("kim"))
    first = current_answer(page)
    for key in ("7", "Enter", "ArrowUp", "2", "ArrowDown"):
        page.keyboard.press(key)
    second = current_answer(page)
    page.keyboard.type("60")
    page.get_by_role("button", name="Save Enter").click()
    saved(page)
    assert values() == {first: 2, second: 60}


def test_a_key_does_not_rate_an_answer_that_is_out_of_sight(visit):
    load("answers", [{"question": "q", "system": s, "text": f"{s}\n" * 60} for s in "abc"])
    page = visit(link_for("kim"))
    current_texts(page)
    page.evaluate("scrollBy(0, 3000)")
    page.keyboard.press("5")
    expect(page.locator(f"{CURRENT} h2")).to_be_in_viewport()
    page.keyboard.press("2")
    saved(page)
    assert list(values().values()) == [2]


def test_keys_work_on_the_numpad_and_under_hangul_but_not_inside_a_comment(visit):
    make_study(units=1, systems="abcde")
    page = visit(link_for("kim"))
    keyboard = page.context.new_cdp_session(page)

    def press(code, key, number):
        event = {"code": code, "key": key, "windowsVirtualKeyCode": number}
        for kind in ("rawKeyDown", "keyUp"):
            keyboard.send("Input.dispatchKeyEvent", event | {"type": kind})

    expected = {current_answer(page): 4}
    press("Numpad4", "4", 100)
    expected[current_answer(page)] = 2
    press("Digit2", "Process", 229)
    expected[current_answer(page)] = None
    press("KeyX", "ㅌ", 229)

    commented = current_answer(page)
    press("KeyC", "ㅊ", 229)
    page.keyboard.type("1 x s u g")
    keyboard.send("Input.imeSetComposition", {"text": "좋", "selectionStart": 1, "selectionEnd": 1})
    press("Enter", "Enter", 229)
    keyboard.send("Input.insertText", {"text": "좋음"})
    page.keyboard.press("ArrowLeft")
    expect(page.locator(f"{CURRENT} textarea")).to_be_focused()
    page.keyboard.press("Enter")
    assert current_answer(page) == commented
    page.keyboard.press("5")
    saved(page)
    assert values() == expected | {commented: 5}
    assert export("ratings", value=5)[0]["comment"] == "1 x s u g좋음"


def test_raw_text_flagging_skipping_and_the_list_by_keyboard_alone(visit):
    answers = [{"question": q, "system": s, "text": f"**{s}**"} for q in "pq" for s in "ab"]
    load("answers", answers)
    page = visit(link_for("kim"))
    current_texts(page)
    first = page.locator(".unit .prose").inner_text()
    page.keyboard.press("r")
    expect(page.locator(f"{CURRENT} .texts")).to_contain_text("**", use_inner_text=True)
    page.keyboard.press("f")
    page.keyboard.type("2 typos")
    page.keyboard.press("Enter")
    expect(page.locator(".flagged")).to_be_visible()
    page.keyboard.press("s")
    page.keyboard.press("Enter")
    expect(page.locator(".unit .prose")).not_to_have_text(first)
    saved(page)
    press_and_leave(page, "u")
    expect(page.locator(".listing li")).to_have_text(f"1 {first} Flagged Skipped")
    assert (Flag.objects.get().reason, values()) == ("2 typos", {})


def test_practice_gives_feedback_after_each_attempt_and_then_work_begins(visit):
    make_study(units=1)
    practice = {"unit": "p", "question": "q", "role": "practice", "system": "a", "text": "t"}
    load("answers", [practice | {"expected": "4|5", "explanation": "It has **tact**."}])
    page = visit(link_for("kim"))
    assert current_texts(page) == ["t"]
    page.keyboard.press("2")
    expect(page.locator(".feedback")).to_contain_text("is different: 4 or 5 It has tact.")
    page.keyboard.press("5")
    expect(page.locator(".feedback")).to_contain_text("As intended")
    press_and_leave(page, "Enter")
    expect(page.get_by_text("Practice is over")).to_be_visible()


def test_it_works_as_a_plain_form(visit):
    make_study(units=1)
    page = visit(link_for("kim"), java_script_enabled=False)
    for text, value in (("answer 1 a", "5"), ("answer 1 b", "2")):
        page.locator(".item", has_text=text).locator(f"input[value='{value}']").check()
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator("h1")).to_contain_text("You are finished")
    assert values() == {("1", "a"): 5, ("1", "b"): 2}


def transfers(page):
    """The address of each thing that the page has loaded, with its size on the wire."""
    return page.evaluate(
        "performance.getEntries().filter(e => e.transferSize).map(e => [e.name, e.transferSize])"
    )


def test_a_cold_desk_loads_only_its_own_control_and_weighs_at_most_40_kb(visit):
    make_study(units=1, systems="abcdefghijklmno")
    page = visit(link_for("kim"))
    page.wait_for_load_state("networkidle")
    loads = transfers(page)
    assert [name.rpartition("/")[2] for name, _ in loads if "/controls/" in name] == ["buttons.js"]
    assert sum(size for _, size in loads) <= 40_000


def test_a_long_unit_stays_in_view_and_a_cold_load_is_light(visit):
    chance = random.Random(1)

    def korean(words):
        syllables = [chr(0xAC00 + chance.randrange(11172)) for _ in range(words * 3)]
        return " ".join("".join(syllables[n : n + 3]) for n in range(0, len(syllables), 3))

    design("show_reference = true")
    unit = {"context": korean(600), "statement": "Said", "question": "Meant?", "reference": "This"}
    load("answers", [unit | {"system": n, "text": korean(170)} for n in range(15)])
    page = visit(link_for("kim"))
    for _ in range(7):
        current_texts(page)
        page.keyboard.press("3")
    saved(page)
    for text in ("Said", "Meant?", "This"):
        expect(page.locator(".unit").get_by_text(text)).to_be_in_viewport(ratio=1)
    expect(page.locator(f"{CURRENT} h2")).to_be_in_viewport(ratio=1)
    expect(page.locator("fieldset.here")).to_be_in_viewport(ratio=1)

    loads = transfers(page)
    assert {urlsplit(name).netloc for name, _ in loads} == {urlsplit(page.url).netloc}
    assert 30_000 < sum(size for _, size in loads) <= 80_000


def test_the_link_to_the_previous_unit_leads_to_the_one_just_rated(visit):
    make_study(units=4, systems="a")
    page = visit(link_for("kim"))
    expect(page.get_by_role("link", name="Previous unit")).to_be_hidden()
    for _ in range(2):
        rated = current_answer(page)
        page.wait_for_load_state("networkidle")
        press_and_leave(page, "3")
    saved(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Previous unit").click()
    assert current_answer(page) == rated
