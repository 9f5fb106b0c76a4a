"""The judgments that FastChat's gen_judgment.py writes: single scores, or a pair in both orders."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, has, records
from evaluation.tables.table import Sheet

#: What it writes where the judge's reply held no verdict.
_FAILED = ("error", "-1", "-1.0")


def _matches(file: InputFile) -> bool:
    own = ("model", "score", "judgment")
    if file.table == "judge_preferences":
        own = ("model_1", "g1_winner", "g2_winner")
    return has(file.sheet(), "question_id", "judge", *own)


def _verdicts(record: Record) -> Iterator[dict[str, object]]:
    if "g1_winner" not in record:
        yield {"system": record["model"], "value": record["score"], "reason": record["judgment"]}
        return
    for game, left in (("g1", "a"), ("g2", "b")):
        yield {
            "system_a": record["model_1"],
            "system_b": record["model_2"],
            "winner": record[f"{game}_winner"],
            "left": left,
            "reason": record.get(f"{game}_judgment"),
        }


def _rows(file: InputFile) -> Sheet:
    sheet, failed = BuiltSheet(file, source := file.sheet()), []
    for place, record in records(source, "judge"):
        with sheet.reading(place):
            # Its model, and then the name of the prompt, which depends on the question.
            judge = record["judge"][0] if isinstance(record["judge"], list) else record["judge"]
            shared = {"unit": record["question_id"], "turn": record.get("turn"), "judge": judge}
            for verdict in _verdicts(record):
                cells = {n: "" if v is None else str(v) for n, v in (shared | verdict).items()}
                if cells.get("winner", cells.get("value")) in _FAILED:
                    failed.append(place)
                else:
                    sheet.add_row(place, cells)
    if failed:
        warning = _("Warning: left out for want of a verdict: %(count)s, the first in %(place)s")
        sheet.sheet.warnings.append(warning % {"count": f"{len(failed):,}", "place": failed[0]})
    return sheet.finish("judge")


IMPORTER = Importer("FastChat", ("judge_ratings", "judge_preferences"), _matches, _rows)
