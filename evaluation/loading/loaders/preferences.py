"""Loading preferences between two answers."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.loaders.wording_numbers import WordingIndex
from evaluation.loading.names import AnswerIndex, FoundAnswer, NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import correct_judgment, judgment_fields
from evaluation.models import Preference, Study, Wording
from evaluation.models.work import Side


def load_preferences(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    answers = AnswerIndex(study, source)
    assessors = NameIndex(study.assessors, "assessors", summary)
    names = IdReader(source, "assessor", assessors.known)
    stored = {
        (preference.answer_a_id, preference.answer_b_id, preference.assessor_id): preference
        for preference in Preference.objects.filter(assessor__study=study)
    }
    wordings = WordingIndex(study, Wording.Kind.PREFERENCE)
    tally = summary.tally("preferences")
    new: list[Preference] = []
    like_names: list[str] = []

    def read(row: Row) -> None:
        with ErrorCollector() as check:
            a = check(answers.find, row, system_column="system_a", trial_column="trial_a")
            b = check(answers.find, row, system_column="system_b", trial_column="trial_b")
            name, fields = check(names.read, row), check(_fields, row)
        _check_pair(row, a, b)
        other = Preference.mirrored(fields["winner"])
        if other in Side.values and row.name("winner") == row.name(f"system_{other}"):
            like_names.append(row.place)
        if a.id > b.id:
            a, b = b, a
            fields |= {n: Preference.mirrored(fields[n]) for n in ("winner", "left") if n in fields}

        assessor = assessors.get(name).pk
        key = (a.id, b.id, assessor)
        if earlier := source.earlier_place(key, row):
            raise row.error(
                "assessor", _("compared these two answers in %(place)s too") % {"place": earlier}
            )
        if key in stored:
            correct_judgment(stored[key], fields, row=row, column="winner", tally=tally)
        else:
            ids = {"answer_a_id": a.id, "answer_b_id": b.id, "assessor_id": assessor}
            fields["wording_id"] = wordings.find(row)
            new.append(Preference(**ids, origin=Preference.Origin.FILE, **fields))

    source.each(read)
    tally.added = len(Preference.objects.bulk_create(new, batch_size=2000))
    if like_names:
        summary.warnings.append(
            _(
                "Warning: the winner in %(place)s is also the other system's name. "
                "A winner a was read as the one under system_a, and b as the one under system_b."
            )
            % {"place": like_names[0]}
        )


def _fields(row: Row) -> dict[str, Any]:
    winner = row.word("winner", Preference.Winner.values)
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
