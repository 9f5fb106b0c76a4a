"""Serving with gunicorn, and the address at which links find the server."""

import ipaddress
import os
import socket
from typing import Any

from django.conf import settings
from django.db import connections

from annotate.worker import end, start_command
from evaluation.errors import InputError

DEFAULT_PORT = 8000


def site_address() -> str:
    """NUNCHI_URL, or else where this installation was last served."""
    last_served = settings.NUNCHI_HOME / "address"
    if settings.NUNCHI_URL or not last_served.exists():
        return settings.NUNCHI_URL or f"http://127.0.0.1:{DEFAULT_PORT}"
    return str(last_served.read_text())


class Server:
    """Listens as soon as it is made, so a link that is printed before `run` already works."""

    def __init__(self, *, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
            raise InputError(
                f"Can't listen on {host}:{port}: {cause}. Try another --port."
            ) from None
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_local = address.is_loopback
        name = "127.0.0.1" if address.is_unspecified else bound
        name = f"[{name}]" if ":" in name else name
        settings.ALLOWED_HOSTS.append(name)
        (settings.NUNCHI_HOME / "address").write_text(f"http://{name}:{port}")

    def run(self, *, workers: int) -> None:
        # Imported here, because gunicorn can't be imported on Windows, where other commands work.
        from gunicorn.app.base import BaseApplication

        worker = start_command("worker", f"--parent={os.getpid()}")
        options = {
            "on_exit": lambda _: end([worker]),
            "bind": f"fd://{self._socket.detach()}",
            "workers": workers,
            # Threads, or a browser's idle spare connection would hold up a whole worker.
            "worker_class": "gthread",
            "threads": 4,
            "graceful_timeout": 10,
            "loglevel": "warning",
            "preload_app": True,
            "control_socket_disable": True,
        }

        class Application(BaseApplication):  # type: ignore[misc]
            def load_config(self) -> None:
                for name, value in options.items():
                    self.cfg.set(name, value)

            def load(self) -> Any:
                from annotate.wsgi import application

                return application

        # A connection must not be shared with the forked workers.
        connections.close_all()
        Application().run()
