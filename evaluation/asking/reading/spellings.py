"""The ways in which a reply may spell an option's text and still mean just that text."""

import re
from unicodedata import normalize

CARDINALS = "one two three four five six seven eight nine ten"
KOREAN_CARDINALS = "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열"
SAME = [
    ("cannot", "can't", "can not"),
    ("will not", "won't"),
    *(
        (f"{verb} not", f"{verb}n't")
        for verb in ("do", "does", "did", "is", "are", "was", "has", "have", "would", "should")
    ),
    *((f"{who} is", f"{who}'s") for who in ("he", "she", "it")),
    ("they are", "they're"),
    ("것이", "게"),
    ("것을", "걸"),
]
SPELLINGS = {form: "|".join(forms) for forms in SAME for form in forms}
# "He is not" is taken as "He" and "is not".
PIECE = re.compile(rf"(?:{'|'.join(SPELLINGS)})(?! not\b)(?!\S)|\S+", re.I)
# "20cm" is also written "20 cm", "6,000" as "6000", and "3·1" as "3.1".
LOOSE = [(r"(?<=\d)(?=[a-z가-힣])", " ?"), (r"(?<=\d),?(?=(?:\d{3}){1,4}\b)", ",?"), ("·", "[·.]")]
# What makes digits part of a longer number, or of a formula.
NUMBER_START = r"(?<![\w^/√])(?<!\d[.,'])(?<![\w}]\{)"
NUMBER_END = r"(?![\da-z^\\{π√]|[.,:/'-]\d)"
TITLES = "대왕|장군|선생|임금|황제|작가|시인|박사|대통령"
COUNT = re.compile(r"([1-9]|10) ?([가-힣]{1,2})?")

# A Hangul syllable's code is that of its open form plus the number of its final consonant.
FINALS, NIEUN, BIEUP = 28, 4, 17


def text_pattern(option: str) -> str:
    pieces = [_piece(piece) for piece in PIECE.findall(option)]
    if len(pieces) > 1 and re.search("[가-힣]다$", option):
        pieces[-1] = _with_polite_endings(option.split()[-1])
    body = (" ?" if re.search(r"[가-힣=]|^\d+ ", option) else " (?:the )?").join(pieces)
    if re.fullmatch("[가-힣]{4,8}", option):
        body = " ?".join(option)
    if len(option) == 1 and option.isalpha():
        body = f"(?-i:{body})"
    start = NUMBER_START if option[0].isdigit() else r"(?<!\w)"
    end = rf"{NUMBER_END}(?! ?번)" if option[-1].isdigit() else ""
    if re.fullmatch("[가-힣]{2,4}", option):
        body += f"(?: ?(?:{TITLES}))?"
    if re.match("(?!(?:The|An?) )[A-Z][a-z]", option) and len(pieces) <= 2:
        body = f"(?:the )?{body}"
    if option.startswith("The ") and option[4:5].isupper():
        body = f"(?:the )?{body.removeprefix('The ')}"
    elif re.fullmatch("(?:The|An?) [a-z]{3,}", option):
        body = f"(?:(?:the|an?) )?{option.split()[1]}"
    body = "|".join([body, *_in_words(option)])
    return rf"{start}(?<!^-)(?:{body})(?![a-z\d^]|'[a-z]|[.,/]\d){end}"


def _piece(piece: str) -> str:
    forms = SPELLINGS.get(piece.lower())
    if forms:
        return f"(?:{forms})"
    pattern = re.escape(piece)
    for written, either in LOOSE:
        pattern = re.sub(written, either, pattern)
    return re.sub("[À-ž]", lambda found: f"[{found[0]}{normalize('NFD', found[0])[0]}]", pattern)


def _with_polite_endings(word: str) -> str:
    stem = word.removesuffix("다")
    final = (ord(stem[-1]) - ord("가")) % FINALS
    root = _root(stem, final)
    if final in (0, NIEUN) and not stem.endswith("는"):
        polite = [f"{stem[:-1]}{chr(ord(stem[-1]) - final + BIEUP)}니다"]
    else:
        polite = [root + ending for ending in ("습니다", "어요", "아요", "네요", "음")]
    polite += [root + ending for ending in ("는 것입니다", "는 것이다", "고 있습니다", "고 있다")]
    polite.append(f"{root}는 것")
    return f"(?:{'|'.join(map(re.escape, [word, *polite]))})"


def _root(stem: str, final: int) -> str:
    """The verb without its mark of the present tense."""
    if stem.endswith("는"):
        return stem[:-1]
    return stem[:-1] + chr(ord(stem[-1]) - NIEUN) if final == NIEUN else stem


def _in_words(option: str) -> list[str]:
    count = COUNT.fullmatch(option)
    if not count or option == "1":
        # "One" is too often a pronoun.
        return []
    at, counter = int(count[1]) - 1, count[2]
    if counter:
        return [f"{KOREAN_CARDINALS.split()[at]} ?{counter}(?!째)"]
    return [f"{CARDINALS.split()[at]}(?!-)"]
