from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.backups.writing import back_up
from annotate.hosting.database import database_name
from annotate.management.base import NunchiCommand


class Command(NunchiCommand):
    help = "Write all studies and accounts to one file. People can go on rating meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            help="such as nunchi.zip; replaces only a backup of this installation",
        )

    def handle(self, *, file: Path, **_: Any) -> None:
        manifest = back_up(file)
        self.say(f"Wrote {manifest.contents} from {database_name()} to {file}")
