"""Loading preferences between two answers."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import ROWS_AT_ONCE, insert_fields
from evaluation.loading.cells import ErrorCollector, Row, fixed_word
from evaluation.loading.columns import ColumnMatch, squeezed
from evaluation.loading.loaders.judgments.wording_numbers import WordingIndex
from evaluation.loading.names import AnswerIndex, FoundAnswer, NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.unit_finder import text_headers
from evaluation.loading.updates.stored_rows import (
    correct_judgment,
    judgment_fields,
    stored_judgments,
)
from evaluation.models import Preference, Study, Wording
from evaluation.models.work import Side

#: How else files write a winner, as `fixed_word` gives it.
_WINNERS = {
    **{
        f"{word}_{s}": s for word in ("model", "system", "answer", "response", "모델") for s in "ab"
    },
    **{"1": "a", "2": "b", "model_1": "a", "model_2": "b", "draw": "tie"},
    **{"tie_bothbad": "both_bad", "tie_both_bad": "both_bad", "bothbad": "both_bad"},
}
#: Not "none", which may say that neither is good.
_NO_VOTE = ("na", "nan", "null")

Rater = TypeVar("Rater")


class Vote(NamedTuple):
    """A row's two answers by their ids, the lower first, with its fields turned to match."""

    row: Row
    a: int
    b: int
    fields: dict[str, Any]


def required(match: ColumnMatch, rater: str = "assessor") -> list[str]:
    return [*([] if text_headers(match) else ["unit"]), "system_a", "system_b", rater, "winner"]


def load_preferences(study: Study, source: SourceFile, summary: Summary) -> None:
    assessors = NameIndex(study.assessors, "assessors", summary)
    names = IdReader(source, "assessor", assessors.known)
    stored = {
        (preference.answer_a_id, preference.answer_b_id, preference.assessor_id): preference
        for preference in stored_judgments(Preference.objects.filter(assessor__study=study))
    }
    wordings = WordingIndex(study, Wording.Kind.PREFERENCE)
    tally = summary.tally("preferences")
    new: list[dict[str, Any]] = []

    def write() -> None:
        insert_fields(Preference, new, origin=Preference.Origin.FILE.value)
        tally.added += len(new)
        new.clear()

    def store(vote: Vote, name: str) -> None:
        row, a, b, fields = vote
        assessor = assessors.get(name).pk
        key = (a, b, assessor)
        if earlier := source.earlier_judgment(assessor, (a, b), row):
            raise row.error(
                "assessor", _("compared these two answers in %(place)s too") % {"place": earlier}
            )
        if key in stored:
            correct_judgment(stored[key], fields, row=row, column="winner", tally=tally)
        else:
            ids = {"answer_a": a, "answer_b": b, "assessor": assessor}
            new.append(fields | ids | {"wording": wordings.find(row)})
            if len(new) == ROWS_AT_ONCE:
                write()

    read_votes(study, source, summary, names.read, store)
    write()


def read_votes(
    study: Study,
    source: SourceFile,
    summary: Summary,
    rater: Callable[[Row], Rater],
    store: Callable[[Vote, Rater], None],
    *,
    usual_left: str = "",
) -> None:
    """Check each row and pass it to `store`, whether an assessor gave it or a judge."""
    source.use(source.others, HeaderUse.IGNORED)
    answers = AnswerIndex(study, source)
    like_names: list[str] = []
    blanks: list[Row] = []

    def read(row: Row) -> None:
        if squeezed(row.text("winner")) in _NO_VOTE and not row.text("status").strip():
            blanks.append(row)
            return
        with ErrorCollector() as check:
            a = check(answers.find, row, system_column="system_a", trial_column="trial_a")
            b = check(answers.find, row, system_column="system_b", trial_column="trial_b")
            whose, fields = check(rater, row), check(_fields, row)
        _check_pair(row, a, b)
        other = Preference.mirrored(fields["winner"])
        if other in Side.values and row.name("winner") == row.name(f"system_{other}"):
            like_names.append(row.place)
        if usual_left and not fields.get("left"):
            fields["left"] = usual_left
        if a.id > b.id:
            a, b = b, a
            fields |= {n: Preference.mirrored(fields[n]) for n in ("winner", "left") if n in fields}
        store(Vote(row, a.id, b.id, fields), whose)

    source.each(read)
    if blanks:
        summary.notes.append(
            _("Empty values, taken as not answered: %(count)s, the first in %(place)s")
            % {"count": f"{len(blanks):,}", "place": blanks[0].place}
        )
    if like_names:
        summary.warnings.append(
            _(
                "Warning: the winner in %(place)s is also the other system's name. "
                "A winner a was read as the one under system_a, and b as the one under system_b."
            )
            % {"place": like_names[0]}
        )


def _winner(row: Row) -> str:
    text = unicodedata.normalize("NFKC", row.text("winner")).strip()
    if re.fullmatch("1[.,]50*", text):
        return Preference.Winner.TIE.value
    if (word := fixed_word(text)) not in Preference.Winner.values:
        named = [side for side in Side.values if row.name("winner") == row.name(f"system_{side}")]
        if winner := _WINNERS.get(word) or next(iter(named), ""):
            return winner
    if word in ("left", "right"):
        return _on_the_left(row) if word == "left" else Preference.mirrored(_on_the_left(row))
    if squeezed(text) in _NO_VOTE or word == Preference.Status.CANNOT_JUDGE:
        return ""
    return row.word("winner", Preference.Winner.values)


def _on_the_left(row: Row) -> str:
    """The side that the column `left` names. A file without one lists its systems as shown."""
    if "left" not in row.headers:
        return Side.A.value
    if not (left := row.word("left", Side.values)):
        raise row.error("left", _("is empty, so the winner’s side doesn’t tell which system won"))
    return left


def _fields(row: Row) -> dict[str, Any]:
    winner = _winner(row)
    fields = judgment_fields(row, column="winner", has_verdict=bool(winner))
    if fields is None:
        raise row.error("winner", _("is empty"))
    left = {"left": row.word("left", Side.values)} if "left" in row.headers else {}
    return {"winner": winner, **left, **fields}


def _check_pair(row: Row, a: FoundAnswer, b: FoundAnswer) -> None:
    if row.name("system_a") == row.name("system_b"):
        raise row.error("system_b", _("is the same as system a. A pair needs two systems"))
    if a.setup != b.setup:
        raise row.error("setup", _("the two answers are from different setups"))
