"""Whether letters that spell someone's name stand for that person, or are an ordinary word."""

import re

from evaluation.reports.publishing.ordinary_words import WORDS

LATIN = "A-Za-zÀ-ɏ"
#: How far to read on each side.
_REACH = 60
#: A name of this length is still one with an ending, as in Kowalskiego.
_DISTINCTIVE = 6

_LETTER = re.compile(f"[{LATIN}]")
_SENTENCE_START = re.compile(r"(^|[\n.!?:;|])[\W\d_]*$|[\"“‘'(*_`]$")
_PERSON_BEFORE = re.compile(
    r"(@|\b(ask|asked|cc|tell|told|thanks,?|dr\.?|mrs?\.?|ms\.?|prof\.?|according to|"
    r"((dis)?agreed?|checked|discussed|spoke|talked) (to|with)) )$",
    re.IGNORECASE,
)
_PERSON_AFTER = re.compile(
    r"['’]s\b| (and I|agreed|agrees|asked|disagreed|disagrees|said|says|thinks|told|wrote)\b"
)
_SUBJECT = re.compile(r" (and [A-Z]|or [A-Z]|(is|was|has|had|will|can|would|leads)\b)| ?\(\S+@")
_DETERMINER = re.compile(r"\b(a|an|the|this|that|each|every|my|your|its|their) $", re.IGNORECASE)
_OBJECT = re.compile(
    r" (a|all|an|any|be|each|every|it|my|not|that|the|them|these|they|this|those|we|you|your)\b"
)
_MONTHS = ("april", "august", "june", "march", "may")
_DATE = re.compile(
    r"(\b(during|early|in|last|late|mid|next|of|since|until)|\d(st|nd|rd|th)?)[ -]$", re.IGNORECASE
)

_KOREAN_PERSON = re.compile(
    r" ?(씨|님|쌤|선생|교수|박사|연구원|조교)|에게|한테|께|이(가|는|랑|도|한테|에게)"
    r"|[이가은는도]? (말했|말하길|그러는|그러던|그랬)|(와|과|랑|하고) (상의|논의|의논|얘기|같이)"
)
_KOREAN_PEOPLE = ("교수", "아이", "우리", "학생", "화자")
_KOREAN_AGENT = re.compile(r"([이가은는도의와과랑]|하고)(?![가-힣])|\W*$|\s*[,:)]")
_KOREAN_DERIVED = re.compile("하[기는다며면여였지세십]|[해했합할함되된됩될됨적]|한(?!테)")


def is_name(found: re.Match[str], *, as_invited: bool, in_wording: bool) -> bool:
    """Judge a match by its capitals and its neighbours.

    `as_invited` says that it is spelled just like someone's whole name or initials. Where it could
    be either, it is a word `in_wording`, and a name elsewhere.
    """
    word, text = found[0], found.string
    before = text[max(found.start() - _REACH, 0) : found.start()]
    after = text[found.end() : found.end() + _REACH]
    if re.fullmatch("[가-힣]+", word):
        return _is_korean_name(before, word, after, suspect=as_invited and not in_wording)
    if _is_inside_a_word(before[-1:], word, after[:1]):
        return False
    if not all(map(_is_ordinary, word.split())):
        return True
    if " " in word:
        return not (in_wording and word.islower())
    if _PERSON_BEFORE.search(before):
        return word[0].isupper() or not (in_wording or _OBJECT.match(after) or len(word) == 2)
    if not (before + after).strip():
        return not in_wording
    if _PERSON_AFTER.match(after) and not _DETERMINER.search(before):
        return word[0].isupper() or not (in_wording or len(word) == 2)
    if not (word.istitle() or (word.isupper() and as_invited)):
        return False
    if word.lower() in _MONTHS and (_DATE.search(before) or re.match(r" \d", after)):
        return False
    if _SENTENCE_START.search(before) or _is_heading(before, word, after):
        return bool(_SUBJECT.match(after)) or not (in_wording or _OBJECT.match(after))
    return True


def _is_ordinary(word: str) -> bool:
    return word.lower() in WORDS or bool(re.fullmatch(f"[{LATIN}]{{2}}", word))


def _is_inside_a_word(before: str, word: str, after: str) -> bool:
    if _joins(before, word[0]):
        return True
    may_be_inflected = (
        len(word) >= _DISTINCTIVE
        and word.isalpha()
        and word.istitle()
        and word.lower() not in WORDS
    )
    return _joins(word[-1], after) and (after.isdigit() or not may_be_inflected)


def _joins(left: str, right: str) -> bool:
    """A capital starts a new word, as in askKim. So does a Korean particle."""
    if _LETTER.match(left) and _LETTER.match(right):
        return not (left.islower() and right.isupper())
    return left.isdigit() and right.isdigit()


def _is_heading(before: str, word: str, after: str) -> bool:
    """Whether its line is in title case, where a capital tells nothing."""
    line = before.rpartition("\n")[2] + word + after.partition("\n")[0]
    words = re.findall(f"[{LATIN}]+", line)
    return sum(w.istitle() for w in words) > 2 and all(w[0].isupper() or len(w) < 4 for w in words)


def _is_korean_name(before: str, word: str, after: str, *, suspect: bool) -> bool:
    if _KOREAN_PERSON.match(after) and word not in _KOREAN_PEOPLE:
        return True
    stands_alone = not (re.match("[가-힣]", before[-1:]) or _KOREAN_DERIVED.match(after))
    if word in WORDS:
        return suspect and stands_alone and bool(_KOREAN_AGENT.match(after))
    return len(word) > 2 or stands_alone
