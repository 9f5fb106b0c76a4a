import sys
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import CommandParser

from annotate.accounts.passwords import has_admin, password_link
from annotate.hosting.server import DEFAULT_PORT, Server, site_address
from annotate.management.base import NunchiCommand, number_from

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Command(NunchiCommand):
    help = "Serve the pages and the API, and start a worker for background runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="by default, this machine only")
        parser.add_argument("--port", type=number_from(0, 65535), default=DEFAULT_PORT)
        parser.add_argument("--workers", type=number_from(1, 256), default=2)

    def handle(self, *, host: str, port: int, workers: int, **_: Any) -> None:
        server = Server(host=host, port=port)
        if not server.is_local and not settings.NUNCHI_URL:
            self.say("Set NUNCHI_URL to the address that others will use, so that links hold it.")
        self.say(f"Serving at {site_address()}/ until you press Ctrl-C.")
        url = urlsplit(settings.NUNCHI_URL)
        if server.is_local and url.port == port and url.hostname not in _THIS_MACHINE:
            self.say("Only this machine can connect. With no proxy in front, add: --host 0.0.0.0")
        if not has_admin():
            self.say("There is no admin yet. This link makes the first, and works once:")
            self.stdout.write(password_link(None))
            sys.stdout.flush()
        server.run(workers=workers)
