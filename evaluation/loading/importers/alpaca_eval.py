"""AlpacaEval's outputs, and its annotations, which have two systems' outputs in a row."""

from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.records import has, meaning, records
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import Reply, Transcript, Turn, text_of
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.tables.table import Sheet

_READ = ("instruction", "input", "reference")
_OF_A_RUN = ("annotator", "datasplit", "sample_mode")


def _sides(sheet: Sheet) -> list[str]:
    return [n for n in ("", "_1", "_2") if has(sheet, f"output{n}", f"generator{n}")]


def _matches(file: InputFile) -> bool:
    sheet = file.sheet()
    is_plain = any(meaning(sheet, column) for column in ("system", "unit", "trial", "setup"))
    return has(sheet, "instruction") and bool(_sides(sheet)) and not is_plain


def _rows(file: InputFile) -> Sheet:
    sheet = TranscriptSheet(file, source := file.sheet())
    sides = _sides(source)
    for place, record in records(source):
        with sheet.reading(place):
            tags = unit_tags(record, read=(*_READ, *_OF_A_RUN), beside_answers=True)
            columns = {
                "context": text_of(record.get("input")),
                "reference": record.get("reference"),
            }
            for side in sides:
                reply = Reply(text_of(record.get(f"output{side}")))
                turn = Turn(text_of(record["instruction"]), reply, columns=columns)
                transcript = Transcript([turn], system=record.get(f"generator{side}"), tags=tags)
                # Annotations repeat a pair for each annotator.
                sheet.add(place, transcript, may_repeat=bool(side))
    sheet.note_unread(
        source, [*_READ, *(f"{h}{n}" for h in ("output", "generator") for n in sides)]
    )
    return sheet.finish()


IMPORTER = Importer("AlpacaEval", ("units", "answers"), _matches, _rows)
