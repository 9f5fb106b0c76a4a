"""Detect an option's text that a reply uses as a premise, and not as its answer."""

from collections.abc import Sequence

from evaluation.asking.reading.patterns.words import any_of
from evaluation.asking.reading.stances import Claim, Stance

_STEP = any_of(r"(?:\bstep \d{1,2}|\d단계)[.:]? [^\n]*\Z")
_VALUE = any_of(r"\W{0,2}\d")
_NEXT_STEP = any_of(r"\.?\n+2[.)] ")
_MEANS_TO_AN_END = any_of(
    r"^(?:by|in|when|through) .*§.*\w|§.*(?:[하이]며|면서|으로써|[을를] 통해|말로) .*\w",
    r"§는 (?:것|점|사실)을 .*(?:간접|요청|부탁|거절|바라|원[하합])",
)
_INTERPRETS = any_of(
    r"\b(?:in other words|that is to say|i\.e|which means|(?:this|that) (?:means|is an? )|way of"
    r"|conclusion|really|actually|polite|indirect|declin|refus|request|hint|impl[yi])",
    r"(?<!\w)즉|다시 말|결국|결론|[라다]는 (?:뜻|의미|말)|돌려|간접|완곡|요청|부탁|거절|바라",
)


def is_a_term(chosen: Claim, claims: list[Claim], options: Sequence[str]) -> bool:
    """Whether a value that is never called the answer is followed by another, as in a sum."""

    def is_value(claim: Claim) -> bool:
        texts = [options[place - 1] for place in claim.mention.places if 0 < place <= len(options)]
        return claim.mention.kind == "text" and any(_VALUE.match(text) for text in texts)

    is_number = chosen.mention.kind == "number"
    if chosen.stance in (Stance.ANSWER, Stance.ALONE) or not (is_number or is_value(chosen)):
        return False
    # An option's value may be explained in the next sentence. A bare number is less sure.
    later = [
        claim
        for claim in claims
        if claim.at > chosen.at and (is_number or claim.at <= chosen.at + len(chosen.after))
        if claim.stance is not Stance.DENIED and is_value(claim)
    ]
    return bool(later) and later[-1].mention.place != chosen.mention.place


def may_be_a_premise(text: str, rest: str, chosen: Claim) -> bool:
    """`text` is the reply without marks, and `rest` what follows the mention, with them."""
    mention = chosen.mention
    if mention.kind in ("both", "number") and mention.place == 1 and _NEXT_STEP.match(rest):
        return True
    is_restated = mention.kind == "text" and not mention.is_short
    is_meant = chosen.stance in (Stance.CHOSEN, Stance.IMPLIED)
    if not (is_restated and not is_meant) and not _STEP.search(text[: mention.end][-200:]):
        return False
    if _INTERPRETS.search(text, mention.start, mention.end):
        # The option is itself an interpretation.
        return False
    sentence = f"{chosen.before}§{chosen.after}"
    return bool(_MEANS_TO_AN_END.search(sentence) or _INTERPRETS.search(rest, len(chosen.after)))
