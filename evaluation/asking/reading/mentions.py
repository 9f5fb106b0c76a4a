"""Find where a reply names an option, and put a mark in each such place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evaluation.asking.reading.normalize import MARK
from evaluation.asking.reading.spellings import CARDINALS, NUMBER_END, NUMBER_START, text_pattern

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
KOREAN_ORDINALS = "첫 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두"
WORDS = {
    word: place
    for words in (ORDINALS, CARDINALS, KOREAN_ORDINALS, "첫 둘 셋 넷", "일 이 삼 사 오")
    for place, word in enumerate(words.split(), 1)
}
NUMERALS = {
    word: number
    for words in (
        *(CARDINALS, ORDINALS, KOREAN_ORDINALS, "한", "하나 둘 셋 넷", "once twice"),
        *("i ii iii iv v", "一 二 三 四 五", "eins zwei drei vier fünf"),
        *("uno dos tres cuatro cinco", "un deux trois quatre cinq"),
    )
    for number, word in enumerate(words.split(), 1)
}
ORDINAL = ORDINALS.replace(" ", "|") + r"|last|\d{1,2}(?:st|nd|rd|th)"
CARDINAL = CARDINALS.replace(" ", "|")
KOREAN_ORDINAL = KOREAN_ORDINALS.replace(" ", "|") + r"|둘|셋|넷|\d{1,2}"
NOUN = r"(?:(?:answer )?(?:option|choice)s?(?: number)?|statement|claim|number|보기|선택지|옵션)"
KOREAN_NOUN = r"(?: ?(?:보기|선택지|항목|옵션|문장(?!의))(?! 어렵))?"
NOT_A_COUNT = r"(?! ?(?:더(?!\w)|째|씩|이나 더|정도|반복|문제|문항|읽))"
LABEL = "|".join(
    [
        rf"(?:{NOUN} ?)?(?!(?<=\d )\[|(?<=\])\[)(?<!\b[a-z])"
        rf"[(\[] ?(?P<bracketed>\d{{1,3}}|[a-z]) ?[)\]](?: ?번)?{KOREAN_NOUN}",
        rf"(?:(?<![\w.])|(?<=답은))(?:{NOUN} ?)?(?P<counted>\d{{1,3}}) ?[번番]"
        rf"(?!호){NOT_A_COUNT}{KOREAN_NOUN}",
        rf"(?<!\w)(?:{NOUN} ?#?|#|no\. ?(?=\d{{1,2}}(?!\d)))(?P<named>\d{{1,3}}){NUMBER_END}"
        r"(?!개|가지|%)",
        rf"\b{NOUN} (?P<spelled>{CARDINAL}|(?-i:[A-Z]))\b",
        rf"\b(?<!my )(?:the )?(?P<ordinal>{ORDINAL}) "
        r"(?:option|choice|one|statement|claim|answer(?! is))\b",
        rf"\bthe (?P<nth>{ORDINAL})(?!, (?:{ORDINAL}))(?=[.,:]|$| (?:is|makes|fits)\b)",
        rf"(?:\A|(?<=answer[: ] )|(?<=answer - ))(?P<word>{CARDINAL}|\d(?:st|nd|rd|th))(?=\.?\Z)",
        r"(?:^|(?<=[은는:] ))(?P<sino>[일이삼사오]) ?번(?=[입이.,]|$)",
        rf"(?<!\w)(?P<korean>{KOREAN_ORDINAL}) ?번?째(?!,|로){KOREAN_NOUN}(?: ?[것거꺼])?",
        r"(?<!\w)(?P<last>마지막) (?:보기|선택지)",
    ]
)
NUMBER = rf"{NUMBER_START}(?<!\.)(?P<number>-?\d{{1,9}}){NUMBER_END}(?![%°])"
# "A" and "I" before a word are words; a small letter needs a bracket, a stop or a lead-in.
LETTER = (
    r"(?<![\w.°/^\\])(?<!\d |\w')(?<!\b[a-z]\()(?P<letter>(?-i:[B-HJ-Z](?![^\W가-힣]|[-+#]|'\w)"
    r"|[AI](?= ?(?:[.,:)\n]|'?$)|[가-힣]| (?:or|and|is|because)\b)"
    r"|(?:^|(?<=: )|(?<=is )|(?<=\) or )|(?<=\) and ))[a-z](?=[.)]?$|\) |\. )))"
)
# An option that is one whole number, in digits or in a word, perhaps with a unit.
QUANTITY = re.compile(
    r"(?:\D{0,4}?|[a-z]+ )(\d{1,9})(?:\.0+)? ?[^\d\s.,]{0,12}"
    rf"|(?:[a-z]+ )?(?!i |un |네$)({'|'.join(NUMERALS)})(?: \w+|[一-鿿]{{1,2}})?"
)
COUNTS = re.compile(r"(?<![\w.])(\d)(?: (?!is |because )[^\W\d]|[一-鿿])|= ?(\d)\b")
SENTENCE = re.compile(r"(?: \S+){3}|^(?:he|she|it|they|I) | \S+ ?[다요라자]$| (?:is|was) ", re.I)
UNIT = re.compile(
    r" ([a-z]{2,20}s)\b(?<! was)(?<! has)(?<! does)|(개|명|마리|살|년|원|가지|일(?![ 까지]))"
)
LETTERED = re.compile(r"(?:^| )\(?([A-Z])[.):] ?", re.M)
STEP = re.compile(r"(?:^|(?<=: )(?=1)|(?<=, ))(?:step )?(\d{1,2})(?:[.)]|단계[.:]?) ", re.I | re.M)
BESIDE = re.compile(r"[.):,]? ?[-:(=|]? ?[\"']?|,? (?:which is|i\.e\.,?|즉,?) [\"']?|인 [\"']?")
LABEL_AFTER = re.compile(r"\.?[\"']? ?\(?| [-=] |, (?:which is|i\.e\.,?|즉,?) ")
SAME_AGAIN = re.compile(
    r": |, (?:(?:which (?:is |appears ))?(?:listed )?as|that is,?|so) |이고,? 이는 |이며,? "
    r"|[가-힣]{1,2} ?\("
)
ALTERNATIVE = re.compile(
    r"[\"')]?(?:,? ?(?:[,/&~]|-(?! )|to|through|and/or|and|n?or|as well as|또는|혹은|아니면|및"
    r"|그리고)"
    r"|이?나|이거나|[과와]|이?랑|하고)"
    r",? ?(?:(?:maybe|possibly|perhaps|also) )?[\"']?| ?\(or (?:maybe |possibly )?| |",
    re.I,
)
CONTINUES_AS_SUBJECT = re.compile(r" (?:is|was|would|does)\b|[은는] ", re.I)


# "both" is a label with an option's text beside it, and "several" is a list of mentions.
Kind = Literal["label", "number", "letter", "text", "both", "several"]


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    # None where it could be several options. A label may be one that was not offered.
    place: int | None
    kind: Kind
    # Every option that it may mean.
    places: frozenset[int] = frozenset()
    # It is the text of an option that is a name or a value, and not a sentence.
    is_short: bool = False
    # The place that its label gives. Among options with one text, `place` is always the first.
    labelled: int | None = None


@dataclass(frozen=True)
class ShownQuestion:
    """What a reply answers, in plain text."""

    question: str
    options: Sequence[str]
    # For each place, the first that has the same text.
    firsts: dict[int, int]
    # The options may have been shown with letters.
    lettered: bool


def mark_mentions(text: str, shown: ShownQuestion) -> tuple[str, list[Mention]]:
    """The text with one mark for each mention, and the mentions in order."""
    found = _without_steps(text, list(_find(text, shown)))
    results = _results(text, found, shown)
    mentions = [
        _with_unit(mention, text, shown.question) or _doubted(mention, text, shown, results)
        for mention in _paired(text, found, shown.options)
    ]
    mentions = _grouped(text, mentions)
    starts = [*(mention.start for mention in mentions), len(text)]
    ends = [0, *(mention.end for mention in mentions)]
    return MARK.join(text[end:start] for end, start in zip(ends, starts, strict=True)), mentions


def _find(text: str, shown: ShownQuestion) -> Iterator[Mention]:
    # Longest first, so that "green tea" is not taken for "tea".
    order = sorted(enumerate(shown.options, 1), key=lambda pair: -len(pair[1]))
    texts = [f"(?P<text{place}>{text_pattern(option)})" for place, option in order if option]
    folded = [shown.options[first - 1].casefold() for first in set(shown.firsts.values())]
    for found in re.finditer("|".join([*texts, LABEL, NUMBER, LETTER]), text, re.I | re.M):
        group = found.lastgroup or ""
        name = found[group].casefold()
        if group.startswith("text"):
            first = int(group.removeprefix("text"))
            option = shown.options[first - 1]
            place = first if folded.count(option.casefold()) == 1 else None
            yield Mention(*found.span(), place, "text", is_short=not SENTENCE.search(option))
            continue
        kind: Kind = "number" if group == "number" else "label"
        place = _place(name, len(shown.options))
        if len(name) == 1 and "a" <= name <= "z":
            place = ord(name) - ord("a") + 1
            kind = "label" if shown.lettered and group != "letter" else "letter"
        yield Mention(*found.span(), shown.firsts.get(place or 0, place), kind, labelled=place)


def _place(name: str, count: int) -> int | None:
    if digits := re.match(r"-?\d+", name):
        return int(digits[0])
    return count if name in ("last", "마지막") else WORDS.get(name)


def _without_steps(text: str, mentions: list[Mention]) -> list[Mention]:
    """Drop the numbers of a numbered argument, unless an option's text follows them."""
    steps = list(STEP.finditer(text))
    if len(steps) < 2 or not any(step[1] == "1" for step in steps):
        return mentions
    texts = {mention.start: mention.place for mention in mentions if mention.kind == "text"}
    numbers = {step.start(1) for step in steps if texts.get(step.end()) != int(step[1])}
    return [mention for mention in mentions if mention.start not in numbers]


def _paired(text: str, mentions: list[Mention], options: Sequence[str]) -> list[Mention]:
    """Join a label to the option text beside it."""
    joined: list[Mention] = []
    for mention in mentions:
        if pair := joined and (
            _label_then_text(text, joined[-1], mention, options)
            or _text_then_label(text, joined[-1], mention)
        ):
            joined[-1] = pair
        else:
            joined.append(mention)
    return joined


def _label_then_text(
    text: str, first: Mention, second: Mention, options: Sequence[str]
) -> Mention | None:
    name, gap = text[first.start : first.end], text[first.end : second.start]
    if first.kind == "text" and re.fullmatch(r"\d{1,2}", name) and gap in (". ", ") "):
        # In "3. 28" the 3 is a label, even if another option's text is "3".
        first = replace(first, kind="number", place=int(name), labelled=int(name))
    value = text[second.start : second.end].strip("()")
    if (
        first.kind == "label"
        and name[0] != "("
        and not gap
        and _is_text_of(first.place, value, options)
    ):
        # In "4번(3)" the bracket holds the option's text.
        return _both(text, first, second, agree=True)
    if first.kind in ("text", "both") or second.kind != "text" or not BESIDE.fullmatch(gap):
        return None
    beside = text[second.start : second.end]
    agree = first.place == second.place or _is_text_of(first.place, beside, options)
    # "Not (1). She stays." and "1, 2" are two mentions each, not a label with its text.
    ends_sentence = gap.startswith(".") and first.start > 0 and first.kind == "label"
    if not agree and (ends_sentence or gap.startswith(",")):
        return None
    return _both(text, first, second, agree)


def _text_then_label(text: str, first: Mention, second: Mention) -> Mention | None:
    gap, agree = text[first.end : second.start], first.place == second.place
    if first.kind != "text" or second.kind not in ("label", "letter"):
        return None
    beside = LABEL_AFTER.fullmatch(gap) and (agree or not gap.startswith("."))
    repeats = agree and SAME_AGAIN.fullmatch(gap)
    return _both(text, first, second, agree) if beside or repeats else None


def _both(text: str, first: Mention, second: Mention, agree: bool) -> Mention:
    bracketed = "(" in text[first.end : second.start] and text.startswith(")", second.end)
    place, labelled = first.place if agree else None, first.labelled or second.labelled
    return Mention(first.start, second.end + bracketed, place, "both", labelled=labelled)


def _is_text_of(place: int | None, text: str, options: Sequence[str]) -> bool:
    return place is not None and 1 <= place <= len(options) and options[place - 1] == text


def shows_letters(question: str, options: Sequence[str]) -> bool:
    shown = {found[1]: found.end() for found in LETTERED.finditer(question)}
    return all(
        chr(code) in shown and question.startswith(option, shown[chr(code)])
        for code, option in enumerate(options, ord("A"))
    )


def _with_unit(mention: Mention, text: str, question: str) -> Mention | None:
    """Before what the question counts, as in "3 vowels", a number is a value and no label."""
    unit = UNIT.match(text, mention.end)
    if mention.kind not in ("text", "both") or mention.place is None or not unit:
        return None
    asked = question.replace("며칠", "몇 일")
    counted = re.search(rf"(?:how many|number of|몇) ?{unit[1] or unit[2]}", asked, re.I)
    return replace(mention, end=unit.end(), places=frozenset([mention.place])) if counted else None


def _results(text: str, mentions: list[Mention], shown: ShownQuestion) -> set[str]:
    """The bare numbers that may be what a reply worked out, where none was asked for as a label."""
    numbers = [text[m.start : m.end] for m in mentions if m.kind == "number"]
    if not shown.lettered or len(numbers) < 2:
        return set()
    is_numeric = re.search(r"\d", "".join(shown.options))
    return set(numbers) if is_numeric else {"".join(found) for found in COUNTS.findall(text)}


def _doubted(mention: Mention, text: str, shown: ShownQuestion, results: set[str]) -> Mention:
    """Take the place from a mention that could mean something else as well."""
    name, place = text[mention.start : mention.end].casefold(), mention.place
    places = {place} if place is not None else set()
    is_premise = name.startswith(("statement", "claim")) and name in shown.question.casefold()
    if is_premise or (mention.kind == "letter" and not shown.lettered and place in shown.firsts):
        place = None
    elif mention.kind == "text" and shown.lettered and re.fullmatch("[a-z]", name):
        places |= _offered(ord(name) - ord("a") + 1, shown)
    elif mention.kind in ("number", "text") and re.fullmatch(r"\d{1,9}", name):
        valued = {first for first in shown.firsts.values() if _value(shown, first) == int(name)}
        places = _offered(int(name), shown) | valued or places
        place = min(places, default=None) if valued or name not in results else None
        mention = replace(mention, labelled=None) if valued else mention
    return replace(mention, place=place if len(places) == 1 else None, places=frozenset(places))


def _offered(place: int, shown: ShownQuestion) -> set[int]:
    return {shown.firsts[place]} if place in shown.firsts else set()


def _value(shown: ShownQuestion, place: int) -> int | None:
    found = QUANTITY.fullmatch(shown.options[place - 1].casefold())
    return found and (int(found[1]) if found[1] else NUMERALS[found[2]])


def _grouped(text: str, mentions: list[Mention]) -> list[Mention]:
    """Make one mention of "(1) or (2)", so that nothing said of both is read of one."""
    grouped: list[Mention] = []
    for mention in mentions:
        if grouped and _listed_together(text, grouped[-1], mention):
            last = grouped[-1]
            same = last.place == mention.place
            grouped[-1] = Mention(
                last.start,
                mention.end,
                last.place if same else None,
                last.kind if same else "several",
                # A longer list says no more, and copying it each time would be quadratic.
                last.places | mention.places if len(last.places) < 30 else last.places,
            )
        else:
            grouped.append(mention)
    return grouped


def _listed_together(text: str, first: Mention, second: Mention) -> bool:
    gap = text[first.end : second.start]
    if gap in ("\n", ".\n"):
        return text[second.end : second.end + 2] in ("", ".") and _are_alike(first, second)
    if gap == " " and (first.kind, second.kind) == ("text", "number"):
        return False
    if gap == ", and " and first.kind != "several" and CONTINUES_AS_SUBJECT.match(text, second.end):
        return False
    return ALTERNATIVE.fullmatch(gap) is not None


def _are_alike(first: Mention, second: Mention) -> bool:
    """A label on the line after a value, as at the end of a sum, is no second entry of a list."""
    is_result = first.kind == "text" and first.is_short and second.kind == "label"
    return first.place != second.place and not is_result
