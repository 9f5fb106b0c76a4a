from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import NunchiCommand, find_study, write_output
from evaluation.errors import InputError
from evaluation.reports.export import TABLES, export_table
from evaluation.tables.writing import FORMATS, write_file


class Command(NunchiCommand):
    help = "Write a raw table or a table of results."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("table", choices=TABLES)
        parser.add_argument(
            "--format", choices=list(FORMATS), help="by default the output's ending, or else csv"
        )
        parser.add_argument("--output", type=Path, metavar="FILE")

    def handle(
        self, *, study: str, table: str, format: str | None, output: Path | None, **_: Any
    ) -> None:
        ending = output.suffix.lower().removeprefix(".") if output else ""
        if not format and ending in ("xlsx", "xls", "ods"):
            raise InputError(f"Can't write .{ending}. Name the file .csv, which spreadsheets open.")
        format = format or (ending if ending in FORMATS else "csv")
        rows = export_table(find_study(study), table)
        if output:
            write_output(output, write_file(rows, format))
            self.say(f"Wrote {output}")
        else:
            for piece in FORMATS[format].write(rows):
                self.stdout.write(piece, ending="")
