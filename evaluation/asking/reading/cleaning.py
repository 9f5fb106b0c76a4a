"""Bring a reply, a question or an option to plain text, so that the rules meet one spelling."""

import re
import unicodedata

# Stands for a mention of an option in the text that the later rules match.
MARK = "§"

CIRCLED = re.compile("[①-⑳⓵-⓾❶-➓]")
SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
CHARACTERS = str.maketrans(
    {"‘": "'", "’": "'", "−": "-", "–": "-", "—": " - ", "。": ".", "、": ",", "\r": "\n"}
    | dict.fromkeys("“”「」『』", '"')
    | dict.fromkeys(f"{MARK}`$\u200b\ufeff\ufe0f\u20e3", "")
)
THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning|scratchpad)>", re.I)
THOUGHT_START = re.compile(r"<(?:think|thinking|thought|reasoning|scratchpad)>", re.I)
ANSWER_KEY = r"(?:(?:final|correct|best|selected)[_ ]?)?(?:answer|choice|option|label)|정답|답변?"
BEST_FIRST = (
    r"(?:most(?: likely)? to least(?: likely| plausible)?|best to worst|높은 순서?(?:대?로)?)\)?"
)
RANKED = r"\(?\d{1,2}[)번]?"
MARKUP = [
    (re.compile(pattern, re.I | re.M), plain)
    for pattern, plain in [
        (r"[^\S\n]+", " "),
        (r"~~[^~\n]{1,200}~~", ""),
        (r"\\(?:text|math)(?:bf|rm|it)?\{([^{}]{0,200})\}", r"\1"),
        (r"\\[()\[\]]|\\(?= )", ""),
        (r"\\(?:boxed|fbox)\{((?:[^{}]|\{[^{}]{0,50}\}){1,200})\}", r" Answer: \1"),
        (rf"<(?:{ANSWER_KEY})>", "\nAnswer: "),
        (r"</?(?:b|i|u|em|strong)>", ""),
        (r"</?[a-z_]{1,20}/?>|<\|\w{1,20}\|>", "\n"),
        (rf"[\"'](?:{ANSWER_KEY})[\"'] ?:", "\nAnswer:"),
        (r", ?(?=\s?\s?\"\w{1,30}\" ?:)", "\n"),
        (r"(?<=\d)\*(?=\d)", "×"),
        (r"\*+|__+|(?<!\w)_|_(?!\w)", ""),
        (r"^ ?(?:#{1,6} |[-•>] )", ""),
        (r"[\[【]((?:정답|답|answer))[\]】]:?", r"\1: "),
        (r"^ ?(정답|답|answer) ?(?:\)|[=-]?>|[→⇒▶])", r"\1: "),
        (rf"{BEST_FIRST}: ?({RANKED})(?: ?[,>] ?{RANKED}){{1,20}}", r"\nMost likely: \1"),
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


def plain_option(text: str) -> str:
    return " ".join(plain(text).split()).rstrip(".!。 ").strip('"').rstrip(".!")


def without_thoughts(reply: str) -> str:
    """What a reasoning model said aloud. Some servers drop the opening tag."""
    return THOUGHT_START.split(THOUGHT_END.split(reply)[-1])[0]
