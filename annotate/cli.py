"""The `nunchi` command: Django's own, with a prepared database and no tracebacks."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError, connection, connections

from annotate.hosting.database import (
    SAME_VARIABLES,
    applied_migrations,
    database_name,
    prepare_database,
)
from annotate.hosting.outages import UNREACHABLE, find_outage
from evaluation.errors import InputError

_USAGE = """\
Nunchi: blind human evaluation of LLMs' answers.

usage: nunchi COMMAND [--help]

  demo                    Serve a sample study
  configure STUDY FILE    Apply a study file
  load STUDY TABLE FILE   Load units, answers, ratings, another table or a bundle
  remove STUDY KIND NAME  Take back a unit, a system, a setup or another part of a study
  rename STUDY KIND ...   Give a system or a criterion another name
  draft STUDY             Have a model draft units from the sources
  review STUDY            Show where the review of drafts stands, or send units to it
  grid STUDY              Add setups with 0, 1 and 4 examples, with and without reasoning
  generate STUDY          Fill in missing answers from LLM endpoints
  read STUDY              Read the choices again, and ask a model about the undecided ones
  judge STUDY             Have the judges rate the answers and pairs that they lack
  mend STUDY              Move reasoning out of stored answers, and remove broken-off replies
  invite STUDY NAME...    Print a private link for each assessor or lead
  round STUDY NEW         Start the next round, with the same design, units and team
  serve                   Serve the pages and the API
  worker                  Carry out background runs; `serve` starts one
  report STUDY            Show the results, or write the report, its plots or the bundle
  export STUDY TABLE      Write a table as CSV, XLSX, JSON, LaTeX or Markdown
  backup FILE             Write all studies and accounts to one file
  restore FILE            Bring a backup back, into SQLite or PostgreSQL
  migrate                 Update the database after an upgrade

Django's commands work too, such as loaddata and createsuperuser. `nunchi help` lists them."""

# Every other command gets a database that fits this version, so a new one can't be forgotten.
_LEAVE_THE_DATABASE = {
    # These check it themselves, and take an older one as it is.
    *("backup", "restore", "migrate"),
    # These are for finding out what is wrong with it.
    *("check", "dbshell", "diffsettings", "showmigrations", "sqlmigrate"),
    # These work on the source alone.
    *("makemigrations", "optimizemigration", "squashmigrations", "spectacular"),
    *("makemessages", "compilemessages", "collectstatic", "findstatic"),
}
# Where there is no installation, these make one. Any command that isn't named here stops.
_INSTALL = {"serve", "demo", "worker", "createsuperuser", "shell"}
_INSTALL_IF_USED = {"configure", "load", "loaddata"}
# These go on writing for long, so no restore may replace the data under them.
_KEEP_RUNNING = {"serve", "demo", "worker", "db_worker", "generate", "draft", "read", "judge"}


def _set_up() -> None:
    """Start Django without garbage collection: what it makes lives as long as the process."""
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
    # Nothing collects it now, and closing is what moves SQLite's log into its one file.
    atexit.register(connections.close_all)


@contextmanager
def _database_for(command: str) -> Iterator[None]:
    """Give the command a database that fits this version. Most need neither of the imports."""
    with ExitStack() as stack:
        if command in _INSTALL or applied_migrations():
            prepare_database()
        elif command in _INSTALL_IF_USED:
            from annotate.hosting.installing import install_if_used

            stack.enter_context(install_if_used())
        else:
            raise InputError(
                f"There is no study, nor any installation, in {database_name()}. {SAME_VARIABLES} "
                "`configure`, `load`, `serve` or `restore` starts a new one."
            )
        if command in _KEEP_RUNNING:
            from annotate.backups.live_processes import announce_process

            stack.enter_context(announce_process(command))
        yield


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotate.settings")
    # A large table is millions of small objects, and the usual setting would scan them often.
    gc.set_threshold(50_000, 20, 20)
    arguments = sys.argv[1:]
    if arguments in ([], ["--help"], ["-h"]):
        print(_USAGE)
        return
    if arguments in (["--version"], ["version"]):
        from importlib.metadata import version

        print(version("nunchi"))
        return
    try:
        command = arguments[0]
        with ExitStack() as stack:
            if command not in _LEAVE_THE_DATABASE and not {"--help", "-h"} & set(arguments):
                _set_up()
                if command in get_commands():
                    stack.enter_context(_database_for(command))
            if command == "load":
                # A file is millions of small objects that stay in use until the process ends.
                gc.disable()
                atexit.register(gc.freeze)
            execute_from_command_line(sys.argv)
        sys.stdout.flush()
    except (InputError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        if "--traceback" in arguments:
            raise
        message = f"Error from the database: {str(error).strip()}"
        if connection.vendor == "postgresql" and find_outage(error) is not None:
            message += f"\n{UNREACHABLE}"
        sys.exit(message)
    except BrokenPipeError:
        # The reader has seen enough, as with `| head`. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        # As when standard output, or the folder for temporary files, is on a full disk.
        if "--traceback" in arguments:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
