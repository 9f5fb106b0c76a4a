"""What a judge reads: the desk's blind page, with every fold open, as blocks of text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256

from evaluation.assessing.blinding import (
    BlindAnswer,
    BlindDocument,
    BlindHistory,
    BlindMessage,
    BlindStep,
    BlindTask,
    BlindUnit,
    Fold,
)

#: A heading, which is ours or the lead's, and a text, which may be anybody's.
_Block = tuple[str, str]

_CODE_LENGTH = 12
_SPEAKERS = {"system": "System message", "user": "User", "assistant": "Assistant"}


@dataclass(frozen=True)
class Material:
    blocks: tuple[_Block, ...]

    @classmethod
    def of(cls, page: BlindTask) -> "Material":
        return cls(tuple(_blocks(page)))

    @property
    def text(self) -> str:
        return "\n".join(text for _heading, text in self.blocks)

    @property
    def code(self) -> str:
        """A word that the material doesn't hold, so that it can forge nothing which bears it."""
        text = code = self.text.casefold()
        while code in text:
            code = sha256(code.encode()).hexdigest()[:_CODE_LENGTH]
        return code

    @property
    def marked_off(self) -> str:
        code = self.code
        return "\n\n".join(f"<<<{code} {h}>>>\n{text}\n<<<{code} end>>>" for h, text in self.blocks)


def _blocks(page: BlindTask) -> Iterator[_Block]:
    unit, [item] = page.unit, page.items
    answers = item.answers or [BlindAnswer(BlindMessage("assistant", t)) for t in item.texts]
    names = ["Answer A", "Answer B"] if answers[1:] else [unit.headings.get("answer") or "Answer"]
    yield from _history(unit.opening)
    yield from _entries([unit.first_prompt] if unit.first_prompt else [], "Earlier")
    for name, answer in zip(names, answers, strict=True):
        earlier = f"Earlier, in the conversation of {name}" if answers[1:] else "Earlier"
        yield from _fold(answer.older, earlier)
        yield from _entries(answer.previous, earlier)
    yield from _history(unit.history)
    yield from (block for block in _unit(unit) if block[1])
    for name, answer in zip(names, answers, strict=True):
        reply = answer.reply
        yield from _fold(reply.thinking, f"Before {name}")
        yield from _fold(reply.steps, f"Before {name}")
        yield from _fold(reply.documents, f"Retrieved for {name}")
        yield f"{name}, to be judged", reply.text


def _unit(unit: BlindUnit) -> Iterator[_Block]:
    for name in ("context", "statement", "question"):
        yield unit.headings.get(name) or name.capitalize(), getattr(unit, name)
    yield "Options", "\n".join(f"- {option}" for option in unit.options)
    yield unit.headings.get("reference") or "Reference answer", unit.reference
    for tag in unit.tags:
        yield tag.name, tag.text or "\n".join(f"{key}: {text}" for key, text in tag.parts)


def _history(history: BlindHistory | None) -> Iterator[_Block]:
    if history:
        if history.system:
            yield _SPEAKERS["system"], history.system
        yield from _fold(history.older, "Earlier")
        yield from _entries(history.recent, "Earlier")


def _fold(fold: Fold | None, where: str) -> Iterator[_Block]:
    if fold and fold.part == "thinking":
        yield from ((f"{where}: Reasoning", text) for _who, text in _entries(fold.entries, where))
    elif fold:
        yield from _entries(fold.entries, where)


def _entries(
    entries: Iterable[BlindMessage | BlindStep | BlindDocument], where: str
) -> Iterator[_Block]:
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, BlindDocument):
            yield f"{where}: Document {number}", f"{entry.title}\n{entry.text}".strip()
        elif isinstance(entry, BlindStep):
            if entry.remark:
                yield f"{where}: Remark", entry.remark
            if entry.tool:
                yield f"{where}: Tool call", f"{entry.tool}\n{entry.arguments}".strip()
            if entry.result is not None:
                yield f"{where}: Tool result", entry.result
        elif entry.role == "missing":
            yield f"{where}: A reply that is not on record", ""
        else:
            for fold in (entry.thinking, entry.steps, entry.documents):
                yield from _fold(fold, where)
            if entry.role in _SPEAKERS:
                yield f"{where}: {_SPEAKERS[entry.role]}", entry.text
