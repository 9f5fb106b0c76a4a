import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.exports import TABLES, export_file, log_export, read_table
from annotate.management.base import NunchiCommand, find_study, write_output
from evaluation.errors import InputError
from evaluation.models.activity import BY_COMMAND
from evaluation.tables.writing import FORMATS


class Command(NunchiCommand):
    help = "Write a raw table, a table of results, a prompt sheet or the log."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("table", choices=TABLES)
        parser.add_argument(
            "--format", choices=list(FORMATS), help="by default the output's ending, or else csv"
        )
        parser.add_argument("--output", type=Path, metavar="FILE")
        parser.add_argument(
            "--system", action="append", default=[], help="narrows the table prompts; repeatable"
        )

    def handle(self, *, study: str, table: str, output: Path | None, **options: Any) -> None:
        ending = output.suffix.lower().removeprefix(".") if output else ""
        if not options["format"] and ending in ("xls", "ods"):
            raise InputError(f"Can't write .{ending}. Name the file .xlsx or .csv.")
        format = options["format"] or (ending if ending in FORMATS else "csv")
        found, systems = find_study(study), options["system"]
        if output:
            write_output(output, export_file(found, table, format, systems=systems, by=BY_COMMAND))
            self.say(f"Wrote {output}")
        elif not FORMATS[format].binary:
            rows = read_table(found, table, systems=systems)
            log_export(found, table, format, by=BY_COMMAND)
            for piece in FORMATS[format].write(rows):
                self.stdout.write(piece, ending="")
        elif sys.stdout.isatty():
            raise InputError("A workbook can't be shown in a terminal.", flag="--output FILE.xlsx")
        else:
            pieces = export_file(found, table, format, systems=systems, by=BY_COMMAND)
            sys.stdout.buffer.writelines(pieces)
