"""Bring a reply, a question or an option to plain text, so that the rules meet one spelling."""

import re
import unicodedata
from functools import lru_cache

from evaluation.asking.reasoning import split_reasoning

# Stands for a mention of an option in the text that the later rules match.
MARK = "§"

CIRCLED = re.compile("[①-⑳⓵-⓾❶-➓]")
SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
CHARACTERS = str.maketrans(
    {"‘": "'", "’": "'", "−": "-", "–": "-", "—": " - ", "。": ". ", "、": ",", "\r": "\n"}
    | dict.fromkeys("“”「」『』", '"')
    | dict.fromkeys(f"{MARK}`$\u200b\ufeff\ufe0f\u20e3", "")
)
THOUGHT = re.compile(r"<(think|thinking|thought|reasoning|scratchpad|생각)>.*?(?:</\1>|\Z)", re.S)
WHICH = r"(?:(?:final|correct|best|selected|chosen|predicted)[_ ]?)?"
ANSWER_KEY = (
    rf"{WHICH}(?:answer|choice|option|label|selection|prediction)(?:_?text)?|selected|정답|답변?"
    r"|선택"
)
# The value of such a key is a label, even where an option's text is the same number.
LABEL_KEY = (
    rf"{WHICH}(?:choice|option|(?:answer|choice|option)_?(?:number|num|no|id))"
    r"|(?:(?:정답|선택지|보기)_?)?번호"
)
# Fields beside the answer, whose numbers are no verdicts.
SIDE_KEY = (
    r"value|값|confidence|certainty|probability|runner[-_ ]?up|second[_ ]choice|rejected|확신도"
    r"|신뢰도|sources?|references?|출처"
)
# It leaves a verdict as it is, though it has the "but" and the "not" of a rejection.
UNSURE = (
    r",? (?:(?:al)?though|but) I(?:'m not| am not| can't \w+(?: for)?) (?:\w+%? )?(?:sure|certain)"
    r"(?=\.|$)|(?<=니다)만,? (?:확실하|확신하?)\w* (?:않|없|못)\w+"
)
MARKUP = [
    (re.compile(pattern, re.I | re.M), plain)
    for pattern, plain in [
        (r"[^\S\n]+", " "),
        (r"~~[^~\n]{1,200}~~", ""),
        (r"\\(?:text|math)(?:bf|rm|it)?\{([^{}]{0,200})\}", r"\1"),
        (r"(?<=\d)(?:\{,\}|,?\\[,;! ])(?=\d{3})", ","),
        (r"\\[()\[\]]|\\(?=[ \d%])", ""),
        (r"\\(?:begin|end)\{[a-z]{1,20}\*?\}", "\n"),
        (r"\\(?:boxed|fbox)\{((?:[^{}]|\{[^{}]{0,50}\}){1,200})\}", r" Answer: \1"),
        (rf"<(?:{ANSWER_KEY})>", "\nAnswer: "),
        (r"</?(?:b|i|u|em|strong)>", ""),
        (r"</?[a-z_가-힣]{1,20}/?>|[<\[]\|\w{1,20}\|[>\]]|\[/?INST\]", "\n"),
        (rf"[\"'](?:{LABEL_KEY})[\"'] ?: ?[\"']?(\d{{1,2}})\b", r"\nAnswer: (\1)"),
        (rf"[\"'](?:{ANSWER_KEY})[\"'] ?:", "\nAnswer:"),
        (r", ?(?=\s?\s?\"\w{1,30}\" ?:)", "\n"),
        (r"(?<=\d)\*(?=\d)", "×"),
        (r"\b(option|choice)_(?=\d)", r"\1 "),
        (r"\*+|__+|(?<!\w)_|_(?!\w)", ""),
        (r"^ ?(?:#{1,6} |[-•>] )", ""),
        (rf"^ ?[\"']?(?:{SIDE_KEY})[\"']? ?:[^\n]{{0,20}}$", ""),
        (r"\A\s*(?:assistant|response|output|ai|model|응답|출력)(?: ?:|\n)\s*", ""),
        (r"(?<=\d)(?=(?-i:Human|User):)", "\n"),
        (r"^\[ \] (.{1,200})$", r"\1 ☐"),
        (r"^\[[xv✓]\] (.{1,200})$", r"\1 ☑"),
        (r"(?<=[가-힣])(?: ?[\u1100-\u1175]{2,}|~+| ?[🌀-🫿]+) (?!이?라)", ". "),
        (r"^ ?option ?[:=] ?(\d{1,2})$", r"Answer: (\1)"),
        (r"<(\d{1,2})>", r"(\1)"),
        (r"∴|\\therefore\b", "So "),
        (rf"\[(?:{SIDE_KEY})\][^\n]{{0,10}}$", ""),
        (r"(?<=답 번호: )(\d{1,2})(?![\d번])", r"(\1)"),
        (UNSURE, ""),
        (r"^ ?(?:label|solution|answer_(?:number|text)) ?:", "Answer:"),
        (r"\A\s*(?-i:A): ?(?=\S)", ""),
        (r"^ ?\| ?(\d{1,2}) ?\|", r"(\1) |"),
        (r"\[(?:해설|풀이|이유|근거)\]", "해설:"),
        (r"[\[【]((?:정답|답|answer))[\]】]:?", r"\1: "),
        (r"^ ?(정답|답|answer) ?(?:\)|[=-]?>|[→⇒▶])", r"\1: "),
        (r"(?<=[^\W\d]{2})\.\)", ")"),
        (r" +", " "),
        (r"^ | $", ""),
        (r"\n{3,}", "\n\n"),
    ]
]


def plain(text: str) -> str:
    # NFKC alone would turn a circled label into a bare number, and 2² into 22.
    text = CIRCLED.sub(lambda found: f"({unicodedata.numeric(found[0]):.0f})", text)
    text = SUPERSCRIPTS.sub(r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n").translate(CHARACTERS)
    for pattern, replacement in MARKUP:
        text = pattern.sub(replacement, text)
    return text.strip()


@lru_cache(maxsize=4096)
def plain_option(text: str) -> str:
    return " ".join(plain(text).split()).rstrip(".!。 ").strip('"').rstrip(".!")


def without_thoughts(reply: str) -> str:
    """What a reasoning model said aloud, wherever in the reply it stopped to think."""
    return THOUGHT.sub("\n", split_reasoning(reply).answer)
