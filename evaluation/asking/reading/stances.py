"""What a reply says of each option that it mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from evaluation.asking.reading.mentions import Kind, Mention
from evaluation.asking.reading.normalize import MARK
from evaluation.asking.reading.patterns import phrases, retractions
from evaluation.asking.reading.question_polarity import Stem

# How far the rules look to each side of a mention, which keeps reading linear.
REACH = 140

SENTENCE_END = re.compile(r"(?<!e\.g)[.!](?=\s|$)|\n|(?<=\?) |; ")
QUOTES = re.compile(
    rf"[\"\[{{]|(?<!\w)'|'(?![a-z])|[\]}}]|(?<={MARK})\.(?=[\"'][가-힣 ]| [-(→✓✔✅✗✘❌]|:)"
)
GLOSS = re.compile(r"(?<=§)(?:\([\d一-鿿][^()§\n]{1,20}\)(?=[가-힣])| ?\([A-Z]{1,3}\d\w{0,3}\))")
OPEN_LINE = re.compile(
    r"(:|\bis|^(?:final )?answer|^(?:최종 )?정답|^결론|^답|답은)\n+(?=§)", re.I | re.M
)
ONLY_PUNCTUATION = re.compile(r"[^\w?§✗✘❌]*")
# Kinds of mention that may be only a part of a phrase, as in "step 2" or "vitamin C".
BARE = ("number", "letter", "text")
ALSO_TRUE = re.compile(r"\b(?:correct|right)\b(?! answer)|맞|옳")
EMPHASIS = re.compile(
    r",? (?:by far|of course|for sure|obviously|definitely|probably|I (?:think"
    r"|believe|guess)|not §)",
    re.I,
)
CLAUSE_START = re.compile(
    r"\b(?:but|however|so|therefore)\b|하지만|그러나|따라서|지만|으나|는데,"
    r"|(?<=이고),? |(?<=므로),? |아니라|\b(?:beyond|rather than|not) (?:the |a )?literal\w*",
    re.I,
)


class Stance(Enum):
    ANSWER = auto()  # "The answer is (2)."
    CHOSEN = auto()  # "(2) fits best."
    IMPLIED = auto()  # "She means that <text>."
    ALONE = auto()  # "(2)" as a sentence.
    HEADS = auto()  # "(2)", then words that are not about it.
    RIVAL = auto()  # "(2) is possible too."
    DENIED = auto()
    NONE = auto()


@dataclass(frozen=True)
class Claim:
    mention: Mention
    stance: Stance
    # Where its mark is, and the words on each side within the sentence.
    at: int
    before: str
    after: str


def tidy(marked: str) -> str:
    """Drop quotation marks and glosses, and join "Answer:" to a mention on the next line."""
    marked = GLOSS.sub("", QUOTES.sub("", marked))
    return OPEN_LINE.sub(lambda found: _joined(found, marked), marked)


def _joined(found: re.Match[str], marked: str) -> str:
    line_end = marked.find("\n", found.end(), found.end() + REACH)
    starts_list = line_end >= 0 and marked.startswith(MARK, line_end + 1)
    if starts_list and phrases.SUBJECT_AFTER.match(marked, line_end + 2):
        starts_list = False
    return found[0] if starts_list else f"{found[1]} "


def find_claims(marked: str, mentions: list[Mention], stem: Stem) -> Iterator[Claim]:
    heading = retractions.OTHERS_HEADING.search(marked)
    for mention, mark in zip(mentions, re.finditer(MARK, marked), strict=True):
        at = mark.start()
        before = SENTENCE_END.split(marked[max(0, at - REACH) : at] + MARK)[-1][:-1].lstrip()
        after = SENTENCE_END.split(marked[at + 1 : at + 1 + REACH], maxsplit=1)[0].rstrip()
        stance = _stance(mention.kind, before, after, stem)
        if heading and at > heading.end() and not before and stance is not Stance.ANSWER:
            stance = Stance.DENIED
        yield Claim(mention, stance, at, before, after)


# A model stuck in a loop repeats one sentence thousands of times.
@lru_cache(maxsize=256)
def _stance(kind: Kind, before: str, after: str, stem: Stem) -> Stance:
    faulted = stem.wants_false and _faulted(kind, before, after)
    if not faulted and (phrases.DENIED_BEFORE.search(before) or phrases.DENIED_AFTER.match(after)):
        return Stance.DENIED
    # Where the false option is asked for, "(2) is correct too" rules it out.
    rivals = phrases.RIVAL_AFTER.match(after) and not (stem.negative and ALSO_TRUE.search(after))
    if rivals or phrases.RIVAL_BEFORE.search(before):
        return Stance.RIVAL
    clause = CLAUSE_START.split(before)[-1]
    if phrases.UNMEANT_BEFORE.search(clause) or phrases.UNMEANT_AFTER.match(after):
        return Stance.NONE
    closes = _closes(kind, after)
    if (closes and phrases.ANSWER_BEFORE.search(before)) or phrases.ANSWER_AFTER.match(after):
        return Stance.ANSWER
    if faulted:
        return Stance.CHOSEN
    if (closes and phrases.PRAISE_BEFORE.search(before)) or _praised(kind, before, after):
        return Stance.NONE if stem.negative and "답" not in before else Stance.CHOSEN
    return _unframed(kind, before, after)


def _faulted(kind: Kind, before: str, after: str) -> bool:
    named = phrases.FAULT_BEFORE.search(before) and _closes(kind, after)
    return bool(named or phrases.FAULT_AFTER.match(after))


def _praised(kind: Kind, before: str, after: str) -> bool:
    # In "step 2 is right" or "black tea is best", the mention is only the end of the subject.
    exposed = kind in BARE and not phrases.SUBJECT_START.search(before)
    return not exposed and phrases.PRAISE_AFTER.match(after) is not None


def _closes(kind: Kind, after: str) -> bool:
    if kind in ("number", "text") and phrases.ARITHMETIC.match(after):
        return False
    if phrases.CLOSES.match(after):
        # "tea with lemon" is not the option "tea".
        return kind != "text" or not phrases.EXTENDS.match(after)
    is_label = kind in ("label", "both")
    return is_label and after.startswith(" ") and not phrases.SUBJECT_AFTER.match(after)


def _unframed(kind: Kind, before: str, after: str) -> Stance:
    opens = ONLY_PUNCTUATION.fullmatch(before) is not None
    ends = ONLY_PUNCTUATION.fullmatch(after) or EMPHASIS.fullmatch(after)
    if opens and (ends or phrases.KO_CONCLUSION_AFTER.match(after)):
        return Stance.ALONE
    if phrases.CLOSES.match(after):
        korean = phrases.KO_CONCLUSION_AFTER.match(after) or not after
        if phrases.CONCLUSION_BEFORE.search(before) or (
            korean and phrases.KO_CONCLUSION_BEFORE.search(before)
        ):
            return Stance.IMPLIED if kind == "text" else Stance.CHOSEN
        if phrases.MEANING_BEFORE.search(before) and korean:
            return Stance.IMPLIED
    if kind in ("label", "both") and phrases.CONVEYS_AFTER.match(after):
        return Stance.IMPLIED
    heads = opens and _closes(kind, after) and not phrases.PREDICATE_AFTER.match(after)
    return Stance.HEADS if heads else Stance.NONE
