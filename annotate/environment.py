"""What the settings take from the environment."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def home_folder() -> Path:
    home = Path(os.environ.get("NUNCHI_HOME") or platformdirs.user_data_dir("nunchi"))
    try:
        home = home.expanduser().resolve()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"NUNCHI_HOME: can't use {home} as a folder ({error.strerror})."
        ) from None
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    try:
        # Two commands may start together on a new installation.
        with FileLock(home / "secret-key.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"NUNCHI_HOME: can't use {path} ({error.strerror}).") from None


def public_url() -> SplitResult | None:
    if not (text := os.environ.get("NUNCHI_URL", "").strip().rstrip("/")):
        return None
    try:
        url = urlsplit(text)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not url.query:
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured(f"NUNCHI_URL must be like https://example.org/nunchi, not {text}")


def database(home: Path) -> dict[str, Any]:
    if not (url := os.environ.get("DATABASE_URL", "").strip()):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": home / "nunchi.sqlite3",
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
            return dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        pass
    raise ImproperlyConfigured(
        "DATABASE_URL must be like postgres://user:password@host:5432/name. Unset it to use SQLite."
    )
