"""Plain paragraphs skip the parser, and must come out as it would give them."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotate.prose import markdown

PIECES = [
    *"a가אⅧ²1_ .,;:!?%/()'\"‘’“”…·–—、。，？！-*<&$|`\\~\t\n\xa0",
    "\n\n",
    "   ",
    "word ",
    "말",
]


@settings(max_examples=500)
@given(st.tuples(st.sampled_from("a가אⅧ1-"), *[st.sampled_from(PIECES)] * 4).map("".join))
@example('He said "no" (twice)   - __ok__.\n\n그렇다.\n\nשלום')
def test_the_short_way_gives_what_each_parser_gives(text):
    assert markdown.render_answer(text) == markdown._render(markdown._ANSWERS, text)
    assert markdown.render_verbatim(text) == markdown._render(markdown._VERBATIM, text)
