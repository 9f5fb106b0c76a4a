"""Tell English and Korean replies from others, whose denials the rules would not see."""

import re

# Common English words that are no words of other languages, and then some that are.
_ENGLISH = re.compile(
    r"the|and|that|this|these|it|its|not|with|which|what|who|would|should|could|must|than|then|she"
    r"|they|you|there|their|his|from|ha(?:s|ve)|does|were|been|if|one|only|both|either|because|since"
    r"|thus|therefore|hence|answer|choice|choose|pick|think|guess|going|means?|meant|right|wrong"
    r"|maybe|cannot|each|between|through|towards?|too|about|most|some|gives?|given|number|know|many"
    r"|\w+(?:n't|'ll|'ve|ely|bly|lly|sly|rly|tly|gly|ght)|[a-z]{3,}[^hi]ed|i'[dm]|(?:it|that|let)'s"
    r"|being|[가-힣]+"
)
_SHARED = re.compile(
    r"is|are|was|be|of|to|in|on|at|as|an|by|for|or|but|so|no|he|her|we|me|my|go|say|also|will"
    r"|options?|(?:in)?correct|true|false|final|best|fits|yes|ok|sure|sorry|all|far|prefer|edit"
    r"|remain|high|enough|idea|total|left|meaning|making|whereas|while|literal|worst|ans"
)
# Other scripts count by the letter, since some have no spaces. Greek letters alone are symbols.
_WORD = re.compile(r"[가-힣]+|[a-zß-ɏḀ-ỿ][a-zß-ɏḀ-ỿ']+|[ά-ώ]{3,}|(?P<other>[^\W\d\x00-Ͽᄀ-ᇿḀ-ỿ])")
# Formulas, quotations, and Korean's glosses in Chinese characters.
_NOT_PROSE = re.compile(r"\\\w+|\"[^\"\n]{0,200}\"|(?<=[가-힣])\([^()]{1,20}\)|\b[a-z]{1,3}\d")
_WORDS_PER_ENGLISH = 10

_LABELLED = re.compile(r"(?:^|(?<=[.!?] ))(?P<word>[^\n§:.,]{1,40}?) ?:\s?\W?§", re.M)
# "Answer", "choice" and "result", and words beside them. Any other word may reject the label.
_SAYS_ANSWER = re.compile(
    r"(?i)(?:(?:answer|choice|verdict|prediction|conclusion|antwo+rt|antwoord|lösung|wahl|ergebnis"
    r"|r[eé]s(?:puesta|posta|ultat|ultado|ult)|réponse|choix|risposta|scelta|răspuns|solu[ct]i[oó]n"
    r"|op(?:tion|ción|ção|zione)|svar|vastaus|vastus|válasz|odpowiedź|odpověď|odpoveď|odgovor|cevap"
    r"|yanıt|atsakymas|atbilde|jawa[bp]an|sagot|jibu|đáp án|câu|trả lời|ответ|відповідь|отговор"
    r"|одговор|απάντηση|תשובה|(?:ال)?(?:[إا]جابة|جواب|صحيحة?)|پاسخ|उत्तर|जवाब|উত্তর|பதில்|ค..?ตอบ|答案?"
    r"|[回解]答|答え|正解|[选選][择擇项項択]|正[确確]的?|最[终終]的?|[是为為は]|所以|因此|我的|final?e?"
    r"|corre[ct]{1,2}[aeo]?|richtige?|endgültige|bonne|juiste|poprawna|правильный|верный|doğru|đúng"
    r"|benar|akhir|die|meine|het|la|m[ai]|a|ist?|est?|[éè]|lautet|decision|selection|reponse) ?)+"
)


def is_foreign(marked: str) -> bool:
    """Whether the words around a reply's mentions are neither English nor Korean."""
    found = list(_WORD.finditer(_NOT_PROSE.sub(" ", marked.lower())))
    words = [word[0] for word in found if not _SHARED.fullmatch(word[0])]
    known = sum(_ENGLISH.fullmatch(word) is not None for word in words)
    if known < sum(word["other"] is not None for word in found):
        return True
    shared = {word[0] for word in found} - set(words)
    return known * _WORDS_PER_ENGLISH < len(words) and len(words) >= len(shared)


def closes_with_label(marked: str, places: list[int | None]) -> bool:
    """Whether the reply ends in `Answer: label`, and gives no other of `places` in that form."""
    lines = list(_LABELLED.finditer(marked))
    if not lines or re.search(r"[\w§?]", marked[lines[-1].end() :]):
        return False
    ends = {line.end() for line in lines}
    marks = zip(re.finditer("§", marked), places, strict=True)
    given = {place for mark, place in marks if mark.end() in ends}
    return len(given) == 1 and bool(_SAYS_ANSWER.fullmatch(lines[-1]["word"]))
