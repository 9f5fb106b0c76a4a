"""What a load did, in counts and in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from evaluation.models.usual_texts import setup_caption
from evaluation.text import listed, repair_text

CHANGES_KEPT = 50


@dataclass
class Tally:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    #: The first few changes: a place in the file, a column, and its old and new value.
    changes: list[tuple[str, str, str, str]] = field(default_factory=list, compare=False)

    def count_change(self, place: str, changes: Mapping[str, tuple[object, object]]) -> None:
        self.changed += 1
        for name, (old, new) in changes.items():
            # An answer's time is reset with its text, and would only be noise here.
            if len(self.changes) < CHANGES_KEPT and name != "created_at":
                self.changes.append((place, name, _brief(old), _brief(new)))


def _brief(value: object) -> str:
    return "" if value is None else Truncator(repair_text(str(value))).chars(200)


@dataclass
class Summary:
    """What a load did, or would do. Its keys are English in every language."""

    tallies: dict[str, Tally] = field(default_factory=dict)
    #: The names of new systems, assessors and so on, by what they are.
    created: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: How many answers went with their units' old wording.
    dropped: int = 0
    #: Among the notes, if a system's first answers came to a study that has been rated.
    round_note: str = ""
    #: Among the notes: which headers were read as which columns, by the columns' own names.
    renamed_note: str = ""
    #: Among the warnings: those that matter only if systems are asked to choose an option.
    choice_warnings: list[str] = field(default_factory=list)

    def tally(self, table: str) -> Tally:
        return self.tallies.setdefault(table, Tally())

    def lines(self) -> list[str]:
        tallies = [_tally_line(table, tally) for table, tally in self.tallies.items()]
        return tallies + self.remarks() + self.warnings

    def remarks(self) -> list[str]:
        return [_created_line(kind, names) for kind, names in self.created.items()] + self.notes


def table_title(table: str) -> str:
    tables = {
        "units": _("Units"),
        "answers": _("Answers"),
        "ratings": _("Ratings"),
        "rubrics": _("Rubrics"),
        "spans": _("Error spans"),
        "preferences": _("Preferences"),
        "respondents": _("Assessors"),
        "settlements": _("Settlements"),
        "error_tags": _("Error tags"),
        "opinions": _("Opinions"),
        "population": _("Population"),
        "distributions": _("Distributions"),
        "sources": _("Sources"),
        "judge_versions": _("Judges’ versions"),
        "judge_ratings": _("Judges’ ratings"),
        "judge_preferences": _("Judges’ preferences"),
    }
    return tables.get(table, table.capitalize())


def _tally_line(table: str, tally: Tally) -> str:
    counts = {name: f"{getattr(tally, name):,}" for name in ("added", "changed", "unchanged")}
    line = _("%(table)s: %(added)s added, %(changed)s changed, %(unchanged)s unchanged")
    return line % {"table": table_title(table), **counts}


def _created_line(kind: str, names: list[str]) -> str:
    lines = {
        "study": _("New study: %(names)s"),
        "systems": _("New systems: %(names)s"),
        "setups": _("New setups: %(names)s"),
        "criteria": _("New criteria: %(names)s"),
        "assessors": _("New assessors: %(names)s"),
        "judges": _("New judges: %(names)s"),
        "backgrounds": _("New background questions: %(names)s"),
    }
    names = list(map(setup_caption, names)) if kind == "setups" else names
    return lines.get(kind, f"New {kind}: %(names)s") % {"names": listed(names)}
