"""The last check on a verdict: that it is the writer's own, for this question, and still stands."""

import re

from evaluation.asking.reading.patterns import cues
from evaluation.asking.reading.patterns.words import GOOD, any_of
from evaluation.asking.reading.premises import may_be_a_premise
from evaluation.asking.reading.question_polarity import Stem
from evaluation.asking.reading.stances import BARE, Claim, Stance

# The words in front of "answer" are checked against those that leave it the writer's own. A list
# of the others would have no end: a draft answer, a friend's answer, yesterday's answer.
_BEFORE_ANSWER = re.compile(r"(?:^|[^\w' -]) ?([\w' -]*?) ?\banswer\b[^,§]*$", re.I)
_OWN_WORDS = re.compile(
    rf"{GOOD}|\w+ly|the|my|our|an?|final|only|one|single|most|more|likely|plausible|reasonable"
    r"|logical|natural|probable|sensible|possible|intended|short|simple|quick|real|actual|revised"
    r"|corrected|updated|new|chosen|selected|i|we|i'd|i'll|i'm|am|would|will|can|must|have|to|think"
    r"|believe|say|guess|conclude|see|know|sure|confident|that|this|which|it|is|means|makes|why"
    r"|then|now|here|here's|yes|ok|okay|well|still|again|overall|in|short|conclusion|summary|case"
    r"|context|fact|step|\d+|-|change|changing|keep|give|as|question|pragmatic|indeed|all|clear",
    re.I,
)
_EARLIER_CLAUSE = any_of(
    r".*\b(?:so|therefore|thus|hence|and|but|however|because|(?=I\b))\b"
    r"(?: (?:under|in|given|based|from|after|as a)\b.* the\b)?",
    r"^(?:under|in|given|based|from|after)\b.* the\b",
)
_KO_BEFORE_ANSWER = re.compile(r"(\w+) (?:정답|답|답안|답변)(?:[은는이]|:)? ?(?:\w+ )?$")
_KO_NOT_OWN = re.compile(
    r"(?!문제의|질문의|문항의|물음의|저의|나의)\w+의|(?!\w*[자보하]면|그[러렇]다?면)\w+면"
    r"|후보|임시|잠정|예상|초기|처음|첫|이전|기존|흔한|먼"
)
_COUNTERFACTUAL = any_of(r"(?:had|were|with|without|until|in a world)\b.*\bwould\b")
_LEFT_OPEN = any_of(
    r"\A(?:it|that|this) depends\b(?![^§]*\b(?:but|still)\b)|(?:\bno|n't have a) unique answer",
    r"둘 다 가능합니다\W*\Z",
)
_SUPPOSED = any_of(
    r"^until\b|^what is said\b|\b(?:nearly|almost) (?:wrote|said|chose|picked|answered)",
    r"\b(?:earlier|previous) answer\W*$",
    r"경우에만|경우에 한해|[었았였]으면|지난번?|기출|초안|후보|어떤 사람|^학생:",
)

# Within the verdict's own sentence, before any reason or other option.
_REASON = re.compile(r"§|\b(?:because|since)\b|때문", re.I)
_UNDERCUT = any_of(
    r"\b(?:misconception|myth|tempting|trap|unsupported|said no|only in a|had (?:he|she|it|they)"
    r"|and you'd|as something|(?:most|many|some) people)\b",
    r"^ and the (?!other|rest|reason)\w+ \w+$",
    r"려다|할 줄 [알아]|유혹|[이가] 아니[죠지]|정답이면|^, 아니[, ]|정답과 정?반대|답이라는 건"
    r"|같기도|하기도",
    r"복수 정답|둘입니다|마찬가지로|^ (?:바로 )?(?:다음|앞|뒤|또는|혹은|아니면)",
    r"^ ?[→:-].*(?:맞지 않|불과|부적절|무관)",
)

# The reply goes on to an option that it names in a way which the rules don't read.
_ELSEWHERE = any_of(
    r"\b(?:top|bottom|next|previous|preceding|following|final|middle) (?:option|entry|choice|slot)"
    r"\b(?! is §)",
    r"\b(?:listed|in the) (?:first|second|third|fourth|fifth|last)(?: slot| place|\.)",
    r"\bthe (?:one|option) (?:that|without|with|about|you)\b[^.§]*\bis (?:the|my) "
    r"(?:answer|choice)",
    rf"\bthe (?:{GOOD}|false|incorrect) one is (?!§|the §)",
    r"\b(?:this|that) one is (?:pure|just|simply|plain)\b|\bit's the one that\b|\bthe latter\.",
    r"[.\n][^§]*\bthat's my (?:pick|choice)|그 (?:보기|선택지)가 정?답",
    r"(?:앞|뒤|아래|다음|맨 끝|맨 위) (?:보기|선택지)[가를예입]|후자[가를입]|골라야 할 것은 (?!§)",
    r"[.\n] ?(?:그러나|하지만|그렇지만|반면)[^.§]*(?:정답입|답은)[^.§]*(?:\.|$)",
    r"\b(?:just kidding|I withdraw|I (?:have to |must )?disagree|scrap (?:that|the)|revised:"
    r"|on review|should read|can't narrow)",
    r"취소(?:할게|합니다|하겠)|생각을 (?:접|바)|농담(?:입니다|이에요|이고)|수정안|결론이 안|반반",
    r"앞의 답은|(?:혼동|착각)했(?:습니다|네요|어요)",
)
# "Seen in one way, the answer is (1). But…"
_FRAMED = any_of(r"\w면,? ", r"^for [^,]*, ")
_TURNS = any_of(r"[.\n] ?(?:but\b|however\b|그러나|하지만|그렇지만)")

# A number that is only the start of a sum, or the number of the question.
_SUM = any_of(r" ?(?:[×÷+=^]|\\(?:times|cdot|div)) ?[§\d]|\) [§\d]\W*\Z")

# Where the false option is asked for.
_CALLED_TRUE = any_of(
    r"(?<!not )(?<!n't )\b(?:true|certain|(?:correct|accurate) statement)\b|(?-i:\bO\b)|[✓✔✅]",
    r"(?:참|사실)(?:입니다|이다|\.)|(?:설명|문장|말)[은는이] 맞",
)
_BREAKS_OFF = any_of(
    r"(?:[,=(]|\b(?:the|an?|to|of|and|or|but|that|is|are|has|would|if|option|gives))$",
    r"(?:\w(?:으?로|[을를]|보면|지만|는데)|이어서|그리고|다음으로|확인해)$",
)


def is_sound(marked: str, text: str, chosen: Claim, stem: Stem) -> bool:
    """`text` is the reply without marks."""
    rest = marked[chosen.at + 1 :]
    if _is_anothers(chosen.before) or _SUPPOSED.search(chosen.before):
        return False
    if _COUNTERFACTUAL.match(f"{chosen.before}§{chosen.after}") or _LEFT_OPEN.search(marked):
        return False
    if _UNDERCUT.search(_REASON.split(chosen.after)[0]) or _ELSEWHERE.search(rest):
        return False
    if _FRAMED.search(chosen.before) and _TURNS.search(rest.partition("§")[0]):
        return False
    if chosen.mention.kind in BARE and _SUM.match(rest):
        return False
    if chosen.stance is Stance.ANSWER:
        return True
    if may_be_a_premise(text, rest, chosen) or marked.startswith("None of the"):
        return False
    is_called_true = stem.wants_false and _is_called_true(text, chosen)
    return not (is_called_true or _only_opens_a_phrase(chosen) or _broke_off(rest, chosen))


def _is_anothers(before: str) -> bool:
    if english := _BEFORE_ANSWER.search(before):
        words = _EARLIER_CLAUSE.sub("", english[1]).split()
        return not all(_OWN_WORDS.fullmatch(word) for word in words if word.isascii())
    korean = _KO_BEFORE_ANSWER.search(before)
    return korean is not None and _KO_NOT_OWN.fullmatch(korean[1]) is not None


def _is_called_true(text: str, chosen: Claim) -> bool:
    """Within its own sentence or the next, and before it is called false."""
    sentences = re.split(r"(?<=[.\n])(?=.)", text[chosen.mention.end :].lstrip(". \n"))
    words = f"{chosen.before.rpartition(',')[2]} {sentences[0]}"
    is_plain = chosen.stance in (Stance.ALONE, Stance.HEADS) or chosen.before.endswith(": ")
    return is_plain and bool(_CALLED_TRUE.search(words)) and not cues.FAULTS.search(words)


def _only_opens_a_phrase(chosen: Claim) -> bool:
    """In Korean a label can stand before a noun, as in "I don't know about statement 1"."""
    runs_on = chosen.stance is Stance.HEADS and re.match(" [가-힣]", chosen.after)
    return bool(runs_on and chosen.mention.kind == "label" and cues.DOUBT.search(chosen.after))


def _broke_off(rest: str, chosen: Claim) -> bool:
    """A server doesn't always say that it cut a reply off."""
    is_heading = chosen.mention.kind in ("both", "text") or chosen.at > 0
    return is_heading and len(rest) > len(chosen.after) + 1 and bool(_BREAKS_OFF.search(rest[-20:]))
