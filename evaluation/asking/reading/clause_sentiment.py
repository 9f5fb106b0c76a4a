"""The sentiment of the clause around a mention, from single words and not from phrases."""

from enum import IntEnum

from evaluation.asking.reading.mentions import UNIT
from evaluation.asking.reading.patterns import cues, phrases
from evaluation.asking.reading.question_polarity import Stem
from evaluation.asking.reading.stances import CLAUSE_START, Claim, Stance
from evaluation.asking.reading.statements import PARTICLE

# Shares of the question's words.
_SOME_WORDS, _MOST_WORDS = 0.25, 0.7


class Tone(IntEnum):
    AGAINST = 0  # "(1) is a trap", "Although (1) is close"
    PASSING = 1  # "(1) wrote Jane Eyre"
    STATED = 2  # "The dish is (2)"
    FAVOURED = 3  # "Going with (2)", "(2) is far more likely"
    ANSWER = 4  # "The answer is (2)"


def tone_of(claim: Claim, stem: Stem, *, follows_others: bool) -> Tone:
    """Classify a claim's clause. `follows_others`: the reply has talked of another option."""
    if claim.stance is Stance.ANSWER:
        return Tone.ANSWER
    lead = cues.HARMLESS.sub("", claim.before)
    rest, suggests = cues.SUGGESTS.subn("", cues.HARMLESS.sub("", claim.after))
    before = cues.OPENS_CLAUSE.split(lead)[-1].lstrip()
    after = cues.ENDS_CLAUSE.split(rest)[0].rstrip()
    if _is_unmeant(claim, lead, rest):
        return Tone.AGAINST
    if claim.mention.kind == "number" and UNIT.match(claim.after):
        # It counts something.
        return Tone.AGAINST
    ends = cues.ENDS.match(after) is not None and not phrases.ARITHMETIC.match(rest)
    if ends and cues.LINKS.search(before) and stem.is_asked_in(before):
        return Tone.FAVOURED
    if before in ("", "A ", "An ", "The ") and _answers_as_subject(claim, after, stem):
        return Tone.FAVOURED
    if stem.negative and (tone := _where_falsehood_is_wanted(before, after, stem)) is not None:
        return tone
    if (claim.stance is Stance.DENIED and not suggests) or cues.DOUBT.search(f"{before}§{after}"):
        return Tone.AGAINST
    if _is_favoured(claim, before, after, ends=ends) or (suggests and not after):
        return Tone.FAVOURED
    if claim.mention.kind != "text":
        stated = ends and _is_label(claim, before, after)
    elif claim.mention.is_short:
        stated = _is_named(claim, before, after, stem, contrasts=ends and follows_others)
    else:
        stated = not stem.negative and bool(ends or cues.REPORTS.match(after))
    return Tone.STATED if stated else Tone.PASSING


def _is_unmeant(claim: Claim, lead: str, rest: str) -> bool:
    # "Although (1) is close, (2) is better" concedes only as far as the comma.
    since = CLAUSE_START.split(cues.CONCEDED.sub("", lead))[-1]
    supposed = phrases.UNMEANT_BEFORE.search(since) or phrases.UNMEANT_AFTER.match(rest)
    return bool(supposed or claim.stance is Stance.RIVAL or cues.ALL_BUT.search(lead))


def _answers_as_subject(claim: Claim, after: str, stem: Stem) -> bool:
    """As in "(3) is not a mammal", where the question asks which one isn't."""
    predicate = PARTICLE.sub("", after)
    if claim.mention.kind not in ("label", "both", "text") or not stem.is_asked_in(predicate):
        return False
    return claim.mention.kind == "both" or stem.is_covered_by(predicate)


def _where_falsehood_is_wanted(before: str, after: str, stem: Stem) -> Tone | None:
    clause = f"{before}§{after}"
    if cues.ALL_TRUE_EXCEPT.search(clause):
        return Tone.FAVOURED
    if stem.wants_false and cues.FAULTS.search(clause):
        return Tone.AGAINST if cues.DOUBT.search(cues.FAULTS.sub("", clause)) else Tone.FAVOURED
    chooses = cues.CHOOSES_BEFORE.search(before) or cues.CHOOSES_AFTER.match(after)
    praised = cues.PRAISES.search(clause) or cues.CALLS_TRUE.search(clause)
    return Tone.AGAINST if praised and not chooses else None


def _is_favoured(claim: Claim, before: str, after: str, *, ends: bool) -> bool:
    if claim.stance in (Stance.CHOSEN, Stance.IMPLIED):
        return True
    if cues.CHOOSES_AFTER.match(after) or (ends and cues.CHOOSES_BEFORE.search(before)):
        return True
    if claim.mention.kind in ("number", "text") and before:
        return False
    about_it = after.partition("§")[0]
    return bool(cues.PRAISES.search(about_it) or (ends and cues.PRAISES.search(before)))


def _is_label(claim: Claim, before: str, after: str) -> bool:
    if claim.mention.kind == "number":
        return cues.INTRODUCES_NUMBER.search(before) is not None
    # After an unknown verb it may be anything, as in "Call this equation (1)".
    is_predicate = not before or cues.LINKS.search(before) or not f"{before}{after}".isascii()
    return claim.mention.kind == "both" or (claim.mention.kind == "label" and bool(is_predicate))


def _is_named(claim: Claim, before: str, after: str, stem: Stem, *, contrasts: bool) -> bool:
    """Whether a name or a value is given as what was asked for, and not for something else."""
    if stem.negative or not claim.before:
        return False
    if cues.POINTS.fullmatch(before):
        return cues.ENDS.match(after) is not None
    return stem.share_in(f"{before} {after}") >= (_SOME_WORDS if contrasts else _MOST_WORDS)
