"""What Chromium draws of an answer."""

from tests.support.browser import CURRENT
from tests.support.desk import link_for
from tests.support.random_answers import random_answers, words
from tests.support.studies import load

# Each character that takes up room and isn't hidden, and a space for any other.
DRAWN = """prose => {
  const walker = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT), range = new Range();
  let drawn = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    range.selectNode(node);
    const shown = node.parentElement.checkVisibility({visibilityProperty: true});
    drawn += shown && range.getBoundingClientRect().width ? node.data : " ";
  }
  return drawn;
}"""


def open_desk(visit, texts, **unit):
    rows = [{"question": "q", "system": f"s{n}", "text": t} | unit for n, t in enumerate(texts)]
    load("answers", rows)
    page = visit(link_for("kim"))
    page.wait_for_selector(CURRENT)
    return page


def test_every_word_and_number_is_drawn(visit):
    texts = {text.strip() for text in random_answers(80)} - {""}
    shown = open_desk(visit, texts).locator(".texts .prose")
    drawn = shown.evaluate_all(f"all => all.map({DRAWN})")
    assert sorted(map(words, drawn)) == sorted(map(words, texts))


def test_indentation_lines_and_gaps_are_drawn(visit):
    text = (
        "**Loop**\n    deeper\n\n"
        r"\[ \begin{aligned} a &= 31 \\ b &= 42 \end{aligned} \]"
        "\n\n"
        r"\( 53 \quad 64 \)"
    )
    page = open_desk(visit, [text])
    first, second, left, right = (n.bounding_box() for n in page.locator(".texts mn").all())
    assert second["y"] >= first["y"] + first["height"]
    assert right["x"] - left["x"] - left["width"] > 10
    assert page.locator(".texts p").first.inner_text() == "Loop\n    deeper"


def test_arabic_that_opens_with_a_latin_name_starts_at_the_right(visit):
    page = open_desk(visit, ["**Git** هو نظام لإدارة الإصدارات"])
    name, line = (page.locator(f".texts {tag}").bounding_box() for tag in ("strong", "p"))
    assert name["x"] > line["x"] + line["width"] * 0.8
