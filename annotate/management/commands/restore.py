from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.backups.restoring import check_backup, restore
from annotate.management.base import NunchiCommand
from evaluation.text import counted


class Command(NunchiCommand):
    help = "Make the installation what a backup holds, on SQLite or PostgreSQL. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the studies and accounts that exist"
        )
        parser.add_argument("--dry-run", action="store_true", help="only check the file")

    def handle(self, *, file: Path, overwrite: bool, dry_run: bool, **_: Any) -> None:
        manifest = check_backup(file) if dry_run else restore(file, overwrite=overwrite)
        held = f"{counted(manifest.rows, 'row')} from {manifest.created_at:%Y-%m-%d %H:%M} UTC"
        if dry_run:
            self.say(f"{file} is whole, and holds {held}. Nothing was changed.")
        else:
            self.say(f"Restored {held}.")
