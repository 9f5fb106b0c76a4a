"""The `nunchi` command: Django's own, with a prepared database and no tracebacks."""

import gc
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

from annotate.database import prepare_database
from annotate.hosting.outages import UNREACHABLE
from evaluation.errors import InputError

_USAGE = """\
Nunchi: blind human evaluation of LLMs' answers.

usage: nunchi COMMAND [--help]

  demo                    Serve a sample study
  configure STUDY FILE    Apply a study file
  load STUDY TABLE FILE   Load units, answers, ratings, another table or a bundle
  remove STUDY KIND NAME  Take back a unit, system, setup or criterion
  grid STUDY              Add setups with 0, 1 and 4 examples, with and without reasoning
  generate STUDY          Fill in missing answers from LLM endpoints
  read STUDY              Read the choices again, and ask a model about the undecided ones
  invite STUDY NAME...    Print a private link for each assessor or lead
  serve                   Serve the pages and the API
  worker                  Carry out background runs; `serve` starts one
  report STUDY            Show the results, or write the report, its plots or the bundle
  export STUDY TABLE      Write a table as CSV, XLSX, JSON, LaTeX or Markdown

Django's commands work too, such as loaddata and createsuperuser. `nunchi help` lists them."""

_NEED_TABLES = {
    *("demo", "serve", "configure", "load", "remove", "generate", "invite", "report", "export"),
    *("worker", "grid", "read"),
    *("loaddata", "dumpdata", "createsuperuser", "changepassword", "runserver", "shell"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotate.settings")
    # A large table is millions of small objects, and the usual setting would scan them often.
    gc.set_threshold(50_000, 20, 20)
    arguments = sys.argv[1:]
    if arguments in ([], ["--help"], ["-h"]):
        print(_USAGE)
        return
    if arguments in (["--version"], ["version"]):
        print(version("nunchi"))
        return
    try:
        if arguments[0] in _NEED_TABLES and not {"--help", "-h"} & set(arguments):
            django.setup()
            prepare_database()
        execute_from_command_line(sys.argv)
        sys.stdout.flush()
    except (InputError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        if "--traceback" in arguments:
            raise
        is_unreachable = connection.vendor == "postgresql" and connection.connection is None
        sys.exit(
            f"Error from the database: {str(error).strip()}" + f"\n{UNREACHABLE}" * is_unreachable
        )
    except BrokenPipeError:
        # The reader has seen enough, as with `| head`. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
