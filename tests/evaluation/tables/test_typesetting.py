"""Any text stays text in LaTeX and in Markdown."""

import random
import re
import string

from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import (
    Display,
    DisplayCell,
    Heading,
    lines_of,
    one_line,
    plain_display,
)
from evaluation.tables.typesetting.latex import latex_document, latex_tables
from evaluation.tables.typesetting.latex_text import escape
from evaluation.tables.typesetting.markdown import markdown_tables
from tests.evaluation.tables.files import texts
from tests.support.latex import compiled, in_article

HOSTILE = [
    *string.punctuation,
    *(r"\input{x}", r"\end{tabular}", r"\\", "[2pt]", "(l)", "^^5c", "--", "''", ",,", "!`", "<<"),
    *("\n", "\n\n", " ", "a", "1.", "1)", "**b**", "_i_", "`c`", "~~s~~", "<b>", "&lt;", "# "),
    *("![a](b)", "[a]: b", "---", "===", "    ", "\\|", "www.a.example", "$x$"),
]
hostile = st.lists(st.sampled_from(HOSTILE), max_size=6).map("".join) | texts
COMMANDS = {"char", "ensuremath", "alpha", "kappa", "cdot", "ldots", "penalty"}


@settings(max_examples=400)
@given(hostile)
def test_markdown_shows_any_text_as_it_is(text):
    table = Display(
        f"{text} c", ["h", text], [[DisplayCell(text), DisplayCell("x")]], [False, False], [text]
    )
    source = "".join(markdown_tables([Heading(text, 1), table]))
    page = BeautifulSoup(
        MarkdownIt().enable(["table", "strikethrough"]).render(source), "html.parser"
    )
    tags = [tag.name for tag in page() if tag.name != "br"]
    assert " ".join(tags) == "h2 p table thead tr th th tbody tr td td p sup"
    assert page.h2.get_text() == one_line(text)
    assert page.p.get_text() == one_line(f"{text} c")
    assert page.td.get_text() == page("th")[1].get_text() == "".join(lines_of(text))
    assert len(page.td("br")) == len(lines_of(text)) - 1


@settings(max_examples=400)
@given(hostile)
def test_latex_gets_no_command_from_any_text(text):
    source = escape(text, within=3)
    names = set(re.findall(r"\\([a-zA-Z]+)", source))
    assert {name for name in names if not name.startswith("text")} <= COMMANDS
    bare = re.sub(r"\\[#$%&_{}]|\\[a-zA-Z]+", "", source)
    assert not set(bare) & set("\\#$%&_^~\n\r")
    assert bare.count("{") == bare.count("}")


def test_latex_prints_any_ascii_text_as_it_is(tmp_path):
    chance = random.Random(1)
    cells = [*HOSTILE, *("".join(chance.choices(HOSTILE, k=4)) for _ in range(200))]
    blocks = [plain_display(Table(["[h]"], [[cell] for cell in cells]), "*c")]
    shown = "".join(compiled("".join(latex_document("t", blocks)), tmp_path).split())
    # An apostrophe is set as in any paper.
    wanted = ["".join(cell.split()).replace("'", "’") for cell in cells]
    assert [cell for cell in wanted if cell not in shown] == []


def test_a_long_wide_table_needs_only_booktabs_and_loses_no_cell(tmp_path):
    rows = [
        [DisplayCell(HOSTILE[n % len(HOSTILE)])]
        + [
            DisplayCell(f"−{n}.{c}9", bold=not n, interval="[0.10, 0.20]", note=1)
            for c in range(30)
        ]
        for n in range(78)
    ]
    headers = ["α κ – ’ “ ” · —", *(f"a long header {c}" for c in range(30))]
    table = Display("50% & [more]", headers, rows, [False] + [True] * 30, ["a_note"])
    shown = compiled(in_article("".join(latex_tables([table]))), tmp_path)
    assert set(re.findall(r"−(\d+\.\d+9)", shown)) == {
        f"{n}.{c}9" for n in range(78) for c in range(30)
    }


def test_pdflatex_spells_out_what_it_lacks(tmp_path):
    source = "".join(latex_document("é 😀", [Heading("Я", 1), "a\x01b"]))
    assert compiled(source, tmp_path).split()[:5] == [
        "é",
        "[U+1F600]",
        "1",
        "[U+042F]",
        "a[U+0001]b",
    ]


def test_only_a_korean_document_needs_kotex():
    needs = ["\\usepackage{kotex}" in "".join(latex_document(t, [])) for t in ("눈치", "α")]
    assert needs == [True, False]
