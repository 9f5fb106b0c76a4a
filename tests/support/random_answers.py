"""Answers made at random of words, numbers and all that Markdown or LaTeX might take for markup."""

import random
import re
from collections.abc import Iterator

_WORDS = ("tea", "Kim", "rain", "ox", "7", "14", "305", "1986", "été")
_MARKS = (
    *(" ", " ", " ", " ", "\n", "\n", "\n\n", "\n  ", "\n    ", "\t", "·", ". ", ") ", ": ", "="),
    *("*", "**", " *", "* ", " **", "** ", "_", "__", "~~", "`", " `", "` ", "\\ ", "\\\\ ", "%"),
    *("\n- ", "\n+ ", "\n* ", "\n> ", "\n# ", "\n## ", "\n---\n", "\n===\n", "\n```", "\n~~~"),
    *(
        "|",
        " | ",
        "\n|-|-|\n",
        "[",
        "](",
        "]: ",
        "![",
        '"',
        "<",
        ">",
        "<!--",
        "-->",
        "&",
        "&#",
        ";",
    ),
    *("$", " $", "$ ", "$$", r"\(", r"\)", r"\[", r"\]", "^", "{", "}", "+"),
)
_FORMS = (
    *("\n@. @", "\n@) @", " **@** ", " *@* ", " `@` ", "\n\n| @ | @ |\n|---|---|\n| @ | @ |"),
    *(r" \( @ + @ @ \) ", r" $\frac{@}{@}$ ", "\n$$\n@ = @\n@\n$$\n", r" \[ @ \cdot @ \\ @ \] "),
)


def random_answers(count: int) -> Iterator[str]:
    draw = random.Random(1)
    for _ in range(count):
        parts = draw.choices((*_MARKS, *_FORMS), k=draw.randint(2, 14))
        form = "".join(part + draw.choice(("", "@", "@")) for part in parts)
        yield re.sub("@+", lambda _: draw.choice(_WORDS), form)


def words(text: str) -> list[str]:
    """Its words and numbers, without the names of LaTeX's commands."""
    return re.findall(r"[^\W_]+", re.sub(r"\\(?:frac|cdot)", " ", text))
