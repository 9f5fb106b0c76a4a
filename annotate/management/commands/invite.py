from typing import Any

from django.core.management.base import CommandParser

from annotate.accounts.across_rounds import later_rounds_without
from annotate.accounts.invitations import ROLES, invite, lead_warnings
from annotate.management.base import NunchiCommand, find_study
from annotate.readiness import check_readiness


class Command(NunchiCommand):
    help = "Print a private link for each name. A name that is known keeps its work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("names", nargs="+", metavar="name")
        parser.add_argument("--role", choices=ROLES, default="assessor")

    def handle(self, *, study: str, names: list[str], role: str, **_: Any) -> None:
        found = find_study(study)
        self.warn_of_own_names(found)
        if role == "assessor" and not found.assessors.filter(links__isnull=False).exists():
            readiness = check_readiness(found)
            self.say(*(f"Warning: {concern.message}" for concern in readiness.concerns))
            if readiness.can_mend:
                self.say(f"Before you send the links, run: nunchi mend {found.slug}")
        links = invite(found, names, role=role)
        for name, link in links.items():
            self.stdout.write(f"{name}\t{link}")
        if role == "lead":
            self.say("A lead's link shows which system gave each answer. Keep it from assessors.")
            self.say(*lead_warnings(found, links))
        for later in later_rounds_without(found, links, role=role):
            self.say(f"This doesn't reach the later round {later.slug}. Invite them there too.")
