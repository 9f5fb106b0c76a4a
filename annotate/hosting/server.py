"""Serving with gunicorn or waitress, and the address at which links find the server."""

import contextlib
import gc
import ipaddress
import os
import signal
import socket
import threading
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import connection, connections
from django.template import engines

from annotate.hosting.database import empty_write_ahead_log, make_home
from annotate.hosting.worker import SupervisedWorker, work
from evaluation.errors import InputError

DEFAULT_PORT = 8000
# On SQLite each save holds a thread while a load has the lock, and readers must still find one.
_THREADS = 32 if connection.vendor == "sqlite" else 4
_GUNICORN = {
    # Threads, or a browser's idle spare connection would hold up a whole worker.
    "worker_class": "gthread",
    "threads": _THREADS,
    "graceful_timeout": 10,
    "loglevel": "warning",
    "preload_app": True,
    "control_socket_disable": True,
    # A worker's heartbeat is a file, which a full or slow disk must not hold up.
    "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
    # hosting/proxy.py alone decides which of a proxy's headers to believe.
    "forwarded_allow_ips": "",
}


def site_address() -> str:
    """NUNCHI_URL, or else where this installation was last served."""
    if settings.NUNCHI_URL:
        return str(settings.NUNCHI_URL)
    last_served = settings.NUNCHI_HOME / "address"
    known = last_served.read_text() if last_served.exists() else ""
    return known or f"http://127.0.0.1:{DEFAULT_PORT}"


class Server:
    """The web server. It listens at once, so a link that is printed before `run` already works."""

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
        # On a full disk the server should still start, and say so to each request.
        with contextlib.suppress(OSError, InputError):
            (make_home() / "address").write_text(f"http://{name}:{port}")

    def run(self, *, workers: int) -> None:
        if hasattr(os, "fork"):
            self._run_gunicorn(workers)
        else:
            self._run_waitress(workers)

    def _run_waitress(self, workers: int) -> None:
        """Serve from one process with threads, for Windows, where gunicorn doesn't run."""
        import waitress

        from annotate.wsgi import application

        # A thread, because there a process can't tell by its parent's id that the parent has died.
        stopping = threading.Event()
        worker = threading.Thread(target=work, kwargs={"until": stopping.is_set})
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        worker.start()
        try:
            waitress.serve(
                application,
                sockets=[self._socket],
                threads=workers * _THREADS,
                connection_limit=500,
                clear_untrusted_proxy_headers=False,
            )
        finally:
            stopping.set()
            worker.join()
            empty_write_ahead_log()

    def _run_gunicorn(self, workers: int) -> None:
        from gunicorn.app.base import BaseApplication
        from gunicorn.arbiter import Arbiter

        worker = SupervisedWorker()

        def on_exit(_: object) -> None:
            worker.end()
            empty_write_ahead_log()

        options = _GUNICORN | {
            "on_exit": on_exit,
            "bind": f"fd://{self._socket.detach()}",
            "workers": workers,
        }

        class Application(BaseApplication):  # type: ignore[misc]
            def load_config(self) -> None:
                for name, value in options.items():
                    self.cfg.set(name, value)

            def load(self) -> Any:
                from annotate.wsgi import application

                # Before the fork, so that no worker's first visitor waits for the imports.
                import_module(settings.ROOT_URLCONF)
                engines.all()
                gc.freeze()
                return application

        class Master(Arbiter):  # type: ignore[misc]
            def manage_workers(self) -> None:
                super().manage_workers()
                worker.restart_if_dead()

        # A connection must not be shared with the forked workers.
        connections.close_all()
        Master(Application()).run()
