from typing import Any

from evaluation.loading.columns import ASSESSOR, JUDGMENT, UNIT_ID, Columns
from evaluation.loading.names import AnswerIndex, Roster
from evaluation.loading.source import Row, Source
from evaluation.loading.storing import correct_judgment, judgment_fields
from evaluation.loading.summary import Summary
from evaluation.models import Preference, Study
from evaluation.models.work import Side

COLUMNS: Columns = {
    "unit": UNIT_ID,
    "system_a": "model_a",
    "system_b": "model_b",
    "assessor": ASSESSOR,
    "winner": "preference|preferred|choice|vote",
    "setup": "",
    "trial_a": "",
    "trial_b": "",
    "left": "",
    **JUDGMENT,
}


def load_preferences(study: Study, source: Source, summary: Summary) -> None:
    source.require("unit", "system_a", "system_b", "assessor", "winner")
    summary.note_ignored(source.others)
    answers = AnswerIndex(study)
    assessors = Roster(study.assessors, "assessors", summary)
    stored = {
        (preference.answer_a_id, preference.answer_b_id, preference.assessor_id): preference
        for preference in Preference.objects.filter(assessor__study=study)
    }
    tally = summary.tally("preferences")
    new: list[Preference] = []
    like_names: list[str] = []

    def read(row: Row) -> None:
        a = answers.find(row, system_column="system_a", trial_column="trial_a")
        b = answers.find(row, system_column="system_b", trial_column="trial_b")
        if row.name("system_a") == row.name("system_b"):
            raise row.error("system_b", "is the same as system a. A pair needs two systems")
        if a.setup != b.setup:
            raise row.error("setup", "the two answers are from different setups")
        fields: dict[str, Any] = {"winner": row.word("winner", Preference.Winner.values)}
        shared = judgment_fields(row, column="winner", has_verdict=bool(fields["winner"]))
        if shared is None:
            raise row.error("winner", "is empty")
        other = Preference.mirrored(fields["winner"])
        if other in Side.values and row.name("winner") == row.name(f"system_{other}"):
            like_names.append(row.place)
        if source.has("left"):
            fields["left"] = row.word("left", Side.values)
        if a.id > b.id:
            a, b = b, a
            fields = {name: Preference.mirrored(value) for name, value in fields.items()}
        fields |= shared

        assessor = assessors.get(row.name("assessor", required=True)).pk
        key = (a.id, b.id, assessor)
        if earlier := source.earlier_place(key, row):
            raise row.error("assessor", f"compared these two answers in {earlier} too")
        if key in stored:
            correct_judgment(stored[key], fields, row=row, column="winner", tally=tally)
        else:
            ids = {"answer_a_id": a.id, "answer_b_id": b.id, "assessor_id": assessor}
            new.append(Preference(**ids, origin=Preference.Origin.FILE, **fields))

    source.each(read)
    tally.added = len(Preference.objects.bulk_create(new, batch_size=2000))
    if like_names:
        summary.notes.append(
            f"Warning: the winner in {like_names[0]} is also the other system's name. "
            "A winner a was read as the one under system_a, and b as the one under system_b."
        )
