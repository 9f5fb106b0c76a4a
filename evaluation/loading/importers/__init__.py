"""Importers, which recognise and read other tools' files."""

from evaluation.loading.importers import hellaswag, mmlu_pro
from evaluation.loading.importers.base import Importer, InputFile

#: The first that matches is taken. One that goes by a file's bytes must come before those that go
#: by its rows, because asking for the rows of a file that is no table raises InputError.
IMPORTERS = {
    "mmlu-pro": mmlu_pro.IMPORTER,
    "hellaswag": hellaswag.IMPORTER,
}


def find_importer(file: InputFile) -> Importer | None:
    candidates = (importer for importer in IMPORTERS.values() if file.table in importer.tables)
    return next((importer for importer in candidates if importer.matches(file)), None)
