import argparse
from typing import Any

from django.core.management.base import CommandParser

from annotate.hosting.worker import work_until_signalled
from annotate.management.base import NunchiCommand


class Command(NunchiCommand):
    help = "Carry out the runs that are started in the browser or by the API. `serve` starts one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--parent", type=int, help=argparse.SUPPRESS)

    def handle(self, *, parent: int | None, **_: Any) -> None:
        work_until_signalled(parent=parent)
