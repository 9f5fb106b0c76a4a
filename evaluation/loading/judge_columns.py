"""Keeping a model's judgments, and averages, from being pooled with people's."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import IGNORE, column_flag, squeezed
from evaluation.loading.headers import STATISTIC
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.text import listed, printable

_JUDGE_HEADER = re.compile("(llm|ai|model)?(asa?)?judges?(id|name|model|llm)?")
# Claude and Gemma are people's names too, unless a version follows.
MODEL_NAME = re.compile(
    r"(?<![a-z])(?:(?:chat)?gpt|llm|llama|mi[sx]tral|qwen|deepseek|gemini|exaone|(?:hyper)?clova"
    r"|prometheus|g-?eval|o\d-(?:mini|preview|pro))(?![a-z])|-(?:7|8|\d\d)b(?![a-z])"
    r"|(?:claude|gemma|grok|phi)[-_ ]?(?:\d[.-]\d|\d-|opus|sonnet|haiku)",
    re.IGNORECASE,
)


def ask_if_models_judged(source: SourceFile, known: Iterable[str]) -> None:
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
        _ask(source, judges[0], _("could name people or models."))
    elif header := match.headers.get("assessor"):
        names = set(source.filled(header)) - set(known)
        if models := sorted(filter(MODEL_NAME.search, names)):
            _ask(source, header, _("has names like those of models: %s.") % listed(models, most=5))
        elif sums := sorted(name for name in names if re.fullmatch(STATISTIC, squeezed(name))):
            cause = _("%s may be worked out from the other rows. If so, take those rows out")
            flag = f"{column_flag('assessor', header)}, if they are people"
            error = InputError.at("", printable(header), cause % listed(sums), flag=flag)
            source.ask(error, [Offer(_("They are people"), "column", f"assessor={header}")])


def pooling_warning() -> str:
    return _(
        "A model's judgments must not be pooled with people's, "
        "so keep those in a study of their own"
    )


def _ask(source: SourceFile, header: str, doubt: str) -> None:
    cure = _("If they are people, match it to assessor.") + " " + pooling_warning()
    flag = f"{column_flag('assessor', header)}, if they are people"
    error = InputError.at("", printable(header), f"{doubt} {cure}", flag=flag)
    offers = [Offer(_("They are people"), "column", f"assessor={header}")]
    if source.headers.get("assessor", header) != header:
        offers.append(Offer(_("Leave it out"), "column", f"{IGNORE}={header}"))
    source.ask(error, offers)
