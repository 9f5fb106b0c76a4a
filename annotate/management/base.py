"""The base classes and file helpers of Nunchi's commands.

Results go to standard output, and all else to standard error.
"""

import argparse
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from annotate.atomic_write import atomic_write
from annotate.hosting.database import database_name
from evaluation.assessing.own_names import undecided_answers
from evaluation.errors import InputError
from evaluation.generation.reread_choices import undecided
from evaluation.models import Study
from evaluation.text import counted, printable, quoted


class PlainErrorCommand(BaseCommand):
    """A command whose errors don't start with the name of a Python class."""

    def run_from_argv(self, argv: list[str]) -> None:
        self._called_from_command_line = True
        options = vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        try:
            self.execute(*options.pop("args", ()), **options)
        except CommandError as error:
            if options["traceback"]:
                raise
            self.stderr.write(f"Error: {error}")
            sys.exit(error.returncode)


class NunchiCommand(PlainErrorCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def execute(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        try:
            super().execute(*args, **options)
        except InputError as error:
            advice = f"\nTry: {error.flag}" if error.flag else ""
            raise CommandError(f"{error}{advice}") from error

    def say(self, *lines: str) -> None:
        for line in lines:
            self.stderr.write(line, style_func=str)

    def warn_of_own_names(self, study: Study) -> None:
        if count := undecided_answers(study):
            self.say(
                f"Warning: {counted(count, 'answer seems', 'answers seem')} to name the model "
                "or its maker. See the lead's Flags page, or configure mask_names = true."
            )

    def warn_of_undecided(self, study: Study) -> None:
        if count := undecided(study).count():
            self.say(
                f"Undecided replies, which count as invalid until they are read: {count:,}. "
                "`nunchi read` asks the study's [reader]. A lead can read them under Answers."
            )


def find_study(slug: str) -> Study:
    studies = {study.slug: study for study in Study.objects.order_by("slug")}
    if slug not in studies:
        known = f"There are: {', '.join(studies)}" if studies else "`configure` or `load` makes one"
        raise InputError(f"There is no study {quoted(slug)} in {database_name()}. {known}.")
    return studies[slug]


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {printable(str(path))}: {error.strerror}.") from None


def write_output(path: Path, pieces: Iterable[bytes]) -> None:
    # Imported here, because pydantic would slow every command's start.
    from annotate.backups.archive import starts_as_backup

    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout.
            with path.open("wb") as file:
                file.writelines(pieces)
        elif path.exists() and starts_as_backup(path):
            raise InputError(
                f"{printable(str(path))} is a backup, and was kept. Name another file."
            )
        else:
            _replace(Path(os.path.realpath(path)), pieces)
    except OSError as error:
        raise InputError(f"Can't write {printable(str(path))}: {error.strerror}.") from None


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    """Replace a file only once the whole of the new one is on the disk."""
    with atomic_write(path, mode=0o666) as partial, partial.open("wb") as file:
        if path.exists():
            # Renaming would take no notice of a file that is private, or read-only.
            path.open("ab").close()
            shutil.copymode(path, partial)
        file.writelines(pieces)


def number_from(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high:,}")
        return int(text)

    return parse
