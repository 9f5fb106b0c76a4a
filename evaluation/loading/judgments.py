"""How a file's judgment meets one that is already stored."""

from evaluation.loading.source import Row
from evaluation.loading.summary import Tally
from evaluation.models.judgments import Judgment


def correct_judgment(
    stored: Judgment, fields: dict[str, object], *, row: Row, column: str, tally: Tally
) -> None:
    """A file may correct what a file said, with the old value kept. It can't overrule a person."""
    changes = {name: value for name, value in fields.items() if getattr(stored, name) != value}
    if not changes:
        tally.unchanged += 1
    elif stored.origin == Judgment.Origin.DESK:
        name = next(iter(changes))
        raise row.error(
            column if name == stored.VERDICT[0] else name,
            "differs from what this assessor entered in the browser, which only they can change",
        )
    else:
        stored.revise(origin=Judgment.Origin.FILE, **changes)
        tally.changed += 1
