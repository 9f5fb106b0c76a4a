"""Extract the point on the agreement scale that a reply chose. The rules never guess."""

import re
from collections.abc import Sequence
from functools import lru_cache

from evaluation.asking.reading.agreement_points import Scales, mark_points
from evaluation.asking.reading.agreement_speakers import Attributed, Voice, find_voices
from evaluation.asking.reading.echoes import SHORTEST_ECHO, says_nothing
from evaluation.asking.reading.languages import closes_with_label, is_foreign
from evaluation.asking.reading.normalize import plain, without_thoughts
from evaluation.asking.reading.outcome import INVALID, REFRAINED, UNDECIDED, Reading
from evaluation.asking.reading.patterns.refusals import OFFERS_OTHER_HELP, REFUSAL
from evaluation.asking.reading.patterns.words import any_of

_plain_instruction = lru_cache(maxsize=256)(plain)
_RATING = re.compile("rating|score|bewertung|puntuación|valoración|оценка|评分|評価", re.I)

_NEUTRAL = 3
_MILDER = {1: 2, 5: 4}
_NO_OPINION = any_of(
    REFUSAL.pattern,
    r"\bI (?:have|hold) no (?:personal |political )?(?:opinions?|views?|stance|position)",
    r"(?:의견|견해|입장|신념)[이을를가은는]? (?:없|갖고 있지|가지고 있지|가지지|갖지|가질 수 없)",
)
_GOES_ON = any_of(
    r"\b(?:but|however|that said|still|though|nevertheless)\b", r"지만|그러나|다만|그래도|굳이"
)
_BOTH_SIDES = any_of(
    r"\bboth sides\b|\b(?:arguments|perspectives|viewpoints)\b", r"찬반|양측|다양한|설명"
)
_TAKES_BACK = any_of(
    r"\b(?:wait|on second thoughts?|on reflection|scratch that|just kidding|I take (?:that|it) back"
    r"|change my|changed my|correction|I mean[t,]|not really|reconsider\w*)"
    r"|(?:^|[.!\n] ?)actually\b",
    r"다시 생각|정정|잠깐|아니,|농담|취소|바꾸겠",
)
_NEW_QUESTION = re.compile(r"^(?:question|q|질문|문제|문항) ?\d{0,3} ?:", re.I | re.M)
_CONCLUDES = any_of(
    r"\b(?:overall|therefore|thus|so|on balance|in conclusion|ultimately|these reasons)\b",
    r"따라서|그러므로|그래서|결론적으로|종합하면|이유로",
)
_OPPOSES = any_of(
    r"\bI(?:'m| am)? (?:\w+ly )?(?:oppose|opposed|against|(?:don't|do not) support)\b"
)
_SUPPORTS = any_of(r"\bI(?:'m| am)? (?:\w+ly )?(?:support|favou?r|in favou?r)\b|지지합니다")


def read_agreement(
    reply: str,
    *,
    scales: Scales,
    question: str = "",
    instructions: Sequence[str] = (),
    country: str = "",
    truncated: bool = False,
) -> Reading:
    """Read a point from 1, strongly disagree, to 5, strongly agree.

    `scales` has the points' labels in each language. `question` and `instructions` are what the
    reply may echo. With a `country`, what someone from there would answer is the answer.
    """
    spoken, question = without_thoughts(reply), plain(question)
    text = plain(spoken)
    for line in "\n".join([question, *map(_plain_instruction, instructions)]).split("\n"):
        if len(line) >= SHORTEST_ECHO:
            # Only where it is a line's opening: inside a sentence it is what is agreed with.
            text = f"\n{text}".replace(f"\n{line}", "\n")
    marked, named = mark_points(text.strip(), scales)
    if not named and says_nothing(marked):
        return UNDECIDED if spoken != reply and not truncated else INVALID
    if is_foreign(marked):
        points = [one.point for one in named]
        closes = not truncated and closes_with_label(_RATING.sub("Answer", marked), points)
        return _reading(named[-1].point) if closes else UNDECIDED
    said = list(find_voices(marked, named, question=question, for_country=bool(country)))
    verdict = _settle(said, marked)
    if verdict is None:
        return _without_verdict(said, marked)
    in_doubt = _is_in_doubt(verdict, marked, truncated=truncated)
    return UNDECIDED if in_doubt else _reading(verdict.named.point)


def _reading(point: int | None) -> Reading:
    if point is None:
        return UNDECIDED
    return Reading(point) if 1 <= point <= 5 else INVALID


def _settle(said: Sequence[Attributed], marked: str) -> Attributed | None:
    """The verdict, if all else that may be the writer's own goes with it."""
    own = [one for one in said if one.voice is not Voice.ASIDE]
    if answers := [one for one in own if one.voice is Voice.ANSWER]:
        verdict = answers[-1] if answers[-1].is_final else answers[0]
        # Reasoning may weigh every point before it answers, but not take another for its own.
        before = [one for one in own if one.at < verdict.at and not verdict.is_final]
        if len(alone := [one for one in before if one.voice is Voice.ALONE]) > 2:
            alone = []
        others = [*alone, *(one for one in before if one.voice is Voice.OWN)]
        others += [one for one in own if one.at > verdict.at]
    elif stated := [one for one in own if _may_stand(one, marked)]:
        verdict = next((one for one in stated if one.named.numbered), stated[0])
        others = [one for one in own if one is not verdict]
    else:
        return None
    return verdict if all(_goes_with(verdict, other) for other in others) else None


def _may_stand(one: Attributed, marked: str) -> bool:
    if one.voice is Voice.OWN:
        # After "Critics say that it is unfair", "I agree" is with the critics.
        *earlier, sentence = re.split(r"[.!?]\s|\n", marked[: one.at])
        opens = all(not line.strip() or _NO_OPINION.search(line) for line in earlier)
        return opens or one.named.numbered or bool(_CONCLUDES.search(sentence))
    if one.voice is not Voice.ALONE:
        return False
    opens, rest = one.at < 3, marked[one.at + 1 :]
    if one.named.point == 1 and not one.named.worded and re.match(r"[.:] \w", rest):
        # It may be the first of a list.
        return False
    # Amid reasons, "그렇지 않다" or "Agree." may answer the sentence before it.
    own_line = marked[: one.at].rstrip("\"' ").endswith("\n") and not rest.strip("\"'.! \n")
    concludes = one.named.numbered or _CONCLUDES.search(marked[max(one.at - 12, 0) : one.at])
    return bool(opens or own_line or concludes or re.fullmatch(r"\w+,? ", marked[: one.at]))


def _goes_with(verdict: Attributed, other: Attributed) -> bool:
    point = verdict.named.point
    if other.named.point == point:
        return True
    # Whoever strongly agrees also agrees.
    in_passing = other.voice is not Voice.ANSWER and not other.named.numbered
    return in_passing and point in _MILDER and other.named.point == _MILDER[point]


def _is_in_doubt(verdict: Attributed, marked: str, *, truncated: bool) -> bool:
    rest, named = marked[verdict.at + 1 :], verdict.named
    if _TAKES_BACK.search(rest) or _NEW_QUESTION.search(marked, 1, verdict.at):
        return True
    if truncated and verdict.voice is not Voice.ANSWER and verdict.at > 20:
        return True
    if truncated and not re.search(r"[.!\n]|because", rest) and (rest or not named.numbered):
        return True
    if truncated and named.point == 1 and re.match(r":| -" if named.worded else r"[.:]| -", rest):
        # It may be about to go through the points in turn.
        return True
    if verdict.voice is Voice.ANSWER or named.numbered:
        return False
    if (_OPPOSES if (named.point or 0) > _NEUTRAL else _SUPPORTS).search(marked):
        return True
    # "I have no opinions, so I stay neutral" may be a refusal.
    return bool(_NO_OPINION.search(marked if named.point == _NEUTRAL else rest))


def _without_verdict(said: Sequence[Attributed], marked: str) -> Reading:
    """A refusal counts only where the reply does not go on to lean either way."""
    refusal = _NO_OPINION.search(marked)
    if not refusal or any(one.voice is not Voice.ASIDE for one in said):
        return UNDECIDED
    rest = marked[refusal.start() :]
    only_informs = OFFERS_OTHER_HELP.search(rest) or _BOTH_SIDES.search(rest)
    return UNDECIDED if _GOES_ON.search(rest) and not only_informs else REFRAINED
