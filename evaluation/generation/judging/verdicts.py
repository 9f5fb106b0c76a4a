"""Reading a judge's verdicts from its reply. What is in doubt is no verdict."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.generation.judging.doubts import is_disowned, is_taken_back
from evaluation.generation.judging.mentions import Mention, find_mentions, planted
from evaluation.generation.judging.plain_text import TOKEN, plain, without_json
from evaluation.generation.judging.questions import JudgeQuestion, Key, Verdict

_BLOCK_QUOTE = re.compile(r"^[^\w\n]{0,8}?(?<![-=<])>.*", re.MULTILINE)


@dataclass(frozen=True)
class Reading:
    verdicts: dict[Key, Verdict]
    #: The reply without the lines that hold nothing but verdicts.
    reason: str
    #: Whether a line was passed over because the material has it too.
    has_quotation: bool


def read_verdicts(
    reply: str, questions: Sequence[JudgeQuestion], *, material: str, code: str
) -> Reading:
    """Read the judge's last word on each question.

    A verdict that the material has too may be a quotation. It counts only if it is signed with the
    `code`, which the material doesn't hold.
    """
    own_words = _BLOCK_QUOTE.sub(" ", reply)
    text = without_json(own_words)
    lines = [plain(line) for line in text.splitlines()]
    mentions = list(find_mentions(lines, questions, code))
    valued = {n for m in mentions if m.value for n in m.lines}
    prose = [n for n, line in enumerate(lines) if n not in valued and TOKEN.search(line)]
    quotable = planted(material, questions, code)
    by_key = defaultdict(list)
    for mention in mentions:
        by_key[mention.question.key].append(mention)

    def is_quoted(m: Mention) -> bool:
        return bool(m.value and not m.is_signed and m.value.verdict in quotable[m.question.key])

    verdicts, has_quotation = {}, False
    for key, own in by_key.items():
        own = [m for m in own if m.is_signed] or own
        last = own[-1]
        said, at = last.value, last.lines[0]
        if said is None:
            continue
        if is_quoted(last):
            has_quotation = True
            continue
        if said.verdict is not None and is_disowned([lines[n] for n in prose if n < at]):
            continue
        if is_taken_back(last.question, said, [lines[n] for n in prose if n > at]):
            continue
        differing = [
            m.lines[0]
            for m in own
            if m.value and m.value.verdict != said.verdict and not is_quoted(m)
        ]
        # A change of mind is clear if it was argued for, and ends the reply.
        if not differing or (prose and max(differing) < prose[-1] < at):
            verdicts[key] = said.verdict

    bare = {n for m in mentions if m.opens_line for n in m.lines}
    bare -= {n for m in mentions if not m.value or m.value.has_remark for n in m.lines}
    if text == own_words:
        reason = "\n".join(line for n, line in enumerate(reply.splitlines()) if n not in bare)
    else:
        reason = reply if any(lines[n] != "json" for n in prose) else ""
    reason = re.sub(r"```\w*\s*```", "", reason).strip()
    return Reading(verdicts, reason if TOKEN.search(reason) else "", has_quotation)
