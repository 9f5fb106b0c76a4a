"""Telling a participant's id from what a panel sends when it has none to fill in."""

import re

#: Most templates have brackets, a percent sign or a dollar sign, and so don't fit.
_ID = re.compile(r"[\w.@=-]{1,100}")
#: How programs write that there is no value, and how people mark a gap.
_NO_VALUE = re.compile(
    r"null|none|nil|nan|na|undefined|unknown|missing|empty|blank|true|false|anon(ymous)?|x{2,}|0*"
)
#: A template's variable, as in SURVEY_CODE, @workerId@ or ASSIGNMENT_ID_NOT_AVAILABLE.
_VARIABLE = re.compile(
    r"(prolific|participant|respondent|response|panel(l?ist)?|worker|assignment|session|survey"
    r"|study|user|unique|your|insert|here|not|set|available|placeholder|[pru]?id|code|token)+"
)


def is_panel_id(text: str, *, parameter: str) -> bool:
    """False for a placeholder, which would make one participant of all who are sent with it."""
    if not _ID.fullmatch(text) or text == "-1":
        return False
    bare = _bare(text)
    return not (_NO_VALUE.fullmatch(bare) or _VARIABLE.fullmatch(bare) or bare == _bare(parameter))


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
