"""Keeping a model's judgments, and averages, from being pooled with people's."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import IGNORE, column_flag, squeezed
from evaluation.loading.headers import STATISTIC
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import table_title
from evaluation.text import listed, printable

_JUDGE_HEADER = re.compile("(llm|ai|model)?(asa?)?judges?(id|name|model|llm)?")
# Claude and Gemma are people's names too, unless a version follows.
MODEL_NAME = re.compile(
    r"(?<![a-z])(?:(?:chat)?gpt|llm|llama|mi[sx]tral|qwen|deepseek|gemini|exaone|(?:hyper)?clova"
    r"|prometheus|g-?eval|o\d-(?:mini|preview|pro))(?![a-z])|-(?:7|8|\d\d)b(?![a-z])"
    r"|(?:claude|gemma|grok|phi)[-_ ]?(?:\d[.-]\d|\d-|opus|sonnet|haiku)",
    re.IGNORECASE,
)


def ask_if_models_judged(source: SourceFile, known: Iterable[str], *, table: str) -> None:
    """Ask whether the assessors are people, if a header or their names suggest otherwise."""
    match = source.match
    if "assessor" in match.chosen:
        return
    judges = [
        header
        for header in source.all_headers
        if _JUDGE_HEADER.fullmatch(squeezed(header)) and header not in match.told
    ]
    if judges:
        _ask(source, table, judges[0], _("could name people or models."))
    elif header := match.headers.get("assessor"):
        names = source.different(header) - set(known)
        if models := sorted(filter(MODEL_NAME.search, names)):
            doubt = _("has names like those of models: %s.") % listed(models, most=5)
            _ask(source, table, header, doubt)
        elif sums := sorted(name for name in names if re.fullmatch(STATISTIC, squeezed(name))):
            cause = _("%s may be worked out from the other rows. If so, take those rows out")
            flag = f"{column_flag('assessor', header)}, if they are people"
            error = InputError.at("", printable(header), cause % listed(sums), flag=flag)
            source.ask(error, [Offer(_("They are people"), "column", f"assessor={header}")])


def way_for_models(table: str) -> tuple[str, str, Offer]:
    """The words, the flag and the offer that lead to a table of judges."""
    words = _("A model’s judgments must not be pooled with people’s, so load those as “%s”")
    offer = Offer(_("They are models: load it as “%s”") % table_title(table), "table", table)
    return words % table_title(table), f"the table {table}, if they are models", offer


def _ask(source: SourceFile, table: str, header: str, doubt: str) -> None:
    flag = f"{column_flag('assessor', header)}, if they are people"
    offers = [Offer(_("They are people"), "column", f"assessor={header}")]
    if table in ("ratings", "preferences"):
        words, other_flag, offer = way_for_models(f"judge_{table}")
        flag, offers = f"{flag}, or {other_flag}", [*offers, offer]
    else:
        words = _(
            "A model's judgments must not be pooled with people's, "
            "so keep those in a study of their own"
        )
    cure = _("If they are people, match it to assessor.") + " " + words
    error = InputError.at("", printable(header), f"{doubt} {cure}", flag=flag)
    if source.headers.get("assessor", header) != header:
        offers.append(Offer(_("Leave it out"), "column", f"{IGNORE}={header}"))
    source.ask(error, offers)
