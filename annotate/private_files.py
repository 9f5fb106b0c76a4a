"""Writing a file that only its owner can read, and that is whole or not there at all."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give an empty file to fill. It takes the name `path` once all of it is on the disk."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".nunchi-", suffix=".partial")
    partial = Path(name)
    # Left alone, `kill` and `timeout` would end the process without tidying up.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            yield partial
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        partial.replace(path)
        _sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)
        signal.signal(signal.SIGTERM, before)


def _sync_folder(folder: Path) -> None:
    """Make the new name survive a power cut. Windows can't open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
