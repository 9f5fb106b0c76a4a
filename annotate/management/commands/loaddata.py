from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import loaddata
from django.core.serializers.base import DeserializationError
from django.db import IntegrityError

from annotate.management.base import PlainErrors
from evaluation.generation.deciding import read_unread
from evaluation.loading.unit_edits import edits_logged
from evaluation.models import Study, Unit
from evaluation.models.activity import BY_COMMAND
from evaluation.models.rewording import RewordingError, rewordings


class Command(PlainErrors, loaddata.Command):
    """Django's own, with messages in place of tracebacks, and studies left ready to use."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--reword",
            action="store_true",
            help="change the words of what was answered; it means the same",
        )

    def handle(self, *labels: str, **options: Any) -> None:
        self._reword = options["reword"]
        try:
            super().handle(*labels, **options)
        except RewordingError as error:
            raise CommandError(f"{error}\nNothing was changed.\nTry: {error.flag}") from error
        except ValidationError as error:
            raise CommandError(f"{' '.join(error.messages)}\nNothing was changed.") from error
        except (DeserializationError, IntegrityError) as error:
            raise CommandError(f"{error}\nNothing was changed.") from error

    def loaddata(self, fixture_labels: Sequence[str]) -> None:
        with rewordings(allowed=self._reword), edits_logged(Unit.objects.all(), by=BY_COMMAND):
            super().loaddata(fixture_labels)
        Study.objects.after_outside_change()
        read_unread(by=BY_COMMAND)
