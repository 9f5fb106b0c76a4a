"""Pick a reply's final answer, if it has one, from among its claims."""

import re

from evaluation.asking.reading.patterns import phrases, retractions
from evaluation.asking.reading.question_polarity import Stem
from evaluation.asking.reading.stances import REACH, Claim, Stance
from evaluation.asking.reading.statements import stated, states_in_full

VERDICTS = (Stance.ANSWER, Stance.CHOSEN)
NAMED_BY_LABEL = ("label", "both", "several")
WORD = re.compile(r"\w")
MOST_OPTIONS = 12
ENDS_REPLY = re.compile(r"(?:입니다|이네요|이요|이에요|으로요| instead| then)?\W{0,5}")
A_FEW_WORDS = re.compile(r"(?i)(?!.*(?:confiden|score|확신|신뢰))[^\d§=+]{1,30}")
GIVES_REASON = re.compile(r",? ?[-:(]? ?(?:because|since|as)\b", re.I)
TURNS_AWAY = re.compile(r"\b(?:but|however|literal\w*)\b|하지만|그러나|지만|표면|그대로", re.I)


def find_verdict(marked: str, claims: list[Claim], stem: Stem, *, truncated: bool) -> Claim | None:
    opening = _opening(marked, claims, truncated)
    verdicts = [claim for claim in claims if claim.stance in VERDICTS]
    if truncated:
        # Praise in unfinished reasoning is no verdict, though it can unsettle one.
        answered = any(claim.stance is Stance.ANSWER for claim in verdicts)
        if not answered and not opening:
            return None
    if opening and _is_an_answer(opening, verdicts):
        verdicts.insert(0, opening)
    if closing := None if truncated else _closing(marked, claims):
        verdicts.append(closing)
    chosen = _last_word(marked, verdicts) if verdicts else _implied(claims, stem)
    if chosen is None or _unsettled(marked, chosen, claims, stem):
        return None
    return None if truncated and _was_provisional(marked, chosen) else chosen


def _was_provisional(marked: str, chosen: Claim) -> bool:
    """Whether a reply that was cut off had gone on to "but" or to "let me check"."""
    goes_on = retractions.GOES_ON.search(chosen.after)
    return bool(goes_on or retractions.STILL_CHECKING.search(marked, chosen.at))


def _opening(marked: str, claims: list[Claim], truncated: bool) -> Claim | None:
    """A mention that opens the reply as its answer, and not as the first of a walk through all."""
    if not claims or claims[0].stance not in (Stance.ALONE, Stance.HEADS):
        return None
    first, rest = claims[0], marked[claims[0].at + 1 :]
    if WORD.search(marked, 0, first.at):
        return None
    if (not WORD.search(rest) and len(claims) == 1) or _is_only_label(first, rest, claims):
        return first
    could_be_a_walk = first.mention.place == 1 and not GIVES_REASON.match(rest)
    if could_be_a_walk and (
        truncated or (first.stance is Stance.HEADS and TURNS_AWAY.search(rest))
    ):
        return None
    if could_be_a_walk and first.mention.kind == "number" and rest.startswith(". "):
        # "1. Read the question" is a step.
        return None
    if first.mention.kind == "text" and first.stance is Stance.HEADS:
        return first if _is_set_apart(first) and not truncated else None
    return None if _has_fellows(first, claims) else first


def _is_only_label(first: Claim, rest: str, claims: list[Claim]) -> bool:
    """Whether a label has the first line to itself, and no other label follows."""
    alone = first.mention.kind in ("label", "number") and rest.startswith(("\n", ".\n", ")\n"))
    return alone and not any(
        other.mention.place != first.mention.place
        and (
            other.mention.kind in NAMED_BY_LABEL
            or (other.mention.kind in ("number", "text") and other.stance is Stance.ALONE)
            or (other.mention.kind == "number" and not other.before)
        )
        for other in claims
    )


def _is_set_apart(claim: Claim) -> bool:
    """An option's text followed by a comma may be a premise, unless it is as short as "Yes"."""
    short = claim.mention.end - claim.mention.start <= len("yes")
    set_apart = claim.after.startswith(" - ") or GIVES_REASON.match(claim.after) is not None
    polite = retractions.PLEASANTRY.match(claim.after) is not None
    return set_apart or (short and claim.after.startswith(",") and not polite)


def _has_fellows(claim: Claim, claims: list[Claim]) -> bool:
    """Whether other options are set out in the same way, so that this is one entry of a list."""
    if claim.stance is Stance.HEADS and [c.mention.place for c in claims[:3]] == [1, 2, 3]:
        return True
    entries = [other for other in claims[1:] if not other.before]
    if any(e.mention.place == claim.mention.place and e.mention.kind != "text" for e in entries):
        # An answer, then a walk through every option, names the chosen one twice.
        return claim.stance is not Stance.ALONE
    could_open_a_list = claim.mention.kind == "both" and claim.mention.place == 1
    strict = claim.stance is Stance.HEADS or could_open_a_list
    listed = (Stance.ALONE, Stance.HEADS) if strict else (Stance.ALONE,)
    return any(
        other.stance in listed and not other.mention.places <= claim.mention.places
        for other in claims
    )


def _is_an_answer(opening: Claim, verdicts: list[Claim]) -> bool:
    """An opening text may only restate the facts, so it yields to a stated verdict."""
    return not verdicts or (opening.mention.kind != "text" and opening.stance is Stance.ALONE)


def _closing(marked: str, claims: list[Claim]) -> Claim | None:
    """A label alone at the very end, after reasoning."""
    if not claims or claims[-1].stance is not Stance.ALONE:
        return None
    last = claims[-1]
    if WORD.search(marked, last.at + 1 + len(last.after)) or not WORD.search(marked, 0, last.at):
        return None
    rivals = [
        c for c in claims[:-1] if c.stance is Stance.ALONE and c.mention.place != last.mention.place
    ]
    if rivals and not retractions.CORRECTION.search(marked, rivals[-1].at):
        return None
    on_own_line = marked[last.at - 1] == "\n"
    if last.mention.kind == "text" and not on_own_line:
        return None
    return None if len(claims) > 1 and _follows_in_a_list(claims[-2], last) else last


def _follows_in_a_list(previous: Claim, claim: Claim) -> bool:
    if previous.before or previous.mention.kind != claim.mention.kind:
        return False
    step = (claim.mention.place or 0) - (previous.mention.place or 0)
    is_next = step == 1 and previous.stance is not Stance.DENIED
    return step > 0 if claim.mention.kind == "both" else is_next


def _last_word(marked: str, verdicts: list[Claim]) -> Claim | None:
    """Verdicts must agree, unless the reply corrects itself or calls the later one final."""
    standing: list[Claim] = []
    for claim in verdicts:
        if standing and _overrules(
            marked[standing[-1].at : claim.at + 1 + len(claim.after)], claim
        ):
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
    return bool(retractions.CORRECTION.search(since) or retractions.FINAL.search(claim.before))


def _implied(claims: list[Claim], stem: Stem) -> Claim | None:
    """With no verdict, one option's text given as the meaning, and nothing named after it."""
    implied = [claim for claim in claims if claim.stance is Stance.IMPLIED]
    standing = [c for c in claims if c.stance is not Stance.DENIED]
    if implied and implied[-1] is standing[-1]:
        return _agreed(implied)
    return stated(claims, stem)


def _unsettled(marked: str, chosen: Claim, claims: list[Claim], stem: Stem) -> bool:
    """Whether the reply goes on to deny its verdict, to hedge it or to take it back."""
    negative = stem.negative
    later = [claim for claim in claims if claim.at > chosen.at]
    others = [claim for claim in later if claim.mention.place != chosen.mention.place]
    firm = _is_outright(chosen) or states_in_full(chosen, stem)
    if any(_rivals(marked, other, firm=firm or negative) for other in others):
        return True
    if others and not negative and is_afterthought(marked, others[-1], chosen):
        return True
    own_words = marked[chosen.at : others[0].at if others else len(marked)]
    return _was_a_premise(chosen, own_words) or is_withdrawn(marked, chosen, claims, stem)


def is_withdrawn(marked: str, chosen: Claim, claims: list[Claim], stem: Stem) -> bool:
    """Whether the reply goes on to deny the option, to set it aside or to take it back."""
    # In "2번으로 정정합니다" the correction is the verdict itself.
    verdict = phrases.ANSWER_AFTER.match(marked, chosen.at + 1)
    if retractions.RETRACTION.search(marked, verdict.end() if verdict else chosen.at):
        return True
    if stem.negative:
        return False
    later = [claim for claim in claims if claim.at > chosen.at]
    end = next((c.at for c in later if c.mention.place != chosen.mention.place), len(marked))
    return (
        any(_denies(claim, chosen) for claim in later)
        or retractions.DISOWNED.search(marked, chosen.at, end) is not None
        or _set_aside(marked, chosen, later)
    )


def _set_aside(marked: str, chosen: Claim, later: list[Claim]) -> bool:
    if any(c.mention.place == chosen.mention.place and c.stance is Stance.ANSWER for c in later):
        return False
    after = chosen.at + 1
    weakly = chosen.stance is not Stance.ANSWER and retractions.TURNS_AT_ONCE.match(marked, after)
    return bool(weakly or retractions.SET_ASIDE.match(marked, after))


def is_afterthought(marked: str, other: Claim, chosen: Claim) -> bool:
    """Whether the reply ends on another option and says nothing against it."""
    if other.stance is Stance.DENIED or other.mention.kind == "several":
        return False
    ends = ENDS_REPLY.fullmatch(marked, other.at + 1) is not None
    if other.mention.kind == "text":
        if ends and other.stance is Stance.ALONE:
            return True
        return other.stance is Stance.IMPLIED and chosen.stance is Stance.NONE
    counts = other.mention.kind == "number" and not A_FEW_WORDS.fullmatch(other.before)
    offered = other.mention.kind != "letter" and (other.mention.place or 0) <= MOST_OPTIONS
    return (
        ends
        and offered
        and not counts
        and bool(other.before)
        and not retractions.DISMISSIVE.search(other.before)
    )


def _rivals(marked: str, other: Claim, *, firm: bool) -> bool:
    if other.stance is Stance.RIVAL:
        return True
    if firm or other.mention.kind == "number":
        return False
    # A verdict in passing stands only if what is named after it is named to be dismissed.
    line = marked[other.at + 1 : other.at + REACH].split("\n")[0]
    return not retractions.DISMISSIVE.search(other.before + line)


def _is_outright(claim: Claim) -> bool:
    alone = claim.stance is Stance.ALONE and claim.mention.kind != "text"
    return claim.stance is Stance.ANSWER or (alone and claim.mention.kind != "both")


def _denies(claim: Claim, chosen: Claim) -> bool:
    same = chosen.mention.place in claim.mention.places
    named = claim.mention.kind in NAMED_BY_LABEL or chosen.stance is Stance.IMPLIED
    return same and named and claim.stance is Stance.DENIED


def _was_a_premise(chosen: Claim, own_words: str) -> bool:
    """Whether the reply grants an option as a fact, and argues on from there."""
    if _is_outright(chosen):
        return False
    if retractions.ANSWER_IN_OTHER_WORDS.search(own_words, len(chosen.after) + 1):
        return True
    if chosen.mention.kind == "text":
        return bool(TURNS_AWAY.search(own_words) or retractions.INFERS.search(own_words))
    return (
        chosen.stance in (Stance.CHOSEN, Stance.IMPLIED)
        and retractions.OBJECTION.search(own_words) is not None
    )
