import pytest
from bs4 import BeautifulSoup

from annotate.prose.markdown import is_formatted, render_answer, render_guidelines, render_verbatim


def soup(html):
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src="http://example.org/x" onerror="alert(1)">',
        "![a](http://example.org/x.png)",
        "[a](javascript:alert(1))",
        "<http://example.org>",
        "[1]: http://example.org",
        "<think>hm</think>",
        "It costs $5, or $10 with tax.",
        "2*3*4",
    ],
)
def test_what_is_not_rendered_stays_visible(text):
    page = soup(render_answer(text))
    assert ([tag.name for tag in page.find_all()], page.get_text().strip()) == (["p"], text)


@pytest.mark.parametrize(
    ("text", "selector", "content"),
    [
        ('**"좋다"**는 말', "strong", '"좋다"'),
        ("이는**(가)**이다", "strong", "(가)"),
        ("| a |\n|:-:|\n| b |", "td", "b"),
        ("```py\nif a < b: **c\n```", "pre code", "if a < b: **c"),
        ("# Title", "p strong", "Title"),
        ("这是**重点**内容", "strong", "重点"),
        ("**Read *Emma***, then", "strong em", "Emma"),
        ("*Emma (1815)* is good", "em", "Emma (1815)"),
        ("**the `**` sign**", "strong code", "**"),
        ("it is ~~two~~ three", "s", "two"),
        ("> To be,\n> or not", "blockquote p", "To be,\nor not"),
        ("1. one\n   - two", "ol li ul li p", "two"),
        (r"$0.\overline{142857}$", "math .overlined", "142857"),
        (r"$\boxed{42}$", "math .boxed", "42"),
        (r"\( \frac{a}{b} \)는", "math mfrac", "a b"),
        ("$x^2$이다", "math msup", "x 2"),
        ("so\n\\[\na\n- b\n\\]\nthen", "math[display=block]", "a−b"),
        (r"$50% + 1$", "math", "50%+1"),
        (r"\( \nosuchcommand{x} \)", "code", r"\( \nosuchcommand{x} \)"),
        (r"\( \frac{ \)", "code", r"\( \frac{ \)"),
    ],
)
def test_markdown_and_maths_render(text, selector, content):
    assert soup(render_answer(text)).select_one(selector).get_text().strip() == content


@pytest.mark.parametrize(
    "latex", [r"\text{<img src=x onerror=a>}", r"\href{javascript:a}{b}", r"\style{color:red}{b}"]
)
def test_maths_carries_no_markup_of_its_own(latex):
    tags = soup(render_answer(rf"\( {latex} \)")).find_all()
    assert {name for tag in tags for name in tag.attrs} <= {"display", "dir", "xmlns"}
    assert "img" not in {tag.name for tag in tags}


def test_guidelines_may_link_but_not_to_a_script():
    page = soup(render_guidelines("[a](https://example.org) [b](javascript:x)"))
    assert [link["href"] for link in page.select("a")] == ["https://example.org"]


def test_guidelines_are_markdown_that_keeps_its_numbers():
    page = soup(render_guidelines("_Be_ fair\nand \\*kind\\*: 2*3*4\n\n5. best\n4. good"))
    assert [p.text for p in page.select("p")] == ["Be fair and *kind*: 2*3*4", "5. best", "4. good"]


def test_a_units_text_keeps_its_asterisks_and_indents():
    assert soup(render_verbatim("*He go* home\n  # now")).pre.get_text() == "*He go* home\n  # now"


def test_raw_text_is_offered_only_where_it_differs():
    texts = ['a < b & "c"\nd\n\ne', "**a**", "a\\.", "$x$"]
    assert [is_formatted(text) for text in texts] == [False, True, False, True]
