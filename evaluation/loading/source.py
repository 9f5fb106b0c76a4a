"""A parsed file with its headers matched to a table's columns, and its list of problems."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, auto

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.errors import InputError, Problem
from evaluation.loading.cells import Row, SheetRows
from evaluation.loading.columns import IGNORE, ColumnMatch
from evaluation.loading.labels import column_word
from evaluation.loading.questions import Confirmations, LoadQuestion, Offer
from evaluation.tables.packed_rows import PackedRows
from evaluation.tables.table import Sheet
from evaluation.text import listed, printable


class HeaderUse(Enum):
    """What becomes of a header that is none of the table's columns."""

    TAG = auto()
    ATTRIBUTE = auto()
    SYSTEM = auto()
    CRITERION = auto()
    RUBRIC = auto()
    ASSESSOR = auto()
    JUDGE = auto()
    REASON = auto()
    RATED_SYSTEM = auto()
    FINDS_UNIT = auto()
    QUESTION = auto()
    #: Left for the load of the judgments, which comes next.
    LATER = auto()
    IGNORED = auto()


def owner_words(owner: str) -> str:
    return {
        "system": _("The system’s name"),
        "assessor": _("The assessor’s name"),
        "judge": _("The judge’s name"),
    }[owner]


class SourceFile:
    def __init__(
        self,
        sheet: Sheet,
        match: ColumnMatch,
        *,
        key_base: int | None,
        scales: Sequence[str],
        unlisted: str | None,
        in_bundle: bool,
        is_imported: bool,
        owner: str,
        rater: str,
        decided: Confirmations,
    ) -> None:
        self.match, self.headers, self.others = match, match.headers, match.others
        self.all_headers, self.parents = sheet.headers, sheet.parents
        self.has, self.key_base, self.scales = match.has, key_base, scales
        self.in_bundle, self.decided = in_bundle, decided
        self.is_imported, self.unlisted = is_imported, unlisted
        #: The column that one name can stand for, if the table has one.
        self.owner = owner
        #: The column that says who gave a judgment: assessor or judge.
        self.rater = rater
        #: The criteria, or the judges, that had no scale before the file's ratings.
        self.unset_scales: list[str] = []
        self.questions: list[LoadQuestion] = []
        rows = SheetRows(sheet, self.headers)
        self.rows: Sequence[Row] = rows if isinstance(sheet.rows, PackedRows) else list(rows)
        self.uses: dict[str, HeaderUse] = {}
        self.sheet = sheet
        #: Whether `rows` has been given a row for each cell under an assessor or a system.
        self.is_spread = False
        self._first_rows: dict[Hashable, Row] = {}
        self._first_numbers: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
        self._repeats: list[tuple[Row, Row]] = []
        #: The problems of each row that has any. Number 0 is the whole file.
        self._problems: dict[int, list[Problem]] = {}
        self._flag = ""
        for number, header, cause in sheet.faults:
            if match.told.get(header) != IGNORE:
                problem = Problem(sheet.place(number), printable(header), cause)
                self._problems.setdefault(number, []).append(problem)
        for error in match.errors:
            self.report(error)

    def use(self, headers: Iterable[str], use: HeaderUse) -> None:
        self.uses |= dict.fromkeys(headers, use)

    def filled(self, header: str) -> list[str]:
        return [text for row in self.rows if (text := row.cells.get(header, "").strip())]

    def different(self, header: str) -> set[str]:
        """The different cells under a header, apart from empty ones."""
        return {cell.strip() for cell in {row.cells.get(header, "") for row in self.rows}} - {""}

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if column not in self.headers]:
            flag = f"--column {missing[0]}=HEADER"
            if missing[0] == self.owner:
                flag = f"--whose NAME, or {flag}"
            if missing == [self.owner]:
                self.ask_for(missing, flag, [])
            raise InputError(self._lacking(missing), flag=flag)

    def ask_for(self, missing: Sequence[str], flag: str, offers: list[Offer]) -> None:
        """Refuse the file for lack of these columns, with the offers that could stand for them."""
        if self.owner in missing:
            offers = [Offer(owner_words(self.owner), "whose"), *offers]
        self.ask(InputError(self._lacking(missing), flag=flag), offers)
        self.check()

    def _lacking(self, columns: Sequence[str]) -> str:
        if list(columns) == [self.owner] == ["system"]:
            return _("no column says which system gave these answers. Give its name")
        if list(columns) == [self.owner] == ["judge"]:
            return _("no column says which judge gave these values. Give its name")
        if list(columns) == [self.owner]:
            return _("no column says which assessor gave these judgments. Give their name")
        words = [column_word(name, [*columns, *self.headers]) for name in columns]
        return _(
            "the header has no column for %(names)s. It has %(headers)s. "
            "If one of those is meant, say which"
        ) % {"names": ", ".join(words), "headers": listed(self.sheet.headers)}

    def report(self, error: InputError, number: int = 0) -> None:
        self._problems.setdefault(number, []).extend(error.problems)
        self._flag = self._flag or error.flag

    def ask(self, error: InputError, offers: list[Offer]) -> None:
        """Have `check` refuse the file until the lead has answered."""
        self.questions.append(LoadQuestion(error, offers))

    def scan(self, read: Callable[[Row], None]) -> None:
        """Read every row that has no problem yet, and keep the problems for `check`."""
        refused = set(self._problems)
        for row in self.rows:
            if row.at in refused:
                continue
            try:
                read(row)
            except ValidationError as error:
                self.report(row.invalid(error), row.at)
            except InputError as error:
                self.report(error, row.at)

    def check(self) -> None:
        """Raise the questions, then the problems so far in their rows' order, and forget those."""
        found, self._problems = self._problems, {}
        problems = [problem for question in self.questions for problem in question.error.problems]
        problems += [problem for at in sorted(found) for problem in found[at]]
        if problems:
            flag = (
                "\nAnd: ".join(filter(None, (q.error.flag for q in self.questions))) or self._flag
            )
            raise InputError.listing(list(dict.fromkeys(problems)), flag=flag)

    def each(self, read: Callable[[Row], None]) -> None:
        """Read every row, and then raise all the problems."""
        self.scan(read)
        self.check()

    def earlier_place(self, key: Hashable, row: Row) -> str | None:
        """Where the file has said this before, if it has."""
        if key in self._first_rows:
            return self._first_rows[key].place
        self._first_rows[key] = row
        return None

    def earlier_judgment(self, rater: Hashable, subject: Hashable, row: Row) -> str | None:
        """As `earlier_place`, in little memory where a few raters judge many subjects."""
        numbers = self._first_numbers[rater]
        if subject in numbers:
            return self.sheet.place(numbers[subject])
        numbers[subject] = row.at
        return None

    def repeats(self, key: Hashable, row: Row, headers: Iterable[str]) -> bool:
        """Whether the row has the same under these headers as the first that had the key."""
        first = self._first_rows.get(key)
        if first is None or any(row.cells.get(h) != first.cells.get(h) for h in headers):
            return False
        self._repeats.append((row, first))
        return True

    def repeat_notes(self) -> list[str]:
        if not self._repeats:
            return []
        note = _(
            "Repeats of an earlier row, which are stored once, as that row has it: %(count)s "
            "(%(places)s)"
        )
        places = dict.fromkeys(f"{row.place} = {first.place}" for row, first in self._repeats[:10])
        more = "; …" if self._repeats[10:] else ""
        return [note % {"count": f"{len(self._repeats):,}", "places": "; ".join(places) + more}]
