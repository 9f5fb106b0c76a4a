"""HellaSwag's items, whose options are endings to the text under `ctx`."""

from evaluation.loading.columns import header_means, squeezed
from evaluation.loading.headers import UNITS
from evaluation.loading.importers.base import Importer, InputFile


def _matches(file: InputFile) -> bool:
    headers = file.sheet().headers
    has_question = any(header_means(header, "question", UNITS) for header in headers)
    return not has_question and {"ctx", "endings"} <= set(map(squeezed, headers))


IMPORTER = Importer("HellaSwag", ("units",), _matches, columns={"ctx": "question"})
