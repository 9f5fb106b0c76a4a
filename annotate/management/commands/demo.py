import sys
from typing import Any

from django.core.management.base import CommandParser

from annotate.accounts.invitations import invite, public_link
from annotate.hosting.server import DEFAULT_PORT, Server
from annotate.management.base import NunchiCommand, number_from
from annotate.sample import SURVEY, sample_study
from evaluation.models import Crowd


class Command(NunchiCommand):
    help = "Load the sample studies once, serve them, and print a lead's link and an assessor's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=number_from(0, 65535), default=DEFAULT_PORT)

    def handle(self, *, port: int, **_: Any) -> None:
        server = Server(host="127.0.0.1", port=port)
        study = sample_study()
        self.say("The sample study is ready. Read its report as the lead, or rate as an assessor:")
        for role in ("lead", "assessor"):
            self.stdout.write(f"{role}\t{invite(study, ['visitor'], role=role)['visitor']}")
        sys.stdout.flush()
        survey = sample_study(SURVEY)
        self.say(
            "A second sample is a simulated survey. Read it as its lead, or take part:",
            f"  {invite(survey, ['visitor'], role='lead')['visitor']}",
            *(f"  {public_link(crowd)}" for crowd in Crowd.objects.filter(study=survey)),
        )
        self.say("Press Ctrl-C to stop.")
        server.run(workers=2)
