"""The wordings that people answered: as a table, and as sentences for the report."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from evaluation.models import Study, Wording
from evaluation.models.guards.rewording import answers_to, answers_under, current_wordings
from evaluation.models.usual_texts import as_read
from evaluation.models.wordings import USUAL_QUESTION
from evaluation.tables.table import Table
from evaluation.text import excerpt

Kind = Wording.Kind


def _answered(current: Wording) -> QuerySet[Wording]:
    return current.earlier().exclude(number=None).order_by("number")


def wordings(study: Study) -> Table:
    rows = []
    for current in current_wordings(study):
        current.number = current.next("number")
        used = [*_answered(current), *([current] if answers_under(current).exists() else [])]
        rows += [
            [
                *(wording.kind, current.name, wording.number, "" if wording.pk else "yes"),
                *(wording.question, wording.labels, wording.guidelines),
                wording.replaced_at and wording.replaced_at.isoformat(),
            ]
            for wording in used
        ]
    columns = ["kind", "name", "wording_number", "current", "question", "labels", "guidelines"]
    return Table([*columns, "replaced_at"], rows)


def with_wording_numbers(table: Table, study: Study, kind: str) -> Table:
    """Finish a table of judgments whose last column is their `wording__number`.

    The column stays only if there was a rewording, and then names the current wording too.
    """
    *columns, _number = table.columns
    earlier = study.wordings.filter(kind=kind).exclude(number=None).order_by("number")
    last: dict[Any, Any] = dict(earlier.values_list("criterion__name", "number"))
    if not last:
        return Table(columns, (list(row)[:-1] for row in table.rows))

    def number(row: list[object]) -> object:
        name = row[columns.index("criterion")] if kind == Kind.RATING else None
        return row[-1] or last.get(name, 0) + 1

    return Table(table.columns, ([*row[:-1], number(row)] for row in map(list, table.rows)))


def rewording_sentences(study: Study, mask: Callable[..., Any]) -> Iterator[str]:
    """What was reworded after it had been answered. `mask` hides people's names."""
    under_other_guidelines = 0
    for current in current_wordings(study) if study.wordings.exists() else ():
        earlier = [w for w in _answered(current) if not w.reads_the_same(current)]
        if not earlier:
            continue
        if current.kind == Kind.REVIEW:
            yield _("The reviewers’ guideline was reworded after some reviews had been given.")
            continue
        if current.kind == Kind.BACKGROUND:
            yield (
                _("The background question “%s” was reworded after some had answered it.")
                % current.name
            )
            continue
        judgments = answers_to(current).order_by().values_list("wording")
        counts = Counter(dict(judgments.annotate(Count("id"))))
        under_other_guidelines += sum(
            counts[w.pk] for w in earlier if w.guidelines.split() != current.guidelines.split()
        )
        if asked := [w for w in earlier if counts[w.pk] and not w.asks_the_same(current)]:
            yield _reworded(current, asked, counts, mask)
    if under_other_guidelines:
        yield (
            _("The guidelines were changed during the study, after some judgments (%s).")
            % f"{under_other_guidelines:,}"
        )


def _reworded(
    current: Wording, earlier: list[Wording], counts: Counter[int], mask: Callable[..., Any]
) -> str:
    sentence = (
        _(
            "The criterion “%(name)s” was reworded during the study: %(some)s of its %(all)s "
            "ratings were given under an earlier wording (%(earlier)s), and are pooled."
        )
        if current.kind == Kind.RATING
        else _(
            "The question for pairs was reworded during the study: %(some)s of the %(all)s votes "
            "were given under an earlier wording (%(earlier)s), and are pooled."
        )
    )
    texts = (
        _in_brief(wording, with_labels=wording.labels != current.labels) for wording in earlier
    )
    return sentence % {
        "name": mask(current.criterion.caption, in_wording=True) if current.criterion else "",
        "some": f"{sum(counts[wording.pk] for wording in earlier):,}",
        "all": f"{counts.total():,}",
        "earlier": mask("; ".join(dict.fromkeys(texts)), in_wording=True),
    }


def _in_brief(wording: Wording, *, with_labels: bool) -> str:
    question = as_read(wording.question, USUAL_QUESTION)
    parts = [f"“{excerpt(question)}”"] if question else []
    if with_labels:
        parts += [f"{point} = {excerpt(label)}" for point, label in wording.labels.items()]
    return ", ".join(parts) or _("no description")
