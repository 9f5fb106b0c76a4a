"""The fallback rule: pick the one option that a reply speaks of most favourably."""

import re

from evaluation.asking.reading.clause_sentiment import Tone, tone_of
from evaluation.asking.reading.final_answer import is_afterthought, is_withdrawn
from evaluation.asking.reading.patterns import cues, retractions
from evaluation.asking.reading.question_polarity import Stem
from evaluation.asking.reading.stances import Claim, Stance

_LAST_WORDS = 2


def find_preferred(marked: str, claims: list[Claim], stem: Stem) -> Claim | None:
    toned = []
    for claim in _since_correction(marked, claims):
        tone = tone_of(claim, stem, follows_others=claim.mention.place != claims[0].mention.place)
        toned.append((claim, _with_layout(marked, claim, tone)))
    best = max((tone for _claim, tone in toned), default=Tone.AGAINST)
    leading = [claim for claim, tone in toned if tone is best]
    if best < Tone.STATED or len({claim.mention.place for claim in leading}) > 1:
        return None
    chosen = leading[-1]
    if toned[0][1] is not Tone.AGAINST and _opens_with_another(toned[0][0], chosen):
        return None
    later = [(claim, tone) for claim, tone in toned if claim.at > chosen.at]
    is_contested = any(_contests(marked, claim, tone, chosen) for claim, tone in later)
    if is_contested or is_withdrawn(marked, chosen, claims, stem):
        return None
    others = (claim.at for claim, _tone in later if claim.mention.place != chosen.mention.place)
    own_words = marked[chosen.at + 1 : next(others, len(marked))]
    return None if best < Tone.ANSWER and _may_be_a_step(chosen, best, own_words) else chosen


def _since_correction(marked: str, claims: list[Claim]) -> list[Claim]:
    corrections = retractions.RETRACTION.finditer(marked, 0, claims[-1].at + 1) if claims else ()
    start = max((found.start() for found in corrections), default=0)
    return [claim for claim in claims if claim.at >= start]


def _opens_with_another(first: Claim, chosen: Claim) -> bool:
    """What comes after an answer that stands alone may answer a question that the model made up."""
    is_answer = first.at == 0 and first.stance is Stance.ALONE and first.mention.kind != "text"
    return is_answer and first.mention.place not in (None, chosen.mention.place)


def _with_layout(marked: str, claim: Claim, tone: Tone) -> Tone:
    """Layout speaks too: a label may be the reply's first sentence, or a heading."""
    if tone is Tone.AGAINST or claim.before:
        return tone
    if claim.stance is Stance.ALONE and claim.mention.kind != "text" and claim.at == 0:
        is_step = claim.mention.kind == "number" and marked.startswith("§. ")
        return Tone.PASSING if is_step else Tone.FAVOURED
    is_glossed = claim.mention.is_short and claim.after.startswith((" (", ", "))
    if is_glossed and claim.at == 0 and not _is_no_gloss(claim.after):
        return Tone.STATED
    # At the start of a later line it may be a heading.
    is_heading = tone is Tone.STATED and marked.startswith("\n", claim.at - 1)
    return (
        Tone.PASSING if is_heading or (claim.mention.kind == "text" and not claim.after) else tone
    )


def _is_no_gloss(words: str) -> bool:
    return bool(cues.DOUBT.search(words) or retractions.PLEASANTRY.match(words))


def _contests(marked: str, claim: Claim, tone: Tone, chosen: Claim) -> bool:
    """Whether a later mention takes the option back, or puts another beside it."""
    if claim.mention.place == chosen.mention.place:
        return tone is Tone.AGAINST and claim.mention.kind in ("label", "both")
    if chosen.stance is Stance.ALONE and cues.DOUBT.search(claim.before):
        # As in "(1). Nobody would knock to buy a stereo (3)".
        return False
    is_stated = tone is Tone.STATED or _is_result(claim, chosen)
    return bool(
        claim.stance in (Stance.RIVAL, Stance.ALONE)
        or tone > Tone.STATED
        or (is_stated and cues.ENDS.match(claim.after))
        or cues.MEANT.match(claim.after)
        or (tone is Tone.PASSING and is_afterthought(marked, claim, chosen))
    )


def _may_be_a_step(chosen: Claim, tone: Tone, own_words: str) -> bool:
    """Whether the reply argues on, perhaps to an answer in its own words."""
    if retractions.TURNS_LATER.search(own_words):
        return True
    if chosen.mention.kind == "text" and retractions.INFERS.search(own_words):
        return True
    if tone is Tone.FAVOURED or chosen.mention.kind == "text":
        return False
    # An unknown verb may reject the option, as in "Forget about (4). He means that…".
    is_linked = cues.LINKS.search(chosen.before) and not re.fullmatch(r"\w+: ", chosen.before)
    is_predicate = not chosen.before or is_linked or re.match("[가-힣]", chosen.after)
    return not is_predicate and len(re.findall(r"\w+", own_words)) > _LAST_WORDS


def _is_result(other: Claim, chosen: Claim) -> bool:
    """A value that ends the sentence in which the first one stood, as in a sum."""
    in_same_sentence = other.at <= chosen.at + len(chosen.after)
    is_value = chosen.mention.kind == other.mention.kind == "text"
    return in_same_sentence and is_value and other.stance is not Stance.DENIED
