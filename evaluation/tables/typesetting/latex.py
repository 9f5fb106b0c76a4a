"""Tables to paste into a paper, and whole documents, as LaTeX."""

import re
from collections.abc import Iterator, Sequence

from evaluation.i18n import gettext as _
from evaluation.tables.typesetting.display import Block, Display, Heading
from evaluation.tables.typesetting.latex_tabular import PageSize, Tabular, packed, tabulars
from evaluation.tables.typesetting.latex_text import escape, is_korean

_ARTICLE, _DOCUMENT = PageSize(ems=37, lines=40), PageSize(ems=51, lines=52)
_PAPER_COLUMN_EMS = 23
_LONGEST_WORD = 15
# LaTeX stops when too many tables wait for a place.
_MOST_WAITING = 15
_BEYOND_ASCII = re.compile("[^\x00-\x7f]")
_HANGUL = re.compile("[\u3131-\u318e\uac00-\ud7a3]")

_NEEDS = r"""% Needs \usepackage{booktabs}.
% Korean text also needs \usepackage{kotex} (ko.TeX; Debian's texlive-lang-korean).
% Other scripts need XeLaTeX, with a font that has them.
"""
_PREAMBLE = r"""% Compiles with pdflatex or xelatex.
% Korean text needs the package kotex (ko.TeX; Debian's texlive-lang-korean).
% A character that the font lacks is printed as [U+...]. To see it, use xelatex, and choose a
% font that has it with fontspec.
\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,float,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi
\DeclareRobustCommand{\letter}[2]{%
  \ifPDFTeX\ifcsname u8:\detokenize{#2}\endcsname#2\else[U+#1]\fi
  \else\iffontchar\font"#1 #2\else[U+#1]\fi\fi}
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
        yield f"\n{source}"
        if number % _MOST_WAITING == 0:
            yield "\\clearpage\n"


def latex_document(title: str, blocks: Sequence[Block]) -> Iterator[str]:
    body = f"{{\\LARGE\\raggedright {_words(title)}\\par}}\n" + "".join(
        f"\n{source}"
        for block in blocks
        for source in (
            _floats(block, _DOCUMENT, fixed=True) if isinstance(block, Display) else [_prose(block)]
        )
    )
    has_hangul = bool(_HANGUL.search(body))
    body = _BEYOND_ASCII.sub(lambda found: _letter(found[0], kotex=has_hangul), body)
    yield _PREAMBLE
    if has_hangul:
        yield "\\usepackage{kotex}\n"
    yield f"\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _letter(letter: str, *, kotex: bool) -> str:
    """Guard a character that the font may lack: pdflatex would stop, and ko.TeX would drop it."""
    return letter if kotex and is_korean(letter) else f"\\letter{{{ord(letter):04X}}}{{{letter}}}"


def _words(text: str) -> str:
    return escape(text, within=_LONGEST_WORD)


def _prose(block: Heading | str) -> str:
    if isinstance(block, Heading):
        return f"\\{'sub' * (block.level - 1)}section{{{_words(block.text)}}}\n"
    return f"{_words(block)}\n"


def _floats(display: Display, room: PageSize, *, fixed: bool = False) -> Iterator[str]:
    pieces = list(tabulars(display, room))
    pages = packed(pieces, [piece.lines for piece in pieces], room.lines)
    is_wide = not fixed and max(piece.ems for piece in pieces) > _PAPER_COLUMN_EMS
    kind, place = "table*" if is_wide else "table", "H" if fixed else "tp"
    for number, page in enumerate(pages, start=1):
        caption = display.caption
        if len(pages) > 1:
            words = {"caption": caption, "number": number, "total": len(pages)}
            caption = _("%(caption)s (part %(number)s of %(total)s)") % words
        yield (
            f"\\begin{{{kind}}}[{place}]\n\\centering\n\\caption{{{_words(caption)}}}\n"
            "\\smallskip\\small\n"
            f"{_stack(page)}{_notes(display)}\\end{{{kind}}}\n"
        )


def _stack(page: Sequence[Tabular]) -> str:
    return "\\par\\medskip\n".join(piece.source for piece in page)


def _notes(display: Display) -> str:
    numbered = (f"\\textsuperscript{{{n}}}\\,{_words(t)}" for n, t in enumerate(display.notes, 1))
    notes = "".join(f"{note}\\par\n" for note in (*numbered, *map(_words, display.remarks)))
    return notes and f"\\par\\smallskip\\footnotesize\n{notes}"
