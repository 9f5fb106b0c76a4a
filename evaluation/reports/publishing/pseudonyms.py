"""Replacing assessors' and leads' names in all that a study publishes."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import count
from typing import Any

from django.utils.translation import gettext as _

from evaluation.models import Activity, Participant, Settlement, Study, Survey
from evaluation.reports.publishing.masking import NameMasker
from evaluation.reports.raw_tables import JUDGE_TABLES
from evaluation.survey.screening import respondents
from evaluation.survey.strata import split_attribute
from evaluation.tables.bundle import BUNDLE
from evaluation.tables.table import Table, line_place
from evaluation.text import NAME_LENGTH, quoted

Row = dict[str, Any]

#: What people wrote about the work, as against what was tested.
_REMARKS = ("comment", "rating_comment", "excluded", "explanation", "parameters", "reason")
#: An attribute that holds another name of the person's.
_NAMING = re.compile(r"(\b|_|first|full|last|nick|sur|user)name|mail|이름|성명|메일", re.IGNORECASE)
_DESIGN_REMARKS = (
    *("title", "guidelines", "guideline", "description"),
    *("labels", "question", "parameters", "consent", "headings"),
)
_LABELS = ("id", "rubric_item", "follows", "category", "group", "error_type")
_PROMPTED = ("instructions", "system_prompt", "template", "model", "aliases")
_WITHHELD = (
    *("base_url", "key_env", "paused", "closed", "open"),
    *("completion_code", "completion_url", "full_url", "declined_url"),
)
_WITHHELD_MARK = "background"
_NAMED_SECTIONS = ("criteria", "systems", "setups", "judges")
_REFERENCES = ("unit", "setup", "system", "trial", "system_a", "trial_a", "system_b", "trial_b")
#: What a judgment is of, and then whose it is. Stored order would show who started first.
_ORDER = (*_REFERENCES, "criterion", "error_type", "assessor")


def assessor_pseudonyms(study: Study) -> dict[str, str]:
    """Each assessor's pseudonym, by name. They last until someone joins or is removed."""
    # A token is random and secret, so the order can't be worked out, and yet it lasts.
    people = study.assessors.values_list("token", "name")
    names = [name for _token, name in sorted(people, key=lambda p: sha256(p[0].encode()).digest())]
    from_bundle = study.activities.filter(action=Activity.Action.LOAD, details__table=BUNDLE)
    if all(re.fullmatch(r"assessor-x*\d+", name) for name in names) and from_bundle.exists():
        return {name: name for name in sorted(names)}
    return dict(zip(names, _numbered("assessor", len(names), names), strict=True))


def _asked_attributes(study: Study) -> set[str]:
    """The background questions. For a loaded survey, its strata and population table name them."""
    weighted = [Survey.of(study).strata, *study.population.values_list("attribute", flat=True)]
    return {*study.background.values_list("name", flat=True)}.union(*map(split_attribute, weighted))


class Pseudonyms(NameMasker):
    def __init__(self, study: Study, leads: Collection[str]) -> None:
        self._with_attributes = study.release_background
        self._asked = _asked_attributes(study)
        tagged = study.units.order_by().values_list("tags", flat=True).distinct()
        self._tags = {tag for tags in tagged for tag in tags}
        self._by_name = assessor_pseudonyms(study)
        people = list(study.assessors.all())
        self.by_id = {p.pk: self._by_name[p.name] for p in people}
        self._attributes: dict[str, list[str]] = {}
        for name, value in (pair for p in people for pair in p.attributes.items() if pair[1]):
            self._attributes.setdefault(name, []).append(value)
        settlers = set(
            Settlement.objects.filter(criterion__study=study).values_list("lead", flat=True)
        )
        real = {
            *(name for name, alias in self._by_name.items() if name != alias),
            *Participant.objects.filter(crowd__study=study).values_list("panel_id", flat=True),
            *(
                v
                for a in filter(_NAMING.search, self.unasked_attributes)
                for v in self._attributes[a]
            ),
            *settlers,
            *leads,
        }
        surveyed = respondents(study)
        self._surveyed = {self.by_id[person.pk] for person in surveyed}
        self._only_surveyed = {
            self.by_id[person.pk] for person in surveyed.filter(ratings=None, preferences=None)
        }
        self._lead_aliases = _numbered("lead", len(settlers), real)
        self._showings: dict[tuple[str, str, str], str] = {}
        super().__init__(real)
        #: Where a name stands in the material, which can't change without changing the study.
        self.left_in: list[str] = []
        #: Where something was replaced that may have been an ordinary word, as with Will or Good.
        self.replaced: list[str] = []

    def named_in(self, labels: Iterable[str]) -> list[str]:
        return [label for label in labels if self.occur_in(label)]

    @property
    def unasked_attributes(self) -> list[str]:
        """Those that answer no background question, such as a name or an e-mail address."""
        return sorted(self._attributes.keys() - self._asked)

    @property
    def personal_attributes(self) -> list[str]:
        """Those of them that hold names, or that no two people share."""
        return [
            name
            for name in self.unasked_attributes
            if len(set(values := self._attributes[name])) == len(values) or self.occur_in(values)
        ]

    def design(self, values: Row) -> Row:
        design = self._section(values)
        if shown := design.get("show_tags"):
            names = self.mask_apart(sorted(self._tags))
            design["show_tags"] = [names.get(tag) or self.mask(tag) for tag in shown]
        for kind in design.keys() & {"pairwise", "reader", "crowd", "drafting"}:
            design[kind] = self._section(design[kind])
        for kind in design.keys() & _NAMED_SECTIONS:
            design[kind] = {name: self._section(part) for name, part in design[kind].items()}
        for name, judge in design.get("judges", {}).items():
            if "instructions" in judge:
                judge["instructions"] = self._told(
                    judge["instructions"], f"study.toml, judges.{name}"
                )
        for kind in _NAMED_SECTIONS:
            for name, part in design.get(kind, {}).items():
                labels = [*part.get("choices", ()), *part.get("severities", ())]
                labels += [rule["label"] for rule in part.get("exceptions", ())]
                if self.named_in(labels) or self.occur_in([name, *map(part.get, _PROMPTED)]):
                    self.left_in.append(f"study.toml, {kind}.{name}")
        return design

    def _told(self, instructions: str, place: str) -> str:
        """A judge's instructions, which are masked as the guidelines are."""
        if (masked := self.mask(instructions, in_wording=True)) != instructions:
            self.replaced.append(place)
        return str(masked)

    def _section(self, values: Row) -> Row:
        section = {
            key: self.mask(value, in_wording=key != "parameters")
            if key in _DESIGN_REMARKS
            else value
            for key, value in values.items()
            if key not in _WITHHELD
        }
        self.replaced += [f"study.toml, {key}" for key in section if section[key] != values[key]]
        if "title" in section:
            section["title"] = section["title"][:NAME_LENGTH]
        return section

    def table(self, name: str, stored: Table) -> Table:
        rows = [dict(zip(stored.columns, row, strict=True)) for row in stored.rows]
        columns = {column: column for column in stored.columns}
        if name == "units":
            columns |= self._mask_tags(rows, stored.columns)
        else:
            self._replace(name, rows)
        if name == "respondents":
            # Among a few people, an age or a post tells as much as a name.
            released = [c for c in stored.columns if self._with_attributes and c in self._asked]
            columns = {column: column for column in ("assessor", "excluded", "lead", *released)}
            if not self._with_attributes:
                # Their opinions stay out, so nothing else in the bundle is about them.
                rows = [row for row in rows if row["assessor"] not in self._only_surveyed]
            elif self._surveyed and _WITHHELD_MARK not in released:
                # With an attribute, someone who gave no opinion is still counted in the screening.
                columns[_WITHHELD_MARK] = _WITHHELD_MARK
                for row in rows:
                    is_bare = row["assessor"] in self._surveyed and not any(map(row.get, released))
                    row[_WITHHELD_MARK] = "withheld" if is_bare else ""
        if name in ("units", "rubrics", "answers", "error_tags", "sources", "judge_versions"):
            self.left_in += self._places(name, rows, columns)
        return Table(list(columns.values()), [[row[c] for c in columns] for row in rows])

    def _mask_tags(self, rows: Sequence[Row], columns: Sequence[str]) -> dict[str, str]:
        """Returns what each tag is now called."""
        # A tag that has a column's name, such as `history`, is headed otherwise.
        tags = sorted(f"{tag} (tag)" if f"{tag} (tag)" in columns else tag for tag in self._tags)
        for tag in tags:
            forms = self.mask_apart(row[tag] for row in rows)
            if any(value != form for value, form in forms.items()):
                self.replaced.append(f"units.jsonl, {quoted(self.mask(tag))}")
            for row in rows:
                row[tag] = forms[row[tag]]
        return self.mask_apart(tags)

    def _replace(self, table: str, rows: list[Row]) -> None:
        for row in rows:
            row |= {
                column: self.mask(row[column], in_wording=column == "explanation")
                for column in row.keys() & _REMARKS
            }
            if "assessor" in row:
                row["assessor"] = self._by_name[row["assessor"]]
            row |= dict.fromkeys(row.keys() & {"given_at", "replaced_at"})
            if table == "wordings":
                row |= {c: self.mask(row[c], in_wording=True) for c in row.keys() & _DESIGN_REMARKS}
            if table == "judge_versions":
                row["instructions"] = self._told(row["instructions"], f"{table}.jsonl")
        if table not in ("rubrics", "answers", *JUDGE_TABLES):
            rows.sort(key=lambda row: [row.get(column, "") for column in _ORDER])
        if table in ("ratings", "spans"):
            _renumber_items(rows, self._showings)
        if table == "settlements":
            leads = dict.fromkeys(row["lead"] for row in rows if row["lead"])
            aliases = dict(zip(leads, self._lead_aliases, strict=False))
            for row in rows:
                row["lead"] = aliases.get(row["lead"], "")

    def _tells(self, column: str, value: object) -> bool:
        """Whether a cell names someone. In a label even a part of a name counts."""
        return self.mask(value) != value if column in _LABELS else self.occur_in(value)

    def _places(self, table: str, rows: Sequence[Row], columns: dict[str, str]) -> Iterator[str]:
        for column, header in columns.items():
            numbers = (n for n, row in enumerate(rows, 1) if self._tells(column, row[column]))
            if column not in _REFERENCES and (first := next(numbers, None)):
                where = _("column %(header)s") % {"header": quoted(header)}
                yield f"{table}.jsonl, {where}, {line_place(first)}"


def _numbered(role: str, people: int, real: Collection[str]) -> list[str]:
    """Pseudonyms that sort by their numbers, none of which is somebody's own name."""
    stems = (f"{role}-{'x' * marks}" for marks in count())
    tries = ([f"{s}{n + 1:0{len(str(people))}}" for n in range(people)] for s in stems)
    return next(names for names in tries if set(names).isdisjoint(real))


def _renumber_items(ratings: Sequence[Row], numbers: dict[tuple[str, str, str], str]) -> None:
    """Number the showings anew, since a file may have named one after its assessor."""
    for row in ratings:
        if row["item"]:
            showing = (row["unit"], row["assessor"], row["item"])
            row["item"] = numbers.setdefault(showing, str(len(numbers) + 1))
