"""A Sheet that an importer builds, in which each row says where in the file it came from."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from evaluation.loading.importers.base import InputFile
from evaluation.tables import limits
from evaluation.tables.table import Fault, Sheet
from evaluation.text import quoted

#: What reading a record raises if it has another shape than its tool gives it.
WRONG_SHAPE = (AttributeError, LookupError, TypeError, OverflowError)


class BuiltSheet:
    def __init__(self, file: InputFile, source: Sheet) -> None:
        self.file = file
        self.sheet = Sheet(
            format=source.format,
            encoding=source.encoding,
            excerpts=source.excerpts,
            separator=source.separator,
            name=source.name,
            names=source.names,
            is_partial=source.is_partial,
            notes=list(source.notes),
            warnings=list(source.warnings),
        )
        for number, header, cause in source.faults:
            self.fault(source.place(number), cause, header)

    def _number(self, place: str) -> int:
        limits.check_rows(number := len(self.sheet.places) + 1)
        self.sheet.places[number] = place
        return number

    def fault(self, place: str, cause: str, header: str = "") -> None:
        self.sheet.faults.append(Fault(self._number(place), header, cause))

    def add_row(self, place: str, cells: dict[str, str]) -> None:
        self.sheet.rows.append((number := self._number(place), cells))
        for header, cell in cells.items():
            if len(cell) > limits.CELL_CHARACTERS:
                self.sheet.faults.append(Fault(number, header, limits.cell_too_long()))

    @contextmanager
    def reading(self, place: str) -> Iterator[None]:
        """Make a fault of whatever is wrong with one record, and go on to the next."""
        try:
            yield
        except ValueError as error:
            self.fault(place, str(error))
        except RecursionError:
            self.fault(place, limits.nested_too_deeply())
        except KeyError as error:
            self.fault(place, _("has no %s") % quoted(str(error.args[0])))
        except WRONG_SHAPE:
            self.fault(place, _("is not laid out as its tool writes it. Mend it, or take it out"))

    def finish(self, owner: str) -> Sheet:
        """The sheet. The lead's name stands for the file's `owner`, unless that has several."""
        sheet = self.sheet
        sheet.headers = list(dict.fromkeys(h for _number, cells in sheet.rows for h in cells))
        limits.check_columns(len(sheet.headers))
        names = {cells.get(owner) for _number, cells in sheet.rows} - {None}
        if self.file.whose and len(names) == 1:
            sheet.headers.remove(owner)
        return sheet
