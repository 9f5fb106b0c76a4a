"""Tables to paste into a paper, and whole documents, as LaTeX."""

import re
from collections.abc import Iterator, Sequence

from evaluation.tables.display import Block, Display, Heading, spelled
from evaluation.tables.latex_tabular import PAGE_LINES, Tabular, packed, tabulars
from evaluation.tables.latex_text import escape
from evaluation.wording import gettext as _

# In ems of small type: a column of a two-column paper, a plain article, and our own document.
_COLUMN, _ARTICLE, _DOCUMENT = 23, 37, 52
_LONGEST_WORD = 15
# LaTeX stops when too many tables wait for a place.
_MOST_WAITING = 15
_HANGUL = re.compile("[\u3131-\u318e\uac00-\ud7a3]")

_NEEDS = r"""% Needs \usepackage{booktabs}.
% Korean text also needs \usepackage{kotex} (ko.TeX; Debian's texlive-lang-korean).
% Other scripts need XeLaTeX or LuaLaTeX, with a font that has them.
"""
_PREAMBLE = r"""% Compiles with pdflatex, xelatex or lualatex.
% Korean text needs the package kotex (ko.TeX; Debian's texlive-lang-korean).
% pdflatex prints a character that it lacks as [U+...]. To see it, use xelatex or lualatex,
% and choose a font that has it with fontspec.
\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,float,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{3em}
\setcounter{secnumdepth}{1}
\raggedbottom
"""


def latex_tables(blocks: Sequence[Block]) -> Iterator[str]:
    yield _NEEDS
    floats = (
        source
        for block in blocks
        for source in (_floats(block, _ARTICLE) if isinstance(block, Display) else [_prose(block)])
    )
    for number, source in enumerate(floats, start=1):
        yield f"\n{source}" + "\\clearpage\n" * (number % _MOST_WAITING == 0)


def latex_document(title: str, blocks: Sequence[Block]) -> Iterator[str]:
    body = f"{{\\LARGE\\raggedright {_words(title)}\\par}}\n" + "".join(
        f"\n{source}"
        for block in blocks
        for source in (
            _floats(block, _DOCUMENT, fixed=True) if isinstance(block, Display) else [_prose(block)]
        )
    )
    yield _PREAMBLE
    yield from _scripts(body)
    yield f"\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _scripts(body: str) -> Iterator[str]:
    """What the text needs beyond ASCII. pdflatex would stop at a character that it doesn't know."""
    letters = sorted({letter for letter in body if not letter.isascii()})
    is_korean = bool(_HANGUL.search(body))
    for letter in letters:
        if not (is_korean and letter >= "\u3000" and letter.encode("cp949", "ignore")):
            yield (
                f"\\ifPDFTeX\\ifcsname u8:\\detokenize{{{letter}}}\\endcsname\\else"
                f"\\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{{escape(spelled(letter))}}}"
                "\\fi\\fi\n"
            )
    if is_korean:
        yield "\\usepackage{kotex}\n"


def _words(text: str) -> str:
    return escape(text, within=_LONGEST_WORD)


def _prose(block: Heading | str) -> str:
    if isinstance(block, Heading):
        return f"\\{'sub' * (block.level - 1)}section{{{_words(block.text)}}}\n"
    return f"{_words(block)}\n"


def _floats(display: Display, room: float, *, fixed: bool = False) -> Iterator[str]:
    pieces = list(tabulars(display, room=room))
    pages = packed(pieces, [piece.lines for piece in pieces], PAGE_LINES)
    is_wide = not fixed and max(piece.ems for piece in pieces) > _COLUMN
    kind, place = "table*" if is_wide else "table", "H" if fixed else "tp"
    for number, page in enumerate(pages, start=1):
        caption = display.caption
        if len(pages) > 1:
            words = {"caption": caption, "number": number, "total": len(pages)}
            caption = _("%(caption)s (part %(number)s of %(total)s)") % words
        yield (
            f"\\begin{{{kind}}}[{place}]\n\\centering\n\\caption{{{_words(caption)}}}\n"
            "\\smallskip\\small\\setlength{\\tabcolsep}{0.5em}\n"
            f"{_stack(page)}{_notes(display)}\\end{{{kind}}}\n"
        )


def _stack(page: Sequence[Tabular]) -> str:
    return "\\par\\medskip\n".join(piece.source for piece in page)


def _notes(display: Display) -> str:
    numbered = (f"\\textsuperscript{{{n}}}\\,{_words(t)}" for n, t in enumerate(display.notes, 1))
    notes = "".join(f"{note}\\par\n" for note in (*numbered, *map(_words, display.remarks)))
    return notes and f"\\par\\smallskip\\footnotesize\n{notes}"
