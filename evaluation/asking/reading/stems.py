"""What the question asks for, where that changes the sense of a reply."""

import re
from dataclasses import dataclass

QUOTED = re.compile(r'"[^"\n]{0,400}"')
SENTENCE_BREAK = re.compile(r"(?<=[.?!]) |\n")
ASKS = re.compile(r"\?|\b(?:which|choose|select|pick|identify|except)\b|고르|것은", re.I)
FALSE_ONE = re.compile(
    r"\b(?:(?:is|are) (?:not (?:correct|true|accurate|appropriate)|incorrect|false|wrong|untrue)"
    r"(?=[?.:]| about| according|$)|(?:incorrect|false) (?:statement|option|sentence))"
    r"|(?:(?:옳|맞|적절하|알맞|올바르|일치하)지 ?않[은는]|틀린|잘못된|부적절한)"
    r" ?(?:것|설명|보기|문장|진술)",
    re.I,
)
ODD_ONE = re.compile(
    r"\b(?:NOT|EXCEPT|LEAST)\b"
    r"|(?i:\bwhich\b.{0,80}(?:\b(?:not|cannot|incorrect|false|wrong|least|except)|n't)\b)"
    r"|(?:않은|않는|아닌|없는|먼|어색한) ?(?:것|설명|보기|문장|표현|진술)"
)
ENDING = re.compile(r"(?<=\w{3})(?:ed|es|s|ing)$")
WORD = re.compile(r"\w+")
SMALL_WORDS = frozenset(
    {"i", "it", "he", "she", "they", "the", "a", "an", "is", "are", "was", "저는"}
)


@dataclass(frozen=True)
class Stem:
    """The sentence of the question that does the asking."""

    text: str
    # It asks for the false option, so "(2) is wrong" chooses (2).
    wants_false: bool
    # It asks for an exception of any kind, so "(2) is correct" may rule (2) out.
    negative: bool

    def is_restated_by(self, text: str) -> bool:
        """Whether the text adds no word of its own, whatever the endings."""
        return all(
            word in SMALL_WORDS or _root(word) in self.text
            for word in WORD.findall(text.casefold())
        )


def _root(word: str) -> str:
    return ENDING.sub("", word) if word.isascii() else word[:2]


def find_stem(question: str) -> Stem:
    sentences = SENTENCE_BREAK.split(QUOTED.sub("", question))
    asking = [sentence for sentence in sentences if ASKS.search(sentence)] or sentences[-1:]
    text = " ".join(asking)
    wants_false = FALSE_ONE.search(asking[-1]) is not None
    return Stem(asking[-1].casefold(), wants_false, wants_false or bool(ODD_ONE.search(text)))
