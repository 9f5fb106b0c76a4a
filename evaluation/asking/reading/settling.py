"""Which of a reply's claims, if any, it settles on."""

import re

from evaluation.asking.reading import phrases
from evaluation.asking.reading.stances import Claim, Stance

VERDICTS = (Stance.ANSWER, Stance.CHOSEN)
NAMED_BY_LABEL = ("label", "both", "several")
WORD = re.compile(r"\w")
GIVES_REASON = re.compile(r",? ?[-:(]? ?(?:because|since|as)\b", re.I)
TURNS_AWAY = re.compile(r"\b(?:but|however|literal\w*)\b|하지만|그러나|지만|표면|그대로", re.I)


def settle(marked: str, claims: list[Claim], *, truncated: bool, negative: bool) -> Claim | None:
    opening = _opening(marked, claims, truncated)
    verdicts = [claim for claim in claims if claim.stance in VERDICTS]
    if truncated:
        # Praise in unfinished reasoning is no verdict, though it can unsettle one.
        stated = any(claim.stance is Stance.ANSWER for claim in verdicts)
        if not stated and not opening:
            return None
    if opening and _is_an_answer(opening, claims, verdicts):
        verdicts.insert(0, opening)
    if closing := None if truncated else _closing(marked, claims):
        verdicts.append(closing)
    chosen = _last_word(marked, verdicts) if verdicts else _implied(claims, truncated)
    if chosen is None or _unsettled(marked, chosen, claims, negative):
        return None
    return chosen


def _opening(marked: str, claims: list[Claim], truncated: bool) -> Claim | None:
    """A mention that opens the reply as its answer, and not as the first of a walk through all."""
    if not claims or claims[0].stance not in (Stance.ALONE, Stance.HEADS):
        return None
    first, rest = claims[0], marked[claims[0].at + 1 :]
    if WORD.search(marked, 0, first.at):
        return None
    if not WORD.search(rest) and len(claims) == 1:
        return first
    could_be_a_walk = first.mention.place == 1 and not GIVES_REASON.match(rest)
    if could_be_a_walk and (truncated or (first.stance is Stance.HEADS and TURNS_AWAY.search(rest))):
        return None
    if first.mention.kind == "text" and first.stance is Stance.HEADS:
        return first if _is_yes_or_no(first) and not truncated else None
    return None if _has_fellows(first, claims) else first


def _is_yes_or_no(claim: Claim) -> bool:
    short = claim.mention.end - claim.mention.start <= len("yes")
    return (short and claim.after.startswith(",")) or GIVES_REASON.match(claim.after) is not None


def _has_fellows(claim: Claim, claims: list[Claim]) -> bool:
    """Whether other options are set out in the same way, so that this is one entry of a list."""
    others = [
        other
        for other in claims
        if other is not claim and not other.before and other.mention.kind != "text"
    ]
    if any(other.mention.place == claim.mention.place for other in others):
        # An answer, then a walk through every option, names the chosen one twice.
        return claim.stance is not Stance.ALONE
    listed = (Stance.ALONE,) if claim.mention.kind in ("label", "number") and claim.stance is Stance.ALONE else (Stance.ALONE, Stance.HEADS)
    if claim.stance is Stance.ALONE and claim.mention.place != 1:
        listed = (Stance.ALONE,)
    return any(
        other.stance in listed and not other.mention.places <= claim.mention.places
        for other in claims
    )


def _is_an_answer(opening: Claim, claims: list[Claim], verdicts: list[Claim]) -> bool:
    """An opening text may only restate the facts, so it yields to a stated verdict."""
    return not verdicts or (opening.mention.kind != "text" and opening.stance is Stance.ALONE)


def _closing(marked: str, claims: list[Claim]) -> Claim | None:
    """A label alone at the very end, after reasoning."""
    if not claims or claims[-1].stance is not Stance.ALONE:
        return None
    last = claims[-1]
    if WORD.search(marked, last.at + 1 + len(last.after)) or not WORD.search(marked, 0, last.at):
        return None
    rivals = [c for c in claims[:-1] if c.stance is Stance.ALONE and c.mention.place != last.mention.place]
    if rivals and not phrases.CORRECTION.search(marked, rivals[-1].at):
        return None
    on_own_line = marked[last.at - 1] == "\n"
    ends_a_list = len(claims) > 1 and last.mention.kind == "both" and claims[-2].mention.kind == "both" and claims[-2].mention.place == (last.mention.place or 0) - 1 and not claims[-2].before
    return last if not ends_a_list and (on_own_line or last.mention.kind != "text") else None


def _last_word(marked: str, verdicts: list[Claim]) -> Claim | None:
    """Verdicts must agree, unless the reply corrects itself or calls the later one final."""
    standing: list[Claim] = []
    for claim in verdicts:
        if standing and _overrules(marked[standing[-1].at : claim.at + 1 + len(claim.after)], claim):
            standing = []
        standing.append(claim)
    if standing[-1].stance is Stance.ANSWER:
        # Options are often praised in passing on the way to the answer.
        first = next(at for at, claim in enumerate(standing) if claim.stance is not Stance.CHOSEN)
        standing = standing[first:]
    return _agreed(standing)


def _agreed(claims: list[Claim]) -> Claim | None:
    clear = [claim for claim in claims if claim.mention.place is not None]
    if not clear:
        return None
    # "The answer is 4, so I pick (3)": a number that may be (3)'s text does not contradict it.
    place = clear[-1].mention.place
    agree = all(place in c.mention.places and c.mention.kind != "several" for c in claims)
    return clear[-1] if agree else None


def _overrules(since: str, claim: Claim) -> bool:
    return bool(phrases.CORRECTION.search(since) or phrases.FINAL.search(claim.before))


def _implied(claims: list[Claim], truncated: bool) -> Claim | None:
    """With no verdict, one option's text given as the meaning, and nothing named after it."""
    implied = [claim for claim in claims if claim.stance is Stance.IMPLIED]
    if truncated or not implied or implied[-1] is not claims[-1]:
        return None
    return _agreed(implied)


def _unsettled(marked: str, chosen: Claim, claims: list[Claim], negative: bool) -> bool:
    """Whether the reply goes on to deny its verdict, to hedge it or to take it back."""
    later = [claim for claim in claims if claim.at > chosen.at]
    for claim in later:
        same = chosen.mention.place in claim.mention.places
        if claim.stance is Stance.RIVAL and claim.mention.place != chosen.mention.place:
            return True
        if same and claim.stance is Stance.DENIED and not negative and claim.mention.kind in NAMED_BY_LABEL:
            return True
    others = (c.at for c in later if c.mention.place != chosen.mention.place)
    own_words = marked[chosen.at : next(others, len(marked))]
    if not negative and phrases.DISOWNED.search(own_words):
        return True
    if chosen.stance is not Stance.ANSWER and chosen.mention.kind == "text" and TURNS_AWAY.search(own_words):
        return True
    return phrases.RETRACTION.search(marked, chosen.at) is not None
