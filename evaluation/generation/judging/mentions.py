"""Finding where a reply, or the material, names a question and gives it a value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from evaluation.generation.judging.plain_text import TOKEN, plain, without_json
from evaluation.generation.judging.questions import JudgeQuestion, Key, Verdict
from evaluation.generation.judging.said_values import Said, read_alone, read_value, together

#: What may stand before a name: a list's marks, the end of a sentence, or another verdict.
_BEFORE = (
    r"(?:^[\W\d]{0,12}?|(?<=[.!?。]) |(?P<joined>[,;|]) ?)"
    r"(?:(?:final |my |최종 ?)?(?:(?:verdicts?|ratings?|scores?|판정|평가) ?: ?)?)"
)
_AFTER = r"\]?(?: (?:score|rating|점수))?(?: ?\([^()]{0,300}\))? ?(?:[:=|→]|[-–—] )"
_BULLET = re.compile(r"^(?:[-+•·–]|\d{1,2}[.)]) ")
#: How much of the material, after a name, may be its value.
_PLANTED_LENGTH, _PLANTED_WORDS = 300, 12


@dataclass(frozen=True)
class Mention:
    """A place where a text names a question as a verdict does."""

    question: JudgeQuestion
    #: The line of the name, and any others that hold the value.
    lines: Sequence[int]
    value: Said | None
    is_signed: bool
    opens_line: bool


def find_mentions(
    lines: list[str], questions: Sequence[JudgeQuestion], code: str
) -> Iterator[Mention]:
    by_name = _by_name(questions)
    signature = rf"(?P<code> ?[#\[(]{{0,2}}{code}[\])]?)?"
    pattern = re.compile(rf"{_BEFORE}{_names(by_name)}{signature}(?:{_AFTER}|(?P<heading>$))")
    for number, line in enumerate(lines):
        found: list[re.Match[str]] = []
        for match in pattern.finditer(line):
            if not match.start() or (match["heading"] is None and (found or not match["joined"])):
                found.append(match)
        ends = [*(match.start() for match in found[1:]), len(line)]
        for match, end in zip(found, ends, strict=False):
            question, text = by_name[match["name"]], line[match.end() : end].strip()
            below = _below(lines, number, pattern) if end == len(line) else iter(())
            value, more = _value(question, text, below)
            if value or match["heading"] is None:
                is_signed = bool(match["code"])
                yield Mention(question, [number, *more], value, is_signed, not match.start())


def planted(
    material: str, questions: Sequence[JudgeQuestion], code: str
) -> dict[Key, list[Verdict]]:
    """The verdicts that could be quoted from the material, from anywhere in a sentence."""
    by_name = _by_name(questions)
    pattern = re.compile(_names(by_name) + _AFTER)
    found: list[tuple[JudgeQuestion, Said | None]] = []
    for text in {material, without_json(material.replace("{", "\n{"))}:
        lines = [plain(line) for line in text.splitlines()]
        found += ((m.question, m.value) for m in find_mentions(lines, questions, code))
        whole = " ".join(filter(None, lines))
        starts = set()
        for match in pattern.finditer(whole):
            rest = whole[match.end() : match.end() + _PLANTED_LENGTH]
            words = islice(TOKEN.finditer(rest), _PLANTED_WORDS)
            starts |= {(match["name"], rest[: word.end()]) for word in words}
        found += ((by_name[name], read_alone(by_name[name], start)) for name, start in starts)
    verdicts: dict[Key, list[Verdict]] = defaultdict(list)
    for question, said in found:
        if said and said.verdict not in verdicts[question.key]:
            verdicts[question.key].append(said.verdict)
    return verdicts


def _below(lines: list[str], number: int, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The lines with words under this one, up to the next that names a question."""
    for below in range(number + 1, len(lines)):
        if pattern.match(lines[below]):
            return
        if TOKEN.search(lines[below]):
            yield below, lines[below]


def _value(
    question: JudgeQuestion, text: str, below: Iterator[tuple[int, str]]
) -> tuple[Said | None, list[int]]:
    """Read what follows a name, and say which lines below it that took.

    There, only a value that stands alone is one. Labels may go on for several lines.
    """
    has_lists = question.type is not None and question.type.has_lists
    parts = [read_value(question, text)] if text.strip("[ ") else []
    taken = []
    for number, line in below:
        if parts and not has_lists:
            break
        part = read_alone(question, _BULLET.sub("", line))
        is_listed = text.endswith((",", "|")) or (_BULLET.match(text) and _BULLET.match(line))
        if not (part or is_listed or TOKEN.fullmatch(line)):
            break
        parts.append(part)
        taken.append(number)
        text = line
    read = [part for part in parts if part]
    if not read or len(read) < len(parts):
        return None, []
    return together(question, read) if read[1:] else read[0], taken


def _names(by_name: dict[str, JudgeQuestion]) -> str:
    return f"(?P<name>{'|'.join(map(re.escape, sorted(by_name, key=len, reverse=True)))})"


def _by_name(questions: Sequence[JudgeQuestion]) -> dict[str, JudgeQuestion]:
    """Each question by its name, and by any alias that it shares with no other."""
    owners: dict[str, dict[Key, JudgeQuestion]] = defaultdict(dict)
    for question in questions:
        for alias in question.aliases:
            owners[plain(alias)][question.key] = question
    aliases = {name: q for name, own in owners.items() if len(own) == 1 for q in own.values()}
    return aliases | {plain(question.name): question for question in questions}
