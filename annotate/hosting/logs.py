"""Keeping credentials out of logs."""

import logging
import re
import traceback

from annotate.hosting.outages import find_outage

_SECRETS = re.compile(
    # In an address, but not in the path of one of the desk's source files.
    r"(?:(?<=/link/)|(?<=/welcome/)|(?<=/join/)|(?<=/desk/))(?!\w+\.py\b)[\w%-]+"
    # A query, which may hold a panel's id of a participant.
    r"|(?<=\S\?)[^\s'\"]+"
    r"|(?<=Bearer )[^\s'\"]+"
    # The secret of a link or a token, wherever it stands.
    r"|(?<![0-9a-f])[0-9a-f]{40}(?![0-9a-f])"
    # PostgreSQL quotes the row that it refused.
    r"|(?<=DETAIL:  ).+"
)


class HideSecrets(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        text = record.getMessage()
        error = record.exc_info[1] if isinstance(record.exc_info, tuple) else None
        if outage := find_outage(error):
            # Every retry of every desk would repeat a traceback that says nothing more.
            text += f" ({' '.join(str(outage).split())})"
        elif error:
            text += "\n" + "".join(traceback.format_exception(error)).rstrip()
        record.msg, record.args = _SECRETS.sub("[hidden]", text), ()
        record.exc_info = record.exc_text = None
        return True


def filter_server_logs() -> None:
    """Filter the servers' own loggers. The LOGGING setting would take their handlers away."""
    for name in ("gunicorn.error", "gunicorn.access", "django.server"):
        logging.getLogger(name).addFilter(HideSecrets())
