"""Running `manage.py` in a fork of a process that has imported the large libraries already.

Importing them is half of what a short command takes. Nunchi's own code, its settings and its
database are still read anew in each process.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import threading
from concurrent.futures import Future

_LIBRARIES = [
    *("django.contrib.admin", "django.contrib.postgres.fields", "django.core.handlers.wsgi"),
    *("django.db.migrations.autodetector", "django.db.migrations.executor", "django.test"),
    *("gunicorn.app.base", "markdown_it", "openai.resources.chat", "pandas", "psycopg"),
    *("pydantic.main", "requests", "scipy.sparse.csgraph", "scipy.special", "xlsxwriter", "yaml"),
]
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([*_LIBRARIES, __name__])


def _run(arguments, env, stdout, stderr):
    # The collector would otherwise write to, and so copy, every page of the libraries.
    gc.freeze()
    os.setsid()
    for number, pipe in ((1, stdout), (2, stderr)):
        os.dup2(pipe.fileno(), number)
        pipe.close()
    sys.stdout = os.fdopen(1, "w", encoding="utf-8")
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8", errors="backslashreplace")
    os.environ.clear()
    os.environ.update(env)
    sys.argv = arguments
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    finally:
        atexit._run_exitfuncs()


def _read_in_thread(file):
    text = Future()
    threading.Thread(target=lambda: text.set_result(file.read()), daemon=True).start()
    return text


class Fork:
    """What tests use of a `Popen` with pipes for text and a session of its own."""

    def __init__(self, arguments, env):
        (out, child_out), (err, child_err) = (_forks.Pipe(duplex=False) for _ in range(2))
        self._process = _forks.Process(target=_run, args=(arguments, env, child_out, child_err))
        with out, err, child_out, child_err:
            self._process.start()
            self.stdout, self.stderr = (
                os.fdopen(os.dup(pipe.fileno()), encoding="utf-8") for pipe in (out, err)
            )
        self.args, self.pid = arguments, self._process.pid
        self.terminate, self.kill = self._process.terminate, self._process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def communicate(self, timeout=None):
        texts = [_read_in_thread(file) for file in (self.stdout, self.stderr)]
        out, err = (text.result(timeout) for text in texts)
        self.stdout.close()
        self.stderr.close()
        self.wait(timeout)
        return out, err
