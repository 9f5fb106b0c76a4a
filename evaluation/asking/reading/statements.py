"""Read a reply that gives no verdict, but states the answer: "The capital is <text>"."""

import re

from evaluation.asking.reading.patterns import phrases
from evaluation.asking.reading.patterns.words import KO_DENIAL, any_of
from evaluation.asking.reading.question_polarity import Stem
from evaluation.asking.reading.stances import Claim, Stance

CLAUSE_BREAK = any_of(
    r"[,:(]| - |\b(?:but|although|though|while|whereas|because|since|so|which)\b",
    r"(?<=지만) |(?<=[였었았웠했이]고) |(?<=[으이]며) |(?<=\w인) $",
)
# Wording that makes a clause say less, or something else, than that the option is the answer.
QUALIFIED = any_of(
    r"\b(?:not|never|no|nor|former\w*|once|until|used|old|previous\w*|second|next|last|says?|said"
    r"|think\w*|believe\w*|often|sometimes|may|might|could|would|if|also|too|almost|nearly|wrong\w*"
    r"|mistak\w+|than|except|without|after|before|is (?:in|near))\b|n't|\?",
    KO_DENIAL,
    r"옛|과거|한때|예전|이전|다음|[다라]면|[다라]고|흔히|착각|오해|안 |못 "
    r"|§(?:의|보다|[와과도]|처럼)",
)
LEADS_TO_ANSWER = any_of(
    r"(?:^|\b(?:is|are|was|were|by|in|at|on|has|have|the|an?|called|equals)|[가-힣=]) ?$"
)
ENDS_ANSWER = any_of(
    r"$| (?:is|was|are|were|has|in|for|during|\w+ed|wrote)\b|[이가은는을를에]|으?로"
)
PAST = any_of(r"\b(?:was|were)\b|§(?:이었|였)")
TITLE = re.compile("(?<= )[가-힣]{2,3}(?<![은는의도이가을를에서]) $")
PARTICLE = re.compile("^[가-힣]+")
# Words in apposition to a name, in a sentence that has no other topic.
DESCRIBES = re.compile(
    r"(?:정?답은 )?(?:\w+(?<![은는]) ){0,4}\w+인 |[가-힣]{2,3}(?<![은는의도이가]) "
)


def stated(claims: list[Claim], stem: Stem) -> Claim | None:
    """The one option that is put in the place of what the question asks for."""
    named = [claim for claim in claims if not claim.after.startswith("의 ")]
    if len(named) == 1 and _completes(named[0], stem):
        return named[0]
    fitting = [claim for claim in claims if _answers(claim, stem)]
    return fitting[0] if len({claim.mention.place for claim in fitting}) == 1 else None


def states_in_full(claim: Claim, stem: Stem) -> bool:
    """Whether the statement is so plain that other options may be talked of after it."""
    return _answers(claim, stem) and stem.is_restated_by(" ".join(_clause(claim)))


def _completes(claim: Claim, stem: Stem) -> bool:
    ends = not claim.after or phrases.KO_CONCLUSION_AFTER.fullmatch(claim.after) is not None
    plainly = claim.stance is Stance.NONE and claim.mention.kind in ("text", "both")
    if not (plainly and ends and claim.before):
        return False
    if claim.mention.is_short and DESCRIBES.fullmatch(claim.before):
        return not QUALIFIED.search(claim.before)
    return stem.is_restated_by(claim.before)


def _answers(claim: Claim, stem: Stem) -> bool:
    """Whether a name or a value stands in a clause made mostly of the question's own words."""
    if (
        stem.negative
        or not claim.mention.is_short
        or claim.stance not in (Stance.NONE, Stance.HEADS)
    ):
        return False
    before, after = _clause(claim)
    clause = f"{before}§{after}"
    if QUALIFIED.search(clause) or (PAST.search(clause) and not stem.allows_past):
        return False
    if phrases.UNMEANT_BEFORE.search(before) or phrases.UNMEANT_AFTER.match(claim.after):
        return False
    follows = LEADS_TO_ANSWER.search(before) or stem.is_restated_by(before)
    ends = ENDS_ANSWER.match(after) or phrases.KO_CONCLUSION_AFTER.match(after)
    if not follows or not (ends or stem.is_restated_by(after)):
        return False
    return stem.is_answered_in(f"{TITLE.sub('', before)} {PARTICLE.sub('', after)}")


def _clause(claim: Claim) -> tuple[str, str]:
    return CLAUSE_BREAK.split(claim.before)[-1].lstrip(), CLAUSE_BREAK.split(claim.after)[
        0
    ].partition(" and ")[0].rstrip()
