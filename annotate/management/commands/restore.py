from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.backups.restoring import check_backup, restore
from annotate.hosting.database import database_name
from annotate.management.base import NunchiCommand


class Command(NunchiCommand):
    help = "Make the installation what a backup holds, on SQLite or PostgreSQL. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="replace the studies and accounts that exist, and keep a backup of them",
        )
        parser.add_argument("--dry-run", action="store_true", help="only check the file")

    def handle(self, *, file: Path, overwrite: bool, dry_run: bool, **_: Any) -> None:
        if dry_run:
            held = check_backup(file).describe()
            self.say(f"{file} is whole, and holds {held}. Nothing was changed.")
            return
        manifest, copy = restore(file, overwrite=overwrite)
        self.say(f"Restored {manifest.describe()} into {database_name()}")
        if copy:
            path, replaced = copy
            self.say(f"That replaced {replaced.contents}. A backup of them is {path}")
