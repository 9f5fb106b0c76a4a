"""Keeping a model's reasoning apart from its answer, since it would give the model away."""

import re
from dataclasses import dataclass

_NAMES = (
    "think",
    "thinking",
    "thought",
    "reasoning",
    "scratchpad",
    "seed:think",
    "mm:think",
    "생각",
)
_HARMONY_FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"
#: The closing tag for each opening one.
_REASONING_TAGS = {f"<{name}>": f"</{name}>" for name in _NAMES} | {
    "[think]": "[/think]",  # Magistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|begin_of_thought|>": "<|end_of_thought|>",  # OpenThinker
    "<|start_thinking|>": "<|end_thinking|>",  # Command A
    "<|channel>thought": "<channel|>",  # Gemma
    "<|channel|>analysis<|message|>": _HARMONY_FINAL,  # gpt-oss
}
#: What some of those models then put around their answer.
_ANSWER_TAGS = {f"<{name}>": f"</{name}>" for name in ("answer", "response", "output")} | {
    "<|begin_of_solution|>": "<|end_of_solution|>",
    "<|start_response|>": "<|end_response|>",
}
# What is left of gpt-oss's tags when a server drops special tokens, and what Ollama prints.
_IN_WORDS = re.compile(
    r"\s*(?:analysis|Thinking\.\.\.)(.*?)(?:assistantfinal|\.\.\.done thinking\.)(.*)", re.DOTALL
)

# Unicode's case folding would match tags that `str.lower` doesn't find in the tables.
_ANY_CASE = re.IGNORECASE | re.ASCII
_OPENING, _CLOSING = (
    "|".join(map(re.escape, tags)) for tags in (_REASONING_TAGS, _REASONING_TAGS.values())
)
_LEADING = re.compile(rf"[\s\ufeff]*({_OPENING})", _ANY_CASE)
_ANY_CLOSING = re.compile(_CLOSING, _ANY_CASE)
#: Looking for these is twenty times as quick as looking for the tags that they begin.
_BRACKETS = {tag[0] for tag in _REASONING_TAGS.values()}
_CODE_OR_TAG = re.compile(
    # Within a line, three backticks that are only spoken of open no code.
    r"^[ \t]*```.*?(?:```|\Z)|```\w*\r?\n.*?```|^~~~.*?(?:^~~~|\Z)|```[^`\n]*```|`[^`\n]*`"
    rf"|(?P<opens>{_OPENING})|(?P<closes>{_CLOSING})",
    _ANY_CASE | re.DOTALL | re.MULTILINE,
)
#: What follows a tag that is itself the subject of a sentence.
_SPOKEN_OF = re.compile(
    r" (?:tags?|tokens?|blocks?|is|are|marks?|opens|closes|ends)\b"
    r"| ?(?:태그|标签|標籤|タグ)|[은는을를로] |[.,;:)](?:\s|\Z)"
)
_BEFORE_MENTION = re.compile(r"(?:[\w,:] |    |\t)\Z")
_AFTER_MENTION = re.compile(r" [^\W\d]|\s*\Z")
_QUOTES = "\"'`“”‘’«»「」"


@dataclass(frozen=True)
class Parts:
    answer: str
    thinking: str
    #: The reasoning never closes, so there is no answer.
    unfinished: bool = False


def split_reasoning(reply: str, thinking: str = "") -> Parts:
    """Move the reasoning that opens a reply to the end of `thinking`.

    The opening tag may be missing, as when a chat template has put it in the prompt.
    A reply without reasoning is returned exactly.
    """
    if bare := _IN_WORDS.match(reply):
        return Parts(bare[2].lstrip(), _joined([thinking, bare[1]]))
    thoughts: list[str] = []
    at, is_regular = 0, True
    while True:
        opening = _LEADING.match(reply, at)
        if opening and _SPOKEN_OF.match(reply, opening.end()):
            break
        start = opening.end() if opening else at
        if not opening:
            closing = _lone_closing(reply, at)
        elif not (is_regular and (closing := _closing_of(opening))):
            # A stray backtick hides the tag, or it has another name. One such search is enough.
            closing, is_regular = _ANY_CLOSING.search(reply, start), False
        if opening and not closing:
            return Parts("", _joined([thinking, *thoughts, reply[start:]]), unfinished=True)
        if not closing or _SPOKEN_OF.match(reply, closing.end()):
            break
        thoughts.append(reply[start : closing.start()])
        at = closing.end()
    if not thoughts:
        return Parts(reply, thinking)
    return Parts(_unwrapped(reply[at:]), _joined([thinking, *thoughts]))


def _closing_of(opening: re.Match[str]) -> re.Match[str] | None:
    """Find the tag's own closing one, outside code and not spoken of."""
    reply, wanted = opening.string, _REASONING_TAGS[opening[1].lower()]
    for found in _CODE_OR_TAG.finditer(reply, opening.end()):
        if found[0].lower() == wanted and not _is_mention(found):
            return found
    return None


def _lone_closing(reply: str, start: int) -> re.Match[str] | None:
    """Find the first closing tag that is neither code, nor spoken of, nor one of a pair."""
    if not any(map(reply.__contains__, _BRACKETS)) or not _ANY_CLOSING.search(reply, start):
        return None
    opened = set()
    for found in _CODE_OR_TAG.finditer(reply, start):
        tag = found[0].lower()
        if found["opens"] and not _SPOKEN_OF.match(reply, found.end()):
            opened.add(_REASONING_TAGS[tag])
        elif tag in opened:
            opened.remove(tag)
        elif found["closes"] and not _is_mention(found):
            return found
    return None


def _is_mention(tag: re.Match[str]) -> bool:
    """Whether the tag stands in quotes, or inside a sentence."""
    text, (start, end) = tag.string, tag.span()
    before, after = text[max(start - 4, 0) : start], text[end : end + 2]
    if before and after and before[-1] in _QUOTES and after[0] in _QUOTES:
        return True
    goes_on = _AFTER_MENTION.match(text, end) and not after[1:].isupper()
    return bool(_SPOKEN_OF.match(text, end) or (_BEFORE_MENTION.search(before) and goes_on))


def _unwrapped(answer: str) -> str:
    bare = answer.strip().removesuffix("<|return|>")
    for opening, closing in _ANSWER_TAGS.items():
        if bare[: len(opening)].lower() == opening:
            inner, *rest = re.split(re.escape(closing), bare[len(opening) :], flags=_ANY_CASE)
            if not any(rest):
                return inner.strip()
    # The first line keeps its indentation, which may make it code.
    return re.sub(r"\A(?:\s*\n|\s+)", "", answer.removesuffix("<|return|>"))


def _joined(thoughts: list[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, map(str.strip, thoughts))))
