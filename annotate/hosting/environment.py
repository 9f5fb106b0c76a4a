"""Reading NUNCHI_HOME, NUNCHI_URL and DATABASE_URL for the settings."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from annotate.hosting.network_disks import network_file_system

_USUAL_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9][a-z0-9.-]*|\[[0-9a-f:.]+\]")
_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


def home_folder() -> Path:
    home = Path(os.environ.get("NUNCHI_HOME") or platformdirs.user_data_dir("nunchi"))
    return home.expanduser().resolve()


def public_url() -> SplitResult:
    """NUNCHI_URL as a browser would write it. Every part is empty if it is not set."""
    if not (text := os.environ.get("NUNCHI_URL", "").strip().rstrip("/")):
        return urlsplit("")
    try:
        url = urlsplit(text)
        host = (url.hostname or "").encode("idna").decode()
        host = f"[{host}]" if ":" in host else host
        port = "" if url.port in (None, _USUAL_PORTS.get(url.scheme)) else f":{url.port}"
        if (
            url.scheme in _USUAL_PORTS
            and _HOST.fullmatch(host)
            and _PATH.fullmatch(url.path)
            and url.port != 0
            and not (url.query or url.fragment or "@" in url.netloc)
        ):
            return url._replace(netloc=host + port)
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"NUNCHI_URL must be like https://example.org/nunchi, not {text}. "
        "Its path may hold only letters, digits and - _ . ~"
    )


def _local_file(path: Path) -> Path:
    # A link may lead the file away from its folder, and both hold locks.
    if kind := network_file_system(path) or network_file_system(path.parent):
        raise ImproperlyConfigured(
            f"{path} is on a network file system ({kind}), where SQLite can lose data. Set "
            "NUNCHI_HOME to a folder on a local disk, and move any nunchi.sqlite3* files there "
            "while Nunchi is stopped. Or set DATABASE_URL, to use PostgreSQL."
        )
    return path


def database(home: Path) -> dict[str, Any]:
    if not (url := os.environ.get("DATABASE_URL", "").strip()):
        return {
            "ENGINE": "evaluation.db.sqlite",
            "NAME": _local_file(home / "nunchi.sqlite3"),
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                # Writers queue for the lock instead of failing, and a commit survives a power cut.
                "transaction_mode": "IMMEDIATE",
                "timeout": 120,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
                "PRAGMA secure_delete=ON",
            },
        }
    try:
        if url.startswith(("postgres://", "postgresql://")):
            found = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
            options: Any = found.setdefault("OPTIONS", {})
            # A host that has vanished would otherwise hold every thread for minutes.
            options.setdefault("connect_timeout", 10)
            options.setdefault("tcp_user_timeout", 60_000)
            if found["NAME"] or "service" in options:
                return found
    except ValueError:
        pass
    raise ImproperlyConfigured(
        "DATABASE_URL must be like postgres://user:password@host:5432/name, with any of / ? # @ "
        "in the password percent-encoded. Unset it to use SQLite."
    )
