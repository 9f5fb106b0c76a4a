"""Set aside what only repeats the prompt, and any further question that a model invents."""

import re
from collections.abc import Sequence

from evaluation.asking.reading.normalize import plain_option

# A shorter line of the question could stand in a real answer by chance.
SHORTEST_ECHO = 10

LISTED = re.compile(r"\(?(\d{1,2}|[A-Za-z])(?:[.):]|번[.:]?) ?(.+)")
HEADING = r"(?:question|q|problem|context|statement|user|human|질문|문제|문항|상황|맥락|문맥|발화)"
NEW_QUESTION = re.compile(
    r"^\[?(?:next |다음 )?(?:question|q|problem|user|human|질문|문제|문항) ?\d{0,3} ?[:.\]]"
    r"|(?:^|(?<=\. ))(?:question|problem|질문|문제|문항) ?\d{1,3}(?:[:.]|$)",
    re.I | re.M,
)
FIRST_TWO = re.compile(r"(?:\([1A]\)|A\.).*\n(?:\([2B]\)|B\.)")
OPENS_WITH_ANSWER = re.compile(r"(?:answer|정답|답) ?:|\(?(?:\d|[a-z]\W?$)", re.I)
BARE_HEADING = re.compile(rf"^(?:{HEADING}|options|choices|보기|선택지) ?:? ?$", re.I | re.M)
QUESTION_END = re.compile(
    r"(?:\?|고르\w{1,3}\.?|_{2,}\.?|^(?:options|choices|보기|선택지):)$", re.I
)
ANSWER_LINE = re.compile(r"(?:answer|정답|답) ?:", re.I)
# An answer, and then a question in running text with an answer of its own.
ASKED_AND_ANSWERED = re.compile(
    r"((?:answer|정답|답)\W{0,3}\d[^?]{0,300}?[.\n] ?)(?:\d{1,3}\. )?[^.?\n]{3,200}\?"
    r"\s(?:answer|정답|답) ?:? ?\(?\d",
    re.I,
)
NOTHING_SAID = re.compile(r"\W*+(?:(?:answer|정답|답)\W*+)?", re.I)


def without_echo(text: str, *, question: str, options: Sequence[str]) -> str:
    for line in dict.fromkeys(question.splitlines()):
        echoes_option = any(plain_option(line) in option for option in options)
        if len(line) >= SHORTEST_ECHO and not echoes_option and not LISTED.fullmatch(line):
            text = text.replace(line, "")
    lines = [line for line in text.split("\n") if line]
    if len(lines) > 1 and _is_part_of(question, lines[-1], options):
        lines.pop()
    text = "\n".join(_without_listing(_with_headings(lines, options), options))
    if len(options) > 1:
        text = text.replace(_in_one_line(options), "")
    return BARE_HEADING.sub("", text).strip()


def _in_one_line(options: Sequence[str]) -> str:
    return " ".join(f"({place}) {option}" for place, option in enumerate(options, 1))


def _with_headings(lines: list[str], options: Sequence[str]) -> list[str]:
    """Mark a question that is not ours but offers our options, before they go as an echo."""
    first_two = [option.casefold() for option in options[:2]]

    def asks_anew(at: int) -> bool:
        if not (at and lines[at].endswith("?") and lines[at + 1 : at + 2]):
            return False
        listed = [_listed_text(line) for line in lines[at + 1 : at + 3]]
        return listed == first_two or lines[at + 1].startswith(_in_one_line(options[:2]))

    return [f"Question: {line}" if asks_anew(at) else line for at, line in enumerate(lines)]


def _is_part_of(question: str, line: str, options: Sequence[str]) -> bool:
    """Whether the line is an echo that broke off."""
    is_option = LISTED.fullmatch(line) or any(plain_option(line) in option for option in options)
    return len(line) >= SHORTEST_ECHO and not is_option and line in question


def says_nothing(text: str) -> bool:
    return NOTHING_SAID.fullmatch(text) is not None


def begins_listing(text: str, options: Sequence[str]) -> bool:
    lines = (f"({place}) {option}" for place, option in enumerate(options, 1))
    return "\n".join(lines).startswith(text.replace(".\n", "\n").rstrip("."))


def _without_listing(lines: list[str], options: Sequence[str]) -> list[str]:
    wanted = [option.casefold() for option in options]
    texts = [_listed_text(line) for line in lines]
    kept, at = [], 0
    while at < len(lines):
        if len(wanted) > 1 and texts[at : at + len(wanted)] == wanted:
            at += len(wanted)
        else:
            kept.append(lines[at])
            at += 1
    return kept


def _listed_text(line: str) -> str:
    listed = LISTED.fullmatch(line)
    return (listed[2] if listed else line).rstrip(".! ").strip('"').rstrip(".!").casefold()


def further_question(text: str, options: Sequence[str]) -> int | None:
    """Where a question that is not ours begins. Ours was taken out as an echo."""
    heading = NEW_QUESTION.search(text, 1)
    asked = ASKED_AND_ANSWERED.match(text)
    starts = [heading and heading.start(), asked and asked.end(1), _foreign_listing(text, options)]
    return min((start for start in starts if start is not None), default=None)


def _foreign_listing(text: str, options: Sequence[str]) -> int | None:
    lines, start = text.split("\n"), 0
    for at, line in enumerate(lines):
        following = lines[at + 1 : at + 3]
        if at and following and following[0].startswith("(1) "):
            # The options may share a line.
            following = [*re.split(r" (?=\([23]\) )", following[0]), *following[1:]][:2]
        if _lists_others(following, options) and (
            QUESTION_END.search(line) or _stands_as_example(lines, at, options)
        ):
            return start
        start += len(line) + 1
    return None


def _lists_others(lines: list[str], options: Sequence[str]) -> bool:
    if len(lines) < 2 or not FIRST_TWO.match("\n".join(lines)):
        return False
    pairs = zip(options, lines, strict=False)
    return not all(option.casefold() in line.casefold() for option, line in pairs)


def _stands_as_example(lines: list[str], at: int, options: Sequence[str]) -> bool:
    """Whether the list after this line stands between two answers, as an example's does."""
    following = (line for line in lines[at + 1 : at + 30] if not LISTED.fullmatch(line))
    opens = OPENS_WITH_ANSWER.match(lines[0]) or _listed_text(lines[0]) in map(str.lower, options)
    return bool(at and opens and ANSWER_LINE.match(next(following, "")))
