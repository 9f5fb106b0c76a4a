import sys
from argparse import BooleanOptionalAction
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.exports.reports import export_report
from annotate.exports.table_files import TABLE_FORMATS, export_file, export_text
from annotate.exports.table_options import MainTableOptions
from annotate.exports.tables import TABLES
from annotate.management.base import NunchiCommand, find_study, write_output
from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.models.activity import BY_COMMAND
from evaluation.tables.bundle import BUNDLE

_SYNONYMS = {"latex": "tex", "markdown": "md"}
_BINARY = {"xlsx": "A workbook", "zip": "A bundle"}


class Command(NunchiCommand):
    help = "Write the main table, any other table, a prompt sheet, the log or the release bundle."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("table", choices=[*TABLES, BUNDLE])
        parser.add_argument(
            "--format",
            choices=[*TABLE_FORMATS, *_SYNONYMS, "zip"],
            help="by default the output's ending, or else csv",
        )
        parser.add_argument("--output", type=Path, metavar="FILE")
        parser.add_argument(
            "--system", action="append", default=[], help="narrows the table prompts; repeatable"
        )
        parser.add_argument("--by", default="", metavar="TAG", help="split results by this tag")
        main = parser.add_argument_group("main_table, the table for a paper")
        main.add_argument("--intervals", action=BooleanOptionalAction, default=True)
        main.add_argument("--points", action="store_true", help="a scale's own points, not 0-100")
        main.add_argument("--measure", default="", help="only this criterion, or accuracy")
        main.add_argument("--setup", default="", help="only this setup")

    def handle(self, *, study: str, table: str, output: Path | None, **options: Any) -> None:
        format = _format(table, options["format"], output)
        found, systems, split = find_study(study), options["system"], options["by"]
        if not output and format in _BINARY and sys.stdout.isatty():
            refusal = f"{_BINARY[format]} can't be shown in a terminal."
            raise InputError(refusal, flag=f"--output FILE.{format}")
        narrowed = {"systems": systems, "split": split, "among": Study.objects.all()}
        narrowed |= {key: options[key] for key in MainTableOptions.__annotations__}
        if table == BUNDLE:
            made = export_report(found, format, split=split, by=BY_COMMAND)
            self._write([made.data], output)
            self.say(*made.warnings)
        elif output or format in _BINARY:
            self._write(export_file(found, table, format, by=BY_COMMAND, **narrowed), output)
        else:
            for piece in export_text(found, table, format, by=BY_COMMAND, **narrowed):
                self.stdout.write(piece, ending="")

    def _write(self, pieces: Iterable[bytes], output: Path | None) -> None:
        if output:
            write_output(output, pieces)
            self.say(f"Wrote {output}")
        else:
            sys.stdout.buffer.writelines(pieces)


def _format(table: str, chosen: str | None, output: Path | None) -> str:
    ending = output.suffix.lower().removeprefix(".") if output else ""
    if not chosen and ending in ("xls", "ods"):
        raise InputError(f"Can't write .{ending}. Name the file .xlsx or .csv.")
    format = _SYNONYMS.get(chosen or ending, chosen or ending)
    if format not in (*TABLE_FORMATS, "zip"):
        return "zip" if table == BUNDLE else "csv"
    if (format == "zip") != (table == BUNDLE):
        raise InputError("The bundle is always a ZIP file, and a table never is.")
    return format
