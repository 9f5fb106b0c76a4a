"""What an assessor enters reaches the server, whatever happens on the way."""

import os
import signal
from urllib.parse import urlsplit

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from evaluation.models import Item, Rating, Receipt, Revision, Task
from tests.support.browser import CURRENT, current_answer, press_and_leave, saved, values
from tests.support.desk import Visitor, link_for
from tests.support.studies import design, export, load, make_study


def open_with_next_unit_ready(visit, link):
    page = visit("about:blank")
    with page.expect_response("**/ahead/*") as ahead:
        page.goto(link)
    ahead.value.finished()
    return page


def rate(page, keys):
    given = {}
    for key in keys:
        given[current_answer(page)] = int(key)
        page.keyboard.press(key)
    return given


def kill(server):
    os.killpg(server.pid, signal.SIGKILL)
    server.wait()


def test_ratings_given_while_the_server_is_dead_arrive_after_a_restart(visit, server, nunchi):
    make_study(units=3, systems="abc")
    page = open_with_next_unit_ready(visit, link_for("kim"))
    kill(server)
    given = rate(page, "12345")
    page.keyboard.press("ArrowLeft")
    given |= rate(page, "11")
    expect(page.locator("#saving")).to_have_text("Waiting: 7")
    expect(page.get_by_text("The server can’t be reached. Your work is kept")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("Rated 0 of 3")

    nunchi.serve(urlsplit(page.url).port)
    saved(page)
    assert (values(), len(given), Revision.objects.count()) == (given, 6, 1)
    expect(page.locator("#progress")).to_contain_text("Rated 2 of 3")
    expect(page.locator(".unit")).not_to_contain_text(f"question {list(given)[-1][0]}")


def test_they_survive_a_reload_and_a_closed_tab(visit, server, nunchi):
    make_study(systems="abc")
    link = link_for("kim")
    page = open_with_next_unit_ready(visit, link)
    kill(server)
    given = rate(page, "5432")
    page.keyboard.press("c")
    page.keyboard.type("half a thought")
    with page.expect_event("requestfailed", lambda request: request.is_navigation_request()):
        page.evaluate("setTimeout(() => location.reload())")
    page.wait_for_url("chrome-error://**")
    again = page.context.new_page()
    page.close()

    nunchi.serve(urlsplit(link).port)
    assert values() == {}
    again.goto(link)
    saved(again)
    assert values() == given
    assert Task.objects.filter(items__comment="half a thought").count() == 1


def test_a_reloaded_page_shows_what_is_waiting(visit):
    make_study(systems="abc")
    page = visit(link_for("kim"))
    page.route("**/save/", lambda route: route.abort())
    given = rate(page, "54")
    page.reload()
    expect(page.locator(".marks .waiting")).to_have_text(["5", "4"])
    given |= rate(page, "3")
    page.unroute("**/save/")
    saved(page)
    assert (values(), len(given)) == (given, 3)


def test_they_survive_an_expired_login(visit):
    make_study(systems="abc")
    link = link_for("kim")
    page = open_with_next_unit_ready(visit, link)
    Session.objects.all().delete()
    given = rate(page, "25")
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    page.context.new_page().goto(link)
    expect(page.locator("#saving")).not_to_contain_text("Waiting")
    assert values() == given


def test_a_reply_that_is_lost_does_not_store_anything_twice(visit):
    make_study(systems="abc")
    page = visit(link_for("kim"))
    page.route("**/save/", lambda route: (route.fetch(), route.abort()), times=3)
    rate(page, "5")
    page.keyboard.press("ArrowLeft")
    given = rate(page, "2")
    saved(page)
    assert (values(), Revision.objects.count()) == (given, 1)


def test_no_key_waits_for_the_network_and_nothing_is_done_until_confirmed(visit):
    make_study()
    page = open_with_next_unit_ready(visit, link_for("kim"))
    held = []
    page.route("**/desk/**", lambda route: held.append(route))
    assert len(rate(page, "1234")) == 4
    expect(page.get_by_text("as soon as the server answers")).to_be_visible()
    page.keyboard.press("5")
    page.unroute("**/desk/**")
    expect(page.locator("h1")).to_contain_text("You are finished", timeout=60_000)
    assert held
    assert sorted(values().values()) == [1, 2, 3, 4]


def test_a_stale_tab_cannot_overwrite_newer_work_unnoticed(visit):
    make_study(systems="abc")
    link = link_for("kim")
    stale, other_device = visit(link), visit(link)
    newer = rate(other_device, "5")
    saved(other_device)

    rate(stale, "1")
    expect(stale.locator("#notices")).to_contain_text("Not saved: Answer 1 of 3 → 1")
    expect(stale.locator(".marks .given")).to_have_text(["5"])
    assert values() == newer
    stale.keyboard.press("ArrowLeft")
    again = rate(stale, "1")
    saved(stale)
    expect(stale.locator("#notices")).to_be_empty()
    assert values() == again


def test_what_arrives_after_closing_waits_for_a_reopening(visit):
    make_study(systems="abc")
    page = visit(link_for("kim"))
    current_answer(page)
    design("closed = true")
    given = rate(page, "4")
    expect(page.get_by_text("will be sent if the study reopens")).to_be_visible()
    assert not Rating.objects.exists()
    design("closed = false")
    saved(page)
    assert values() == given


def test_time_counts_only_while_the_assessor_is_there(visit):
    make_study(systems="abc")
    page = visit("about:blank")
    page.clock.install()
    page.goto(link_for("kim"))
    for pause in ("00:20", "45:00"):
        current_answer(page)
        page.clock.fast_forward(pause)
        page.keyboard.press("3")
    saved(page)
    reading, after_lunch = (row["seconds"] for row in export("ratings"))
    assert (20 <= reading < 120, after_lunch) == (True, 120)


def test_two_tabs_comments_are_both_kept(visit):
    make_study(systems="abc")
    link = link_for("kim")
    stale, newer = visit(link), visit(link)
    for page, words in ((newer, "newer"), (stale, "stale")):
        current_answer(page)
        page.keyboard.press("c")
        page.keyboard.type(words)
        page.keyboard.press("Enter")
        saved(page)
    assert Item.objects.exclude(comment="").get().comment == "newer\nstale"
    expect(stale.locator(f"{CURRENT} textarea")).to_have_value("newer\nstale")


def test_a_comment_is_kept_from_its_first_character_even_if_the_tab_crashes(visit):
    make_study(systems="abc")
    link = link_for("kim")
    page = visit(link)
    rate(page, "5")
    saved(page)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    page.keyboard.type("c좋")
    expect(page.locator("#saving")).to_have_text("Waiting: 1")
    page.keyboard.type("다 2")
    expect(page.locator("#saving")).to_have_text("Waiting: 1")
    # The storage as a crash would leave it, with no last event to the page.
    again = visit(link, storage_state=page.context.storage_state())
    saved(again)
    expect(again.locator(f"{CURRENT} textarea")).to_have_value("좋다 2")
    assert Item.objects.exclude(comment="").get().comment == "좋다 2"


def test_a_waiting_comment_is_joined_though_its_unit_is_not_on_the_page(visit):
    make_study(systems="abc")
    link = link_for("kim")
    offline, online = visit(link), visit(link)
    offline.route("**/save/", lambda route: route.abort())
    for page, words in ((offline, "train"), (offline, " ride"), (online, "office")):
        current_answer(page)
        page.keyboard.type(f"c{words}\n")
    saved(online)
    press_and_leave(offline, "u")
    offline.unroute("**/save/")
    saved(offline)
    assert Item.objects.exclude(comment="").get().comment == "office\ntrain ride"


def test_with_the_server_down_going_back_stays_at_the_desk(visit, server, nunchi):
    make_study(units=3, systems="abc")
    Visitor("kim").finish_unit()
    page = open_with_next_unit_ready(visit, link_for("kim"))
    address, first = page.url, current_answer(page)
    kill(server)
    notice = page.get_by_text("that page can’t be opened now")
    for key in ("ArrowLeft", "u"):
        page.keyboard.press(key)
        expect(notice).to_be_visible()
    assert (page.url, rate(page, "1")) == (address, {first: 1})

    nunchi.serve(urlsplit(address).port)
    saved(page)
    expect(notice).to_be_hidden()
    page.keyboard.press("ArrowLeft")
    press_and_leave(page, "ArrowLeft")
    expect(page.locator(".marks .given")).to_have_text(["3", "3", "3"])


def test_a_unit_that_is_kept_ready_follows_the_leads_changes(visit):
    load(
        "answers",
        [{"question": q, "system": s, "text": f"I am Claude. {s}"} for q in "pq" for s in "ab"],
    )
    page = open_with_next_unit_ready(visit, link_for("kim"))
    design("mask_names = true")
    page.keyboard.press("3")
    saved(page)
    page.keyboard.press("3")
    expect(page.locator(".item").first).to_contain_text("I am […].")

    load("respondents", "assessor,excluded\nkim,Left\n")
    page.keyboard.press("3")
    expect(page.locator("h1")).to_have_text("There is no more work for you")


def test_ratings_given_while_a_load_holds_the_lock_wait_and_arrive(visit, server):
    study = make_study(systems="abc")
    page = open_with_next_unit_ready(visit, link_for("kim"))
    with study.locked():
        # The page soon gives up on each request, which goes on waiting in a thread of the server.
        page.evaluate(
            """() => {
                const timeout = AbortSignal.timeout.bind(AbortSignal);
                AbortSignal.timeout = (usual) => timeout(window.patient ? usual : 100);
            }"""
        )
        given = rate(page, "12345")
        for _ in range(12):
            with page.expect_event("requestfailed"):
                page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.locator("#saving")).to_have_text("Waiting: 5")
        page.evaluate("window.patient = true")
        assert values() == {}
    saved(page)
    assert (values(), Receipt.objects.count(), Revision.objects.count()) == (given, 5, 0)
