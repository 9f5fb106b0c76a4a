"""From an empty installation to a table of scores, with no command but `serve`."""

import hashlib

import openpyxl
from playwright.sync_api import expect

from tests.support.browser import CURRENT, current_texts
from tests.support.endpoint import completion

UNITS = (
    "화용론 문항 (2024년 5월)\r\n\r\n"
    "번호;범주;맥락;질문\r\n"
    "007;반어;비가 쏟아진다.;“날씨 좋네”는 무슨 뜻인가?\r\n"
    "008;함축;창문이 열려 있다.;“좀 춥네요”는 무슨 뜻인가?\r\n"
).encode("cp949")


def test_a_lead_goes_from_a_file_to_scores_in_the_browser(
    nunchi, visit, server, endpoint, tmp_path
):
    endpoint.reply = lambda request: completion(f"생성: {request.prompt[:3]}")
    first_link = server.stdout.readline().strip()
    page = visit(first_link, permissions=["clipboard-read", "clipboard-write"])

    def fill(**values):
        for label, value in values.items():
            page.get_by_label(label.replace("_", " "), exact=True).fill(value)

    def press(name):
        page.get_by_role("button", name=name).click()

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()

    def next_step(name):
        expect(page.locator("[aria-current=step] .primary")).to_have_text(name)
        page.locator("[aria-current=step] .primary").click()

    fill(User_name="mina", Password="눈치 빠른 사람 42", Password_again="눈치 빠른 사람 42")
    press("Save and sign in")
    follow("Endpoints")
    follow("vLLM")
    fill(Address=endpoint.url)
    press("Register")
    fill(Model="small")
    press("Make a test call")
    expect(page.locator("main")).to_contain_text("It works. served-model replied")

    follow("Studies")
    follow("Start without a file")
    fill(Title="한국어 화용론")
    press("Create the study")
    next_step("Upload units")
    file = {"name": "문항.csv", "mimeType": "text/csv", "buffer": UNITS}
    page.wait_for_load_state()
    page.locator("#file").set_input_files(file)
    expect(page.locator("#preview")).to_contain_text("Encoding: CP949 · Separator: semicolon")
    page.wait_for_load_state()
    page.get_by_label("맥락").select_option("statement")
    expect(page.get_by_label("맥락").locator("option").first).to_have_text("Automatic")
    page.get_by_label("The units are in Korean").uncheck()
    press("Load the file")

    follow("Several providers, or no API")
    page.locator("#id_name").fill("small")
    page.locator("#id_endpoint").select_option(label="vLLM")
    page.locator("#id_name_2").fill("chat app")
    press("Save")
    follow("Overview")
    next_step("Generate answers")
    expect(page.locator("#plan")).to_contain_text("This makes 2 calls.")
    expect(page.locator(".prompt")).to_contain_text("비가 쏟아진다.")
    press("Start generating")
    expect(page.locator("#state")).to_have_text("Done")
    follow("Back to the overview")

    next_step("Paste for chat app")
    for start in ("비가", "창문이"):
        expect(page.locator("#prompt")).to_contain_text(start)
        press("Copy the prompt")
        expect(page.locator("#text")).to_be_focused()
        page.keyboard.insert_text(f"붙임: {page.evaluate('navigator.clipboard.readText()')[:3]}")
        page.keyboard.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("This system has all its answers.")

    follow("Design")
    fill(Assessors_for_each_unit="2")
    press("Save")
    follow("Overview")
    expect(page.locator(".concerns")).to_have_count(0)
    page.get_by_label("Names").fill("김\n이")
    press("Make their links")
    expect(page.locator(".link input")).to_have_count(2)
    for box, keys in zip(page.locator(".link input").all(), ("52", "41"), strict=True):
        desk, seen = visit(box.input_value()), []
        for _ in range(4):
            current = desk.locator(f"{CURRENT} .prose").first
            expect(current).to_be_visible()
            for text in seen:
                expect(current).not_to_have_text(text)
            seen += current_texts(desk)
            desk.keyboard.press(keys[seen[-1].startswith("붙임")])
        expect(desk.locator("h1")).to_have_text("You are finished. Thank you!")

    follow("Overview")
    expect(page.locator(".finding")).to_contain_text("All the work is done")
    with page.expect_download() as download:
        follow("Download the scores")
    download.value.save_as(tmp_path / "scores.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "scores.xlsx").active.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    overall = {row["system"]: row["score"] for row in rows if row["scope"] == "overall"}
    assert overall == {"small": 87.5, "chat app": 12.5}
    assert {row["category"] for row in rows} == {None, "반어", "함축"}

    follow("Log")
    expect(page.locator(".log")).to_contain_text(hashlib.sha256(UNITS).hexdigest())
    assert len(endpoint.requests) == 3
    assert len(nunchi.started) == 1
    expect(visit(first_link).locator("h1")).to_have_text("This link doesn’t work")
