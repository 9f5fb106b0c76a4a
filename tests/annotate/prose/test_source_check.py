"""Formatting never drops or changes what an answer says."""

import json
import re
import sys
from itertools import chain
from unicodedata import bidirectional

import pytest
from bs4 import BeautifulSoup

from annotate.forms import ExactText
from annotate.prose.direction import direction, render_typed
from annotate.prose.markdown import render_answer, render_guidelines, render_verbatim
from tests.support.desk import Visitor
from tests.support.random_answers import random_answers, words
from tests.support.studies import PUBLIC_DATA, load, needs_public_data


def page(text, render=render_answer):
    return BeautifulSoup(render(text), "html.parser")


def lines(text):
    return [line for line in text.split("\n") if line.strip()]


@pytest.mark.parametrize(
    "text",
    [
        *("a*b*c", "2*3*4", "2·7*14*3", "3 * 4 * 5", "x**2 + y**2", "f(**a) + g(**b)", "2~~3~~4"),
        *("SELECT *, COUNT(*) FROM t", "int *p = (int*) q;", "rm *.o *.a", "src/**/a/**/b"),
        *("/*note*/", "a.*b.*c", "*He go.\n*She go.", "김**님과 이**님", "좋아~~ 고마워~~", "***"),
        *("__init__", "_private_ and a_b_c", "___", "don`t or can`t", "`one' and `two'"),
        *(r"C:\new\_dir\*.txt", r"\\server\share", "end\\\nnext", r"\$5 or \$6", r"s/\(a\)/b/"),
        *("&amp; &lt; &#49;", "<!-- hidden -->", "<b>x</b>", '[a](b "c")', '[a]: b "c"', "![a](b)"),
        *("# of items: 5", "# Add them\nx = a + b", "#", "## Learn C #", "Total\n=====", "#tag"),
        *("> 5", ">= 5", ">>> 1 + 1\n2", "> Why?\nBecause.", "2024. 1. 15. 회의", "* * *"),
        *("cheap ($) or dear ($$$)", "($$) or ($$$)", "$5-$10", "5$ or 6$", "$HOME/$USER"),
        *("^(a)$|^(b)$", "$20 = 18 euros or about 21$", "($$) + tip or ($$)"),
        *("$PATH:$(pwd)", "${a}${b}", "kill $$ and then $$", r"see \[1\]", r"\(optional\)"),
        *("for x in y:\n    if x:\n\n        # why\n        - x", "    return 1\nprint(2)"),
        *("name   age\nKim    31", "a\tb\nc\td", "one\ntwo", "a  b"),
        *("| a | b |\n|---|---|\n| 1 | 2 | 3 |", "| a |\n|---|\n| 1 | - |"),
        *("3. c\n2. b\n1. a", "1. a\n1. b\n1. c", "1) a\n2) b", "007. Bond", "1986. A year", "42."),
        *("- 5", "-", "12\n+ 3\n- 4", "- old line\n+ new line", "* 7"),
        pytest.param("\n".join("  " * depth + f"- {depth}" for depth in range(40)), id="deep"),
    ],
)
def test_what_may_not_be_markup_is_shown_as_typed(text):
    assert [line.rstrip() for line in lines(page(text).get_text())] == lines(text)


def test_a_bar_in_code_or_maths_divides_no_cells():
    cells = page("| a | b |\n|-|-|\n| `x || y` | $|x|$ |\n| p \\| q | last |\nAfter").select("td")
    assert [cell.get_text().strip() for cell in cells] == ["x || y", "|x|", r"p \| q", "last"]


def test_only_the_doubtful_block_is_shown_as_typed():
    shown = page("**Yes**\n\n| a |\n|---|\n| 1 | 2 |\n\n- one\n- two")
    assert [tag.name for tag in shown.find_all(recursive=False)] == ["p", "pre", "ul"]
    assert (shown.strong.text, shown.select(".marker")) == ("Yes", [])


def test_code_under_an_item_keeps_its_indentation():
    assert "def f():\n    return 1" in page("1. Write:\ndef f():\n    return 1").get_text()


def test_a_sums_next_line_keeps_its_sign_and_an_indented_comment_its_marks():
    assert "- b + c" in page("x = a\n- b + c").get_text()
    assert "  ## Stop\n  return" in page("if x:\n\n  ## Stop\n  return").get_text()


def test_what_follows_a_fences_opening_is_shown():
    assert page("```sh run this\nls\n```").pre.get_text() == "sh run this\nls\n"


@pytest.mark.django_db
def test_the_first_line_keeps_its_indentation_but_not_a_habitual_space():
    texts = {"a": "\n    x = 1\n    return x\n", "b": "  Sure.\nHere it is.\n"}
    load("answers", [{"question": "q", "system": s, "text": t} for s, t in texts.items()])
    shown = {block.get_text() for block in Visitor("kim").page.select(".texts .prose > *")}
    assert shown == {"    x = 1\n    return x", "Sure.\nHere it is."}


@pytest.mark.parametrize(
    "latex",
    [
        *(r"\phantom{5} + 1", r"\cancel{5} + 1", r"a \not< b", r"\color{red}{x}", r"\unknown{x}"),
        *(
            "2^10",
            "x_12",
            r"{2}{3} + 1",
            r"2\!3",
            "x = ~5",
            "S = {1, 2}",
            "a & = b",
            "x^{2",
            "x^2}",
        ),
        *(r"\begin{tabular}{c} 1 \end{tabular}", r"\begin{array}{c|c} 1 & 2 \end{array}"),
        *(r"\def\a{1} \a", r"\text{a \emph{b}}", r"\mathbb{AB}", r"\frac{1}", "a &amp;= b"),
    ],
)
def test_a_formula_that_would_not_be_drawn_whole_is_shown_as_typed(latex):
    assert page(rf"So \( {latex} \).").code.get_text() == rf"\( {latex} \)"


@pytest.mark.parametrize(
    ("latex", "rows"),
    [
        (r"\begin{aligned} x &= 3 \\ y &= 2 \end{aligned}", ["x =3", "y =2"]),
        (r"\begin{align} x &= 3 \\[2pt] y &= 2 \end{align}", ["x =3", "y =2"]),
        (r"2 \cdot 7 \\ 14", ["2·7", "14"]),
        (r"\begin{cases} 1 & \text{50\%} \\ 0 & x \not= 1 \end{cases}", ["1 50%", "0 x≠1"]),
    ],
)
def test_a_formulas_lines_stay_apart(latex, rows):
    assert [" ".join(row.get_text().split()) for row in page(f"$${latex}$$").select("mtr")] == rows


@pytest.mark.parametrize("gap", [" ", "\n", r" \quad ", r"\,"])
def test_a_gap_between_two_numbers_is_drawn(gap):
    assert page(rf"\[ 2 \cdot 7{gap}14 \]").select_one("mn + mspace[width] + mn").text == "14"


def test_every_word_and_number_of_a_random_answer_is_on_the_page_in_order():
    for text in random_answers(1500):
        for render in (render_answer, render_verbatim):
            assert words(page(text, render).get_text()) == words(text), text


@needs_public_data
def test_real_answers_keep_their_words_and_their_formatting():
    file = PUBLIC_DATA / "logickor" / "answers.jsonl"
    texts = [json.loads(line)["response"] for line in file.read_text().splitlines()]
    pages = [page(text) for text in texts]
    for text, shown in zip(texts, pages, strict=True):
        assert re.findall("[가-힣]", shown.get_text()) == re.findall("[가-힣]", text)
    formulas = list(chain.from_iterable(shown.select("math") for shown in pages))
    assert len(formulas) >= sum(text.count(r"\)") + text.count(r"\]") for text in texts)
    assert sum("**" in shown.get_text() for shown in pages) < len(pages) / 50


ARABIC = "Django هو إطار عمل لبناء المواقع"
ENGLISH = "שלום is how people greet each other"


@pytest.mark.parametrize(
    ("form", "selector"),
    [
        ("{}", "p"),
        ("## {}", "p"),
        ("- {}", "li"),
        ("1. {}", "li"),
        ("> {}", "blockquote"),
        ("| {} |\n|---|", "th"),
        ("    {}", "pre"),
        ("{} `a_very_long_name_of_some_function_in_code()`", "p"),
    ],
)
@pytest.mark.parametrize("render", [render_answer, render_guidelines])
def test_a_block_runs_the_way_of_most_of_its_letters(form, selector, render):
    blocks = [page(form.format(text), render).select_one(selector) for text in (ARABIC, ENGLISH)]
    assert [block["dir"] for block in blocks] == ["rtl", "ltr"]


def test_every_right_to_left_letter_counts():
    letters = filter(str.isalpha, map(chr, range(sys.maxunicode + 1)))
    assert {direction(one) for one in letters if bidirectional(one) in ("R", "AL")} == {"rtl"}


def test_each_paragraph_of_raw_text_has_its_own_direction():
    text = f"{ARABIC}\n\n\n<b>{ENGLISH}"
    shown = page(text, render_typed)
    assert ([span["dir"] for span in shown], shown.get_text()) == (["rtl", "ltr"], text)


@pytest.mark.django_db
def test_the_desk_gives_a_direction_to_the_question_and_to_raw_text():
    load("answers", [{"question": ARABIC, "system": "a", "text": f"**{ARABIC}**"}])
    blocks = Visitor("kim").page.select(".unit .prose p, .texts .prose p, .raw")
    assert [block["dir"] for block in blocks] == ["rtl"] * 3


def test_a_text_that_is_being_edited_runs_the_way_of_its_letters():
    assert 'dir="rtl"' in ExactText().widget.render("question", ARABIC)
