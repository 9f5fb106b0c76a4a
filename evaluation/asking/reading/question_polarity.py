"""Detect a question that asks for the false option or an exception, which flips a reply."""

import re
from dataclasses import dataclass

BARE_WORDS = 3
QUOTED = re.compile(r'"[^"\n]{0,400}"')
QUOTED_WORD = re.compile(r'"(\w+)"')
SENTENCE_BREAK = re.compile(r"(?<=[.?!]) |\n")
ASKS = re.compile(r"\?|\b(?:which|choose|select|pick|identify|except)\b|고르|것은", re.I)
FALSE_ONE = re.compile(
    r"\b(?:(?:is|are) (?:not (?:correct|true|accurate|appropriate)|incorrect|false|wrong|untrue)"
    r"(?=[?.:]| about| according| of|$)|(?:incorrect|false) (?:statement|option|sentence|claim))"
    r"|(?:사실이 아닌|거짓인|사실과 다른|(?:옳|맞|적절하|알맞|올?바르|일치하)지 ?않[은는]|틀린"
    r"|잘못(?:된| \w+[진된한])|부적절한)"
    r" ?(?:것|설명|보기|문장|진술)",
    re.I,
)
ODD_ONE = re.compile(
    r"\b(?:NOT|EXCEPT|LEAST)\b"
    r"|(?i:\bwhich\b.{0,80}(?:\b(?:not|cannot|incorrect|false|wrong|least|except)|n't)\b)"
    r"|(?:않은|않는|아닌|없는|먼|어색한) ?(?:것|설명|보기|문장|표현|진술)"
)
NEGATION = re.compile(
    r"\b(?:not|false|incorrect|wrong|least)\b|n't|않|아[닌닙]|아니다|없는|틀린|잘못|먼 ", re.I
)
ENDING = re.compile(r"(?<=\w{3})(?:ed|es|s|ing)$")
POLITE = re.compile("(?<=.)습니다$")
WORD = re.compile(r"\w+")
SMALL_WORD = re.compile(
    r"i|it|he|she|they|there|that|and|the|an?|is|are|was|were|has|have|our|of"
    r"|in|by|s|author|person|result|저는|바로|총|모두"
    r"|(?:사람|인물|것|곳)[은는]|입니다|있습니다|아닌|아닙니다|아니다"
)
ASKING_WORD = re.compile(
    r"wh\w+|how|many|much|do|does|did|these|following|다음|중|몇|(?:누구|무엇"
    r"|어디|언제|얼마|며칠)\w*"
)
SUPERLATIVE = re.compile(r"\w{3,}est|most|first|가장|제일|최초\w*|처음\w*")
VERB_OR_DATE = re.compile(r"written|\w+(?:니다|[어아]요|[었았했웠]다)|\d{4}|년에?")
PAST = re.compile(r"\b(?:was|were|did|who|\w+ed)\b|던 |[였었았했]")


@dataclass(frozen=True)
class Stem:
    """The sentence of the question that does the asking."""

    text: str
    # It asks for the false option, so "(2) is wrong" chooses (2).
    wants_false: bool
    # It asks for an exception of any kind, so "(2) is correct" may rule (2) out.
    negative: bool

    @property
    def allows_past(self) -> bool:
        return PAST.search(self.text) is not None

    def is_restated_by(self, text: str) -> bool:
        """Whether the text adds no word of its own, whatever the endings."""
        return all(_root(word) in self.text for word in _content_words(text))

    def is_asked_in(self, text: str) -> bool:
        """Whether the text is in the question's own words, and keeps its "not" or its lack."""
        keeps_sense = bool(NEGATION.search(text)) == self.negative
        return keeps_sense and bool(_content_words(text)) and self.is_restated_by(text)

    def is_covered_by(self, text: str) -> bool:
        """Whether the text has half of the question's words, and any superlative among them."""
        missing = [word for word in self._asked if _root(word) not in text.casefold()]
        return len(missing) * 2 <= len(self._asked) and not any(map(SUPERLATIVE.fullmatch, missing))

    @property
    def _asked(self) -> list[str]:
        return [word for word in _content_words(self.text) if not ASKING_WORD.fullmatch(word)]

    def share_in(self, clause: str) -> float:
        """How much of the question the clause has. Nothing, if either has a superlative."""
        words = _content_words(clause)
        asked = set(self._asked)
        shared = {word for word in asked if _root(word) in clause.casefold()}
        if any(map(SUPERLATIVE.fullmatch, (*words, *asked))):
            return 0
        return len(shared) / len(asked) if len(shared) >= 2 else 0

    def is_answered_in(self, clause: str) -> bool:
        """Whether the clause is about what was asked.

        It may leave some words out, and add another verb or a date. Any other new word may change
        the subject, as in "the capital of Victoria".
        """
        words = _content_words(clause)
        added = [word for word in words if _root(word) not in self.text]
        if not words or len(added) * 2 > len(words):
            return False
        asked = self._asked
        missing = [word for word in asked if _root(word) not in clause.casefold()]
        keeps_point = len(missing) * 4 <= len(asked) * 3 and not any(
            map(SUPERLATIVE.fullmatch, missing)
        )
        return keeps_point and all(VERB_OR_DATE.fullmatch(word) for word in added)


def _content_words(text: str) -> list[str]:
    return [word for word in WORD.findall(text.casefold()) if not SMALL_WORD.fullmatch(word)]


def _root(word: str) -> str:
    return ENDING.sub("", word) if word.isascii() else POLITE.sub("", word)[:2]


def find_stem(question: str) -> Stem:
    sentences = SENTENCE_BREAK.split(QUOTED.sub("", question))
    asking = [sentence for sentence in sentences if ASKS.search(sentence)] or sentences[-1:]
    text = " ".join(asking)
    # As in "One of these is false. Which?"
    is_bare = len(asking[-1].split()) <= BARE_WORDS
    wants_false = FALSE_ONE.search(" ".join(sentences[-2:]) if is_bare else asking[-1]) is not None
    negative = wants_false or ODD_ONE.search(text) is not None
    words = " ".join([asking[-1], *QUOTED_WORD.findall(question)])
    return Stem(words.casefold(), wants_false, negative)
