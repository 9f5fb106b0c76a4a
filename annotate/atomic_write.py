"""Writing a file atomically: it is complete, or not there at all."""

import os
import secrets
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_write(path: Path, *, mode: int = 0o600) -> Iterator[Path]:
    """Give an empty file to fill. It takes the name `path` once all of it is on the disk."""
    partial = path.with_name(f".nunchi-{secrets.token_hex(8)}.partial")
    descriptor = os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, mode)
    try:
        try:
            with _tidy_termination():
                yield partial
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        partial.replace(path)
        _sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Turn SIGTERM into an exit, so that `kill` and `timeout` leave no partial file."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _sync_folder(folder: Path) -> None:
    """Make the new name survive a power cut. Windows can't open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
