"""Columns of lists or objects: reading a part of them, and asking before one becomes a text."""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import SYSTEM_ANSWERS, column_flag, option_number
from evaluation.loading.questions import Offer
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.tables.nested import are_python_values, is_nested, parse, texts_within, value_at
from evaluation.tables.records import cell_text
from evaluation.tables.table import Fault, Sheet
from evaluation.text import excerpt, printable, quoted

_TEXT_COLUMNS = {
    *("context", "statement", "question", "choice_question", "reference", "rationale"),
    *("system", "text", "thinking", "explanation", "keyword"),
}
_TEXT_KEYS = ("content", "text", "value", "output", "response", "answer")
_MOST_OFFERS = 6
#: The roles whose messages a column can be.
_ROLES = dict.fromkeys(("text", SYSTEM_ANSWERS), ("assistant", "model", "gpt")) | {
    "question": ("user", "human")
}


def add_path_columns(sheet: Sheet, wanted: Iterable[str]) -> None:
    """Give the sheet a column for each of these that is no header, but a path into one."""
    paths = defaultdict(list)
    for path in dict.fromkeys(wanted):
        if (parent := path_parent(sheet, path)) and path not in sheet.headers:
            paths[parent].append(path)
    for parent, own in paths.items():
        # Each path that a row has something at, with the role of the first message that it led to.
        roles: dict[str, str] = {}
        for number, cells in sheet.rows_to_edit():
            whole = parse(cells.get(parent, ""))
            for path in own:
                try:
                    _add_cell(cells, whole, path, path[len(parent) + 1 :], roles)
                except ValueError as error:
                    sheet.faults.append(Fault(number, path, str(error)))
        for path in reversed(own):
            if path not in roles:
                cause = _("no row has anything at %(path)s") % {"path": quoted(path, limit=300)}
                raise InputError.at("", printable(parent), cause)
            sheet.headers.insert(sheet.headers.index(parent) + 1, path)
            sheet.parents[path] = parent


def path_parent(sheet: Sheet, path: str) -> str:
    """The header of the column that a path leads into, if any."""
    parents = [h for h in sheet.headers if path.startswith(f"{h}.") and h not in sheet.parents]
    return max(parents, key=len, default="")


def _add_cell(
    cells: dict[str, str], whole: object, path: str, steps: str, roles: dict[str, str]
) -> None:
    if (value := value_at(whole, steps)) is None:
        return
    role = _role_beside(whole, steps)
    first = roles[path] = roles.get(path) or role
    cells[path] = cell_text(value)
    if role and role != first:
        cause = _(
            "leads to a message of %(role)s here, but of %(first)s above. "
            "In a path, -1 is a list's last"
        )
        raise ValueError(cause % {"role": quoted(role), "first": quoted(first)})


def _role_beside(whole: object, steps: str) -> str:
    """Who speaks the chat message whose text the steps lead to, if they lead to one."""
    *to_message, last = steps.split(".")
    roles = (value_at(whole, ".".join([*to_message, key])) for key in ("role", "from"))
    return next((role for role in roles if isinstance(role, str) and last in _TEXT_KEYS), "")


def ask_about_nested_texts(source: SourceFile) -> None:
    """Ask about each column that is read as text, and holds a list or an object."""
    names = {
        header: name
        for name, header in source.headers.items()
        if name in _TEXT_COLUMNS or option_number(name) is not None
    }
    names |= {
        header: SYSTEM_ANSWERS for header, use in source.uses.items() if use is HeaderUse.SYSTEM
    }
    for header, name in names.items():
        if source.uses.get(header) is HeaderUse.IGNORED:
            continue
        cells = (row.cells.get(header, "") for row in source.rows)
        all_nested = option_number(name) is None and are_python_values(filter(str.strip, cells))
        is_meant = str.strip if all_nested else is_nested
        if row := next((r for r in source.rows if is_meant(r.cells.get(header, ""))), None):
            _ask(source, row.place, header, name, row.cells[header])


def _ask(source: SourceFile, place: str, header: str, name: str, cell: str) -> None:
    whole = parse(cell)
    found = [
        (path, text)
        for path, text in texts_within(whole, header)
        if may_be(name, whole, path.removeprefix(f"{header}."))
    ]
    likely = [(path, text) for path, text in found if path.rpartition(".")[2] in _TEXT_KEYS]
    texts = (likely or found)[:_MOST_OFFERS]
    cause = _(
        "holds a list or an object, not a text. Say which part of it is the text, "
        "or that it is to be kept as JSON"
    )
    flags = [column_flag(name, path) for path, _text in texts]
    offers = [Offer(printable(path), "column", f"{name}={path}", excerpt(t)) for path, t in texts]
    offers.append(Offer(_("Keep lists and objects as JSON"), "keep_json", sample=excerpt(cell)))
    flag = ", or ".join([*flags, "--keep-json"])
    source.ask(InputError.at(place, printable(header), cause, flag=flag), offers)


def may_be(name: str, whole: object, steps: str) -> bool:
    """Whether to offer a path: an error is no text, and a system prompt no question or answer."""
    role = _role_beside(whole, steps).casefold()
    return "error" not in steps.split(".") and (not role or role in _ROLES.get(name, (role,)))
