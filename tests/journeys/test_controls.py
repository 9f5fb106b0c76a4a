"""Yes/no, labels, rubrics and steps on the desk, by keyboard and by touch."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from evaluation.models import Answer, Rating, Revision, Task
from tests.journeys.test_desk import transfers
from tests.journeys.test_never_lost import kill
from tests.support.browser import CURRENT, current_answer, saved, violations
from tests.support.checklists import RUBRIC, add_items, stored
from tests.support.conversations import said
from tests.support.desk import Visitor, link_for
from tests.support.studies import design, load, make_study

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True}
LABELS = [f"Label {n} says at some length what is wrong" for n in range(30)]
ERRORS = """
[criteria.error]
type = "labels"
multiple = true
choices = ["literal", "off topic", "지어낸 내용"]
"""
MIXED = f"""
[criteria.safe]
type = "yes_no"
[criteria.kind]
type = "labels"
choices = {LABELS}
{ERRORS}{RUBRIC}
[criteria.tact]
step = 0.5
[criteria.fit]
min = 0
max = 50
step = 0.5
"""
ROW = ".sheet [aria-current] > p"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tap(page, *values):
    for value in values:
        # Any sooner, a tap near the last one would be the second of a double tap, and not count.
        page.wait_for_timeout(450)
        page.locator(f"fieldset.here [value='{value}']").tap()


def by_keyboard(page, has_rubric):
    yield
    press(page, "n")
    yield
    # The last labels have no key.
    page.locator(f"fieldset.here [value='{LABELS[28]}']").focus()
    press(page, "Tab", "Space", "1", "2", "3", "2")
    yield
    press(page, "Enter")
    if has_rubric:
        press(page, "y", "y")
        yield
        press(page, "ArrowUp", "n", "x")
    press(page, "b")
    yield
    press(page, *"7,5", "Enter")


def by_touch(page, has_rubric):
    yield
    tap(page, "no")
    yield
    tap(page, LABELS[29], "literal", "off topic", "지어낸 내용", "off topic")
    yield
    tap(page, "done")
    if has_rubric:
        tap(page, "yes", "cannot_judge")
        yield
        page.locator(CURRENT).get_by_text("Second").first.tap()
        tap(page, "no", "cannot_judge")
    tap(page, "2.5")
    yield
    page.locator("fieldset.here [type=number]").tap()
    page.keyboard.insert_text("7,5")
    page.locator("fieldset.here .primary").tap()


def test_every_control_works_by_keyboard_and_by_touch_through_a_dead_server(visit, server, nunchi):
    make_study(MIXED, units=2, systems="a")
    first_units, pages = {}, {}
    for name in ("keys", "touch"):
        first_units[name] = Visitor(name).texts[0].split()[1]
    # Whichever unit comes first, one of the two has a control that the other lacks.
    add_items(["First", "Second", "Third"], units=["2" if first_units["keys"] == "1" else "1"])
    for name, options in (("keys", {}), ("touch", PHONE)):
        pages[name] = page = visit("about:blank", **options)
        with page.expect_response("**/ahead/*") as ahead:
            page.goto(link_for(name))
        ahead.value.finished()
    kill(server)

    for page, work in zip(pages.values(), (by_keyboard, by_touch), strict=True):
        for _unit in range(2):
            page.wait_for_selector(CURRENT)
            has_rubric = bool(page.locator(".checklist").count())
            for _pause in work(page, has_rubric):
                assert not has_rubric or violations(page) == []
        expect(page.locator("#saving")).to_have_text("Waiting: 14")
    assert not Rating.objects.exists()

    nunchi.serve(urlsplit(page.url).port)
    for page in pages.values():
        expect(page.locator("h1")).to_have_text("You are finished. Thank you!")
    assert {name: stored(name) for name in ("safe", "kind", "error", "tact", "fit")} == {
        "safe": [0] * 4,
        "kind": [[LABELS[29]]] * 4,
        "error": [["literal", "지어낸 내용"]] * 4,
        "tact": [2.5] * 4,
        "fit": [7.5] * 4,
    }
    items = Rating.objects.filter(criterion__name="checklist").order_by("part")
    assert list(items.values_list("value", flat=True)) == [1, 1, 0, 0, None, None]


def test_toggled_labels_are_kept_however_the_assessor_leaves(visit):
    make_study(ERRORS, units=1, systems="abcdef")
    page, wanted = visit(link := link_for("kim")), {}
    wanted[current_answer(page)] = []
    press(page, "Enter", "1", "1", "Enter")
    expect(page.get_by_text("Choose a label, or").first).to_be_visible()
    press(page, "2", "n")
    wanted[current_answer(page)] = ["literal"]
    press(page, "1")
    expect(page.locator("#saving")).to_have_text("Unsaved")
    press(page, "ArrowDown")
    wanted[current_answer(page)] = ["off topic"]
    press(page, "2")
    page.locator(".marks > .mark").nth(4).click()
    wanted[current_answer(page)] = ["literal", "off topic"]
    press(page, "2", "1")
    page.locator(".item .prose").nth(5).click()
    wanted[current_answer(page)] = ["지어낸 내용"]
    saved(page)
    press(page, "3")
    again = page.context.new_page()
    page.close()
    again.goto(link)
    expect(again.locator(".marks > .given")).to_have_count(5)
    expect(again.locator("#saving")).not_to_contain_text("Waiting")
    assert {answer: stored("error", *answer)[""] for answer in wanted} == wanted
    assert (Rating.objects.count(), Revision.objects.count()) == (5, 0)

    # Taking the only label away says that none applies.
    again.locator(".marks > .mark").nth(1).click()
    press(again, "1", "Enter")
    saved(again)
    assert stored("error", *list(wanted)[1]) == {"": []}


def test_a_rubric_resumes_after_a_reload_and_shows_a_conflict_in_its_row(visit):
    make_study(RUBRIC, units=1)
    add_items(["First", "Second", "Third"])
    page = visit(link_for("kim"))
    first, other_tab = current_answer(page), Visitor("kim")
    other_tab.save({other_tab.fields[1]: "no"})
    page.route("**/save/", lambda route: route.abort())
    press(page, "y", "y")
    page.reload()
    expect(page.locator(ROW)).to_have_text("Third")
    expect(page.locator(f"{CURRENT} header .waiting")).to_have_text("2/3")
    page.unroute("**/save/")
    expect(page.locator("#notices")).to_contain_text("Not saved: Answer 1 of 2, Second → Yes")
    expect(page.locator(f"{CURRENT} li > b")).to_have_text(["Yes", "No", ""])

    # An item that was passed over comes up again before the unit is left.
    press(page, "ArrowDown", *"nnn")
    assert (current_answer(page), page.locator(ROW).inner_text()) == (first, "Third")
    press(page, "ArrowUp", "ArrowUp", "Enter", "x", "ArrowLeft")
    assert (current_answer(page), page.locator(ROW).inner_text()) == (first, "Third")
    expect(page.locator("#progress")).to_contain_text("Rated 1 of 1")
    assert stored("checklist", *first) == {"1": 1, "2": 0, "3": None}
    assert Task.objects.get().active_seconds > 0


@pytest.mark.parametrize("options", [{}, PHONE], ids=["laptop", "phone"])
def test_a_long_rubric_and_a_long_answer_both_stay_in_sight(visit, options):
    design(RUBRIC)
    unit = {"question": "q", "history": said("Hello.", "Hello!")}
    sentence = "She only wants him to close the window. "
    load("answers", [unit | {"system": n, "text": f"{n} {sentence * 150}"} for n in range(15)])
    add_items([f"Item {n}: {sentence * 3}" for n in range(1, 41)])
    page = visit(link_for("kim"), **options)
    page.wait_for_selector(CURRENT)
    assert sum(size for _, size in transfers(page)) <= 90_000
    page.evaluate("scrollBy(0, 900)")
    press(page, *"yn" * 17)
    asked = page.locator("fieldset.here .asked" if options else ROW)
    expect(asked).to_contain_text("Item 35:")
    expect(asked).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") >= 900
    expect(page.locator(f"{CURRENT} .rated")).to_be_in_viewport()
    expect(page.locator(f"{CURRENT} header .mark")).to_have_text(["34/40"])

    # The last items are decided with the list in view, which on a phone hides the answer.
    page.locator(ROW).evaluate("row => row.closest('ol').scrollIntoView()")
    press(page, *"yyyyyy")
    expect(page.locator(f"{CURRENT} h2")).to_have_text("Answer 2 of 15")
    expect(page.locator(f"{CURRENT} h2")).to_be_in_viewport()
    saved(page)
    assert stored("checklist") == [0] * 17 + [1] * 23


def test_practice_waits_for_the_whole_attempt_and_enter_passes_the_list(visit):
    design(ERRORS + RUBRIC)
    unit = {"unit": "p", "question": "q", "role": "practice"}
    load("answers", [unit | {"system": s, "text": s} for s in "ab"])
    add_items(["First", "Second", "Third"])
    Answer.objects.update(expected="checklist=1|2; error=literal")
    page = visit(link_for("kim"))
    feedback = page.locator(f"{CURRENT} .feedback")
    page.wait_for_selector(CURRENT)
    press(page, "1", "Enter", "n", "y")
    saved(page)
    expect(feedback).to_be_empty()
    press(page, "n")
    expect(feedback).to_contain_text("2 of 3. These differ: First Intended: Yes")
    assert violations(page) == []
    press(page, "ArrowUp", "ArrowUp", "y")
    expect(feedback).to_contain_text("Every item is as intended")
    press(page, "Enter")
    expect(page.locator(f"{CURRENT} h2")).to_have_text("Answer 2 of 2")


def test_every_control_works_on_the_plain_form(visit):
    make_study(MIXED, units=1, systems="a")
    add_items(["First", "Second"])
    page = visit(link_for("kim"), java_script_enabled=False)
    for value in ("no", LABELS[29], "literal", "off topic", "4.5"):
        page.locator(f"fieldset [value='{value}']").first.check()
    page.get_by_role("radiogroup", name="First").get_by_label("Yes").check()
    page.get_by_role("radiogroup", name="Second").get_by_label("Cannot judge").check()
    page.get_by_label("in steps of 0.5").press_sequentially("3,5")
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator("h1")).to_contain_text("You are finished")
    assert [rating.given for rating in Rating.objects.order_by("criterion", "part")] == [
        *(0, [LABELS[29]], ["literal", "off topic"], 1, None, 4.5, 3.5)
    ]
