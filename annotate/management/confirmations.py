"""The --reword, --drop-answers, --replace and --next-trial flags, which commands share."""

from django.core.management.base import CommandParser

_HELP = {
    "reword": "a new wording only mends a typo, so keep what was given to the old one",
    "drop_answers": "drop the answers to a unit's old wording, unless they are judged",
    "replace": "replace answers that were generated or pasted",
    "next_trial": "keep those answers, and add the file's as the next trial",
}


def add_confirmations(parser: CommandParser, *names: str) -> None:
    for name in names:
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, action="store_true", default=None, help=_HELP[name])
