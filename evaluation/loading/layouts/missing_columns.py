"""Offering the columns, and the paths within them, that could be those which a file lacks."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.loading.columns import column_flag, header_means, snake_case, squeezed
from evaluation.loading.headers import ANSWERS, LIKE_A_REPLY, Columns
from evaluation.loading.labels import column_label
from evaluation.loading.layouts.nested_columns import may_be
from evaluation.loading.layouts.path_tree import branches
from evaluation.loading.questions import column_offer
from evaluation.loading.source import SourceFile
from evaluation.models import Study
from evaluation.tables.nested import parse
from evaluation.text import quoted

#: Words that are too loose to match a header by, and close enough to offer it.
_LIKE = {
    "question": "input|problem|src|sentence|text|user|human|messages?",
    "text": f"{LIKE_A_REPLY}|assistant|messages?",
    "system": "generator|engine|provider",
    "judge": "metric|scorer",
}
#: What stands between a value's name and its text, as in reply.choices.0.message.content.
WRAPPING = re.compile(r"(\.(-?\d+|choices|message|content|parts|text|value))+$")
_WHOLE_ANSWER = ["question", "system", "text"]
_MOST_OFFERS, _MOST_HEADERS, _MOST_BRANCHES = 3, 100, 100


def ask_for_columns(
    study: Study | None, source: SourceFile, columns: Columns, missing: Sequence[str]
) -> None:
    """Refuse the file with what could be the missing columns, if anything could."""
    wanted = list(missing)
    if columns is ANSWERS:
        # What else such a file would be refused for next.
        wanted += ["system", "text"] if study and study.units.exists() else _WHOLE_ANSWER
    places = _places(source)
    likely = {n: _likely(n, places, columns, source) for n in wanted if not source.has(n)}
    if not any(likely.values()):
        return
    if likely.get("question") and not likely.get("unit"):
        missing = [name for name in missing if name != "unit"] or ["question"]
    best: dict[str, str] = {}
    for name, paths in likely.items():
        if path := next((path for path in paths if path not in best.values()), None):
            best[name] = path
    # What a path leaves behind in its column is left out, so a context beside it is offered too.
    for beside in {path.rpartition(".")[0] for path in best.values()} - {""}:
        for path in (p for p in places if p.rpartition(".")[0] == beside):
            for name in columns.keys() & {"context", "reference"} - source.headers.keys():
                if path not in best.values() and header_means(path[len(beside) :], name, columns):
                    likely[name] = [best.setdefault(name, path)]
    flags = [column_flag(name, path) for name, path in best.items()]
    for name in (name for name in missing if name not in best):
        flags.append("--whose NAME" if name == source.owner else f"--column {name}=HEADER")
    words = _("%(header)s as %(name)s")
    said = {name: column_label(name, columns).lower() for name in likely}
    offers = [
        column_offer(
            words % {"header": quoted(path), "name": said[name]}, name, [path], places[path]
        )
        for name, paths in likely.items()
        for path in paths
    ]
    if list(missing) == [source.owner] and source.owner in best:
        flags[-1] += ", or --whose NAME"
    source.ask_for(missing, " ".join(flags), offers)


def has_nested_text(source: SourceFile) -> bool:
    """Whether something within a list or an object is named like an answer's text."""
    paths = {path: text for path, text in _places(source).items() if path not in source.all_headers}
    return bool(_likely("text", paths, ANSWERS, source))


def _places(source: SourceFile) -> dict[str, str]:
    """Each header and each path that could still be given a meaning, with a sample of it."""
    free = [header for header in source.others if header not in source.match.told]
    free += [h for h in source.parents.values() if h not in source.headers.values()]
    if source.has("context") and "context" not in source.match.chosen:
        # With no question beside it, `input` is the question.
        free.append(source.headers["context"])
    places: dict[str, str] = {}
    for header in list(dict.fromkeys(free))[:_MOST_HEADERS]:
        if within := branches(source.sheet, header, _MOST_BRANCHES):
            places |= {branch.path: branch.samples[0] for branch in within if branch.samples}
        elif cell := next(filter(None, (row.cells.get(header) for row in source.rows[:20])), ""):
            places[header] = cell
    return {path: sample for path, sample in places.items() if path not in source.parents}


def _likely(name: str, places: dict[str, str], columns: Columns, source: SourceFile) -> list[str]:
    """The places whose name ends like the column's, those with its very name first."""

    def fits(path: str, *, loosely: bool) -> bool:
        for words in {snake_case(path), snake_case(WRAPPING.sub("", path))}:
            endings = [words.split("_", at)[-1] for at in range(words.count("_") + 1)]
            if loosely and any(re.fullmatch(_LIKE.get(name, ""), squeezed(e)) for e in endings):
                return True
            if not loosely and any(header_means(ending, name, columns) for ending in endings):
                return True
        return False

    def has_the_role(path: str) -> bool:
        cells = source.rows[0].cells
        parent = max((h for h in cells if path.startswith(f"{h}.")), key=len, default="")
        return not parent or may_be(name, parse(cells[parent]), path[len(parent) + 1 :])

    paths = [p for p in places if not re.search("system(prompt|message)", squeezed(p))]
    found = [p for loosely in (False, True) for p in paths if fits(p, loosely=loosely)]
    return list(filter(has_the_role, list(dict.fromkeys(found))[:10]))[:_MOST_OFFERS]
