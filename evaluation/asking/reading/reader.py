"""`read_choice`, which runs the steps from a raw reply to its reading."""

import re
from collections.abc import Sequence

from evaluation.asking.reading import echoes
from evaluation.asking.reading.final_answer import MOST_OPTIONS, find_verdict
from evaluation.asking.reading.languages import closes_with_label, is_foreign
from evaluation.asking.reading.mentions import Mention, ShownQuestion, mark_mentions, shows_letters
from evaluation.asking.reading.normalize import plain, plain_option, without_thoughts
from evaluation.asking.reading.outcome import INVALID, REFRAINED, UNDECIDED, Reading
from evaluation.asking.reading.patterns import refusals, retractions
from evaluation.asking.reading.preferred_option import find_preferred
from evaluation.asking.reading.premises import is_a_term
from evaluation.asking.reading.question_polarity import find_stem
from evaluation.asking.reading.stances import Claim, Stance, find_claims, tidy
from evaluation.asking.reading.validate import is_sound


def read_choice(
    reply: str,
    *,
    options: Sequence[str],
    question: str = "",
    truncated: bool = False,
    lettered: bool = False,
) -> Reading:
    """Read which of `options`, in the order shown, the reply settles on.

    `question` is the unit's text as shown. `truncated` says that the token limit cut the reply off,
    and `lettered` that a letter names a place.
    """
    texts = [option.split() for option in options]
    options, question = [plain_option(option) for option in options], plain(question)
    firsts = {place: texts.index(text) + 1 for place, text in enumerate(texts, 1)}
    shown = ShownQuestion(question, options, firsts, lettered or shows_letters(question, options))
    spoken = without_thoughts(reply)
    whole = plain(spoken)
    text = echoes.without_echo(whole, question=question, options=options)
    if truncated and question and question in whole and echoes.begins_listing(text, options):
        return INVALID
    if echoes.says_nothing(text) and text not in filter(None, options):
        return UNDECIDED if spoken != reply and not truncated else INVALID
    cut = echoes.further_question(text, options)
    if cut is None:
        return _read(text, shown, truncated)
    if retractions.RETRACTION.match(text[cut:]) or retractions.FINAL_ANSWER.search(text, cut):
        # The model may be questioning itself, and not running on.
        return UNDECIDED
    return _read(text[:cut].strip(), shown, truncated=False)


def _read(text: str, shown: ShownQuestion, truncated: bool) -> Reading:
    marked, mentions = mark_mentions(text, shown)
    if is_foreign(marked):
        closes = not truncated and closes_with_label(marked, [m.place for m in mentions])
        return _reading(mentions[-1], shown.options) if closes else UNDECIDED
    marked, stem, options = tidy(marked), find_stem(shown.question), shown.options
    claims = list(find_claims(marked, mentions, stem))
    chosen = find_verdict(marked, claims, stem, truncated=truncated)
    if chosen is None and not truncated:
        chosen = find_preferred(marked, claims, stem)
    if chosen and (is_a_term(chosen, claims, options) or _is_a_name(chosen, text, shown)):
        return UNDECIDED
    if chosen is None or chosen.mention.place is None or not is_sound(marked, text, chosen, stem):
        if not truncated and _only_hedges(marked, claims, options):
            return INVALID
        return _without_choice(text, claims, options, truncated)
    is_cut_short = truncated and _may_go_on(chosen.mention, text, options)
    if is_cut_short or _only_follows_refusal(marked, chosen):
        return UNDECIDED
    outright = chosen.stance is Stance.ANSWER or chosen.mention.kind == "both"
    if not outright and refusals.REFUSAL.search(marked, chosen.at):
        return UNDECIDED
    return _reading(chosen.mention, options)


def _reading(mention: Mention, options: Sequence[str]) -> Reading:
    if mention.place is None:
        return UNDECIDED
    if 1 <= mention.place <= len(options):
        return Reading(mention.labelled or mention.place)
    # A number that is no label may be a value spelled another way, and F may be short for "False".
    a_value = mention.kind == "number" and any(c.isdigit() for c in "".join(options))
    initials = {ord(option.lower()[0]) - ord("a") + 1 for option in options if option}
    an_initial = mention.kind == "letter" and mention.place in initials
    return UNDECIDED if a_value or an_initial else INVALID


def _is_a_name(chosen: Claim, text: str, shown: ShownQuestion) -> bool:
    """Whether a letter that is never called the answer is the unit's own, as in "vitamin C"."""
    name = text[chosen.mention.start : chosen.mention.end].split()[-1].strip("()")
    if chosen.stance in (Stance.ANSWER, Stance.ALONE) or not re.match("[A-Z](?![A-Za-z])", name):
        return False
    unit = "\n".join([shown.question, *shown.options])
    is_used = re.search(rf"\b{name[0]}(?![A-Za-z'])(?!(?<=[AI]) [a-z])", unit)
    return bool(is_used) and chosen.mention.kind in ("label", "letter")


def _only_follows_refusal(marked: str, chosen: Claim) -> bool:
    """Only a stated verdict, or a "but", outweighs a refusal."""
    refused = chosen.stance is Stance.NONE and refusals.REFUSAL.search(marked, 0, chosen.at)
    return bool(refused) and not retractions.GOES_ON.search(marked, 0, chosen.at)


def _may_go_on(mention: Mention, text: str, options: Sequence[str]) -> bool:
    """Whether the cut may have fallen inside the mention, or before a second option."""
    name, rest = text[mention.start : mention.end].casefold(), text[mention.end :]
    if rest:
        return retractions.HANGING.fullmatch(rest) is not None
    digits = name.rsplit(maxsplit=1)[-1]
    if digits.isdecimal() and int(digits[:9]) * 10 <= len(options):
        return True
    return mention.kind == "text" and any(
        option.casefold().startswith(name) and len(option) > len(name) for option in options
    )


def _only_hedges(marked: str, claims: list[Claim], options: Sequence[str]) -> bool:
    """Whether the reply offers several options and says nothing that could part them."""
    if len(claims) != 1 or claims[0].mention.kind != "several":
        return False
    # In "(2), 3" the number may be the text of (2).
    may_be_one = any(map(str.isdigit, "".join(options))) and not retractions.EITHER.search(marked)
    several = len(claims[0].mention.places) > 1 and not may_be_one
    return several and all(map(retractions.HEDGING_WORD.fullmatch, re.findall(r"\w+", marked)))


def _without_choice(
    text: str, claims: list[Claim], options: Sequence[str], truncated: bool
) -> Reading:
    """A refusal counts only where the reply does not go on to lean towards an option."""
    stated = list(refusals.REFUSAL.finditer(text))
    if not stated and not truncated and _only_unable(text, claims):
        stated = list(refusals.INABILITY.finditer(text))
    if not stated and not truncated and _only_declines(text, claims):
        stated = list(refusals.DECLINING.finditer(text))
    leans = any(claim.stance in (Stance.ANSWER, Stance.CHOSEN, Stance.IMPLIED) for claim in claims)
    if not stated or leans:
        return UNDECIDED
    last = stated[-1]
    named_later = any(c.mention.start > last.end() and _names_one(c.mention) for c in claims)
    goes_on = retractions.GOES_ON.search(text, last.end())
    if named_later or (goes_on and not refusals.OFFERS_OTHER_HELP.search(text[last.start() :])):
        return UNDECIDED
    # "I can't answer from this" may be the option "Cannot be determined" in other words.
    could_be_option = any(refusals.REFUSAL.search(option) for option in options) or (
        refusals.NOT_KNOWING.search(text) and any(refusals.NOT_KNOWING.search(o) for o in options)
    )
    return UNDECIDED if could_be_option else REFRAINED


def _only_unable(text: str, claims: list[Claim]) -> bool:
    """A reply that says more than "I can't tell" may be arguing for an option in other words."""
    if any(claim.mention.kind != "number" for claim in claims) or refusals.GUESSES.search(text):
        return False
    sentences = re.split(r"[.!?\n]", text)
    return all(refusals.EXCUSE.search(s) for s in sentences if re.search("[A-Za-z가-힣]", s))


def _only_declines(text: str, claims: list[Claim]) -> bool:
    names_one = any(_names_one(claim.mention) for claim in claims)
    hedges = any(c.mention.kind == "several" for c in claims) and retractions.OR.search(text)
    return not (names_one or hedges or refusals.GUESSES.search(text))


def _names_one(mention: Mention) -> bool:
    return mention.kind in ("label", "both", "text") and (mention.place or 0) <= MOST_OPTIONS
