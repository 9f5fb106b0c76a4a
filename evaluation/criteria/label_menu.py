"""The menu in which an error's label is chosen, with a key for each entry."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from evaluation.criteria.base import DIGITS, ControlChoice

#: The desk's other letters work the selection.
KEYS = DIGITS + "hipqyz"


class MenuEntry(NamedTuple):
    key: str
    title: str
    #: A label, or the menu that it opens.
    leads_to: "str | tuple[MenuEntry, ...]"


_Unkeyed = tuple[str, str | tuple[MenuEntry, ...]]


@lru_cache
def label_menu(labels: tuple[str, ...]) -> tuple[MenuEntry, ...]:
    """If there are more labels than digits, those of the form Group/Sub go under their group."""
    groups = defaultdict(list)
    for label in labels:
        group = label.partition("/")[0].strip() if len(labels) > len(DIGITS) else ""
        groups[group or label].append(label)
    return _keyed([_group(name, own) for name, own in groups.items()])


def _group(name: str, labels: list[str]) -> _Unkeyed:
    if len(labels) == 1:
        return labels[0], labels[0]
    return name, _keyed([(label.partition("/")[2].strip() or label, label) for label in labels])


def _keyed(entries: Sequence[_Unkeyed]) -> tuple[MenuEntry, ...]:
    """Where the keys would run out, each opens a run of ten entries."""
    if len(entries) > len(KEYS):
        runs = (entries[at : at + len(DIGITS)] for at in range(0, len(entries), len(DIGITS)))
        entries = [(f"{r[0][0]} … {r[-1][0]}", _keyed(r)) if r[1:] else r[0] for r in runs]
    return tuple(MenuEntry(key, *entry) for key, entry in zip(KEYS, entries, strict=False))


def menu_choices(menu: Sequence[MenuEntry], before: str = "") -> Iterator[ControlChoice]:
    """Each label with the keys that lead to it."""
    for key, _title, leads_to in menu:
        if isinstance(leads_to, str):
            yield ControlChoice(leads_to, leads_to, before + key)
        else:
            yield from menu_choices(leads_to, f"{before}{key} ")
