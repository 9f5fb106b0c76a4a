import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import NunchiCommand, find_study, read_file
from annotate.management.confirmations import add_confirmations
from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.loading.loaders import LOADERS
from evaluation.loading.questions import CONFIRMATIONS, UNLISTED
from evaluation.tables.bundle import BUNDLE
from evaluation.tables.limits import check_file_size

_READING = (
    *("encoding", "sheet", "rows", "lines", "plain"),
    *("key_base", "whose", "scales", "unlisted", "keep_json", *CONFIRMATIONS),
)


def _column(text: str) -> tuple[str, str]:
    name, equals, header = text.partition("=")
    if not (name and equals and header):
        raise argparse.ArgumentTypeError("must be NAME=HEADER, as in question=Prompt")
    return name, header


def _read(file: Path) -> bytes:
    # If the file can't be examined, reading it says why.
    with suppress(OSError):
        check_file_size(file.stat().st_size)
    return read_file(file)


class Command(NunchiCommand):
    help = "Load a bundle, or a table from CSV, TSV, XLSX, JSON, Parquet or lines: all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", help="the study's short name; a new one is created")
        parser.add_argument("table", choices=[*LOADERS, BUNDLE])
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--column",
            type=_column,
            action="append",
            default=[],
            metavar="NAME=HEADER",
            help="read the file's HEADER, or a path into it such as reply.0.text, as the column "
            "NAME; or leave it out with ignore=HEADER",
        )
        parser.add_argument("--encoding", help="if Nunchi finds the wrong one; for example cp949")
        parser.add_argument(
            "--sheet", help="the workbook's sheet, or '*' if each is one assessor's or system's"
        )
        parser.add_argument(
            "--rows", metavar="PATH", help="the list, or the object keyed by id, that has the rows"
        )
        for flag, words in {
            "--lines": "read each line as one text, with its number as the unit's id",
            "--plain": "read another tool's file as a plain table",
            "--keep-json": "store a list or an object as a text, in JSON",
        }.items():
            parser.add_argument(flag, action="store_true", default=None, help=words)
        parser.add_argument(
            "--whose",
            metavar="NAME",
            help="the system, assessor or judge of every row, if no column says",
        )
        parser.add_argument(
            "--key-base", type=int, choices=[0, 1], help="the number of a list's first option"
        )
        parser.add_argument(
            "--scale",
            dest="scales",
            action="append",
            metavar="[CRITERION=]LOW-HIGH[/STEP]",
            help="the scale of ratings that have none yet; for example 1-7, 1-5/0.5 or yes/no. "
            "In judge_ratings it is the judge's own: [JUDGE=]0-100, 0-1:lower, 1-10:same, or same",
        )
        parser.add_argument(
            "--unlisted",
            choices=UNLISTED,
            help="for spans: whether a unit's answers with no row have no errors, or no rating",
        )
        add_confirmations(parser, *CONFIRMATIONS)
        parser.add_argument("--dry-run", action="store_true", help="check it, and store nothing")

    def handle(self, *, study: str, table: str, file: Path, dry_run: bool, **options: Any) -> None:
        reading = {name: options[name] for name in _READING if options[name] is not None}
        if table != BUNDLE:
            summary = load_table(
                slug=study,
                table=table,
                data=_read(file),
                file_name=str(file),
                columns=options["column"],
                dry_run=dry_run,
                **reading,
            )
        elif options["column"] or reading:
            raise InputError("A bundle is read as it is. Its only option is --dry-run.")
        else:
            # Imported here, because pydantic would slow every other load's start.
            from evaluation.studies.bundles.importing import load_bundle, open_bundle

            summary = load_bundle(open_bundle(_read(file), str(file)), slug=study, dry_run=dry_run)
        self.say(*summary.lines())
        if dry_run:
            self.say("This was a dry run: nothing was stored.")
        elif summary.dropped:
            self.say(f"To ask for them again: nunchi generate {study}")
        if table == "answers" and not dry_run:
            self.warn_of_own_names(find_study(study))
            self.warn_of_undecided(find_study(study))
