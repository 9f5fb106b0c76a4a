from typing import Any

from django.core.management.base import CommandParser

from annotate.accounts.invitations import ROLES, invite
from annotate.management.base import NunchiCommand, find_study


class Command(NunchiCommand):
    help = "Print a private link for each name. A name that is known keeps its work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("names", nargs="+", metavar="name")
        parser.add_argument("--role", choices=ROLES, default="assessor")

    def handle(self, *, study: str, names: list[str], role: str, **_: Any) -> None:
        found = find_study(study)
        self.warn_of_own_names(found)
        for name, link in invite(found, names, role=role).items():
            self.stdout.write(f"{name}\t{link}")
