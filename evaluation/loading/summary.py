from dataclasses import dataclass, field

from evaluation.loading.columns import listed


@dataclass
class Tally:
    added: int = 0
    changed: int = 0
    unchanged: int = 0


@dataclass
class Summary:
    """What a load did, or would do."""

    tallies: dict[str, Tally] = field(default_factory=dict)
    #: The names of new systems, assessors and so on, by what they are.
    created: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def tally(self, table: str) -> Tally:
        return self.tallies.setdefault(table, Tally())

    def note_ignored(self, headers: list[str]) -> None:
        if headers:
            self.notes.append(f"Ignored columns: {listed(headers)}")

    def lines(self) -> list[str]:
        return [
            *(
                f"{table.capitalize()}: {t.added:,} added, {t.changed:,} changed, "
                f"{t.unchanged:,} unchanged"
                for table, t in self.tallies.items()
            ),
            *(f"New {kind}: {listed(names)}" for kind, names in self.created.items()),
            *self.notes,
        ]
