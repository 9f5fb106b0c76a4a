"""RAGAS' samples and results, whose retrieved contexts are an answer's documents."""

from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.records import has, meaning, records, system_headers
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import Reply, Transcript, Turn, text_of
from evaluation.loading.messages.parts import first_of
from evaluation.tables.table import Sheet

_READ = ("user_input", "retrieved_contexts", "response")


def _matches(file: InputFile) -> bool:
    sheet = file.sheet()
    is_plain = meaning(sheet, "question") or meaning(sheet, "unit")
    return has(sheet, *_READ) and not is_plain


def _rows(file: InputFile) -> Sheet:
    systems = system_headers(file)
    sheet = TranscriptSheet(file, source := file.sheet(), system_headers=systems)
    for place, sample in records(source, "retrieved_contexts"):
        with sheet.reading(place):
            documents = {"documents": sample.get("retrieved_contexts")}
            turn = Turn(text_of(sample["user_input"]), Reply(sample.get("response"), documents))
            turn.columns["reference"] = sample.get("reference")
            sheet.add(place, Transcript([turn], system=first_of(sample, *systems)))
    sheet.note_unread(source, [*_READ, "reference", *systems])
    return sheet.finish()


IMPORTER = Importer("RAGAS", ("units", "answers"), _matches, _rows)
