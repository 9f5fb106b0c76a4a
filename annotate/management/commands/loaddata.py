from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import loaddata
from django.core.serializers.base import DeserializationError, DeserializedObject
from django.db import DataError, IntegrityError
from django.db.models import Model

from annotate.management.base import PlainErrorCommand
from annotate.management.confirmations import add_confirmations
from evaluation.errors import InputError
from evaluation.generation.reread_choices import read_unread
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.reworded_units import dropped_note
from evaluation.loading.updates.unit_edit_log import edits_logged
from evaluation.models import Study, Unit
from evaluation.models.activity import BY_COMMAND
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.models.guards.rewording import rewordings
from evaluation.models.guards.turns import check_conversations
from evaluation.studies.django_fixtures.checks import CHECKED_LAST, check_stored
from evaluation.studies.django_fixtures.judge_checks import JUDGE_ROWS, StoredValues, check_judges
from evaluation.studies.django_fixtures.merging import prepare_row

_CONFIRMATIONS = ("reword", "drop_answers", "replace")
_CHECKED_LAST = (*CHECKED_LAST, *JUDGE_ROWS)


class Command(PlainErrorCommand, loaddata.Command):
    """Django's own, with messages in place of tracebacks, and studies left ready to use."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_confirmations(parser, *_CONFIRMATIONS)

    def handle(self, *labels: str, **options: Any) -> None:
        self._dropped = 0
        self._unchecked: list[Model] = []
        self._warnings: list[str] = []
        try:
            self._decided = Confirmations(
                **{n: bool(options[n]) for n in _CONFIRMATIONS}, by=BY_COMMAND
            )
            super().handle(*labels, **options)
        except InputError as error:
            advice = f"\nTry: {error.flag}" if error.flag else ""
            raise CommandError(f"{error}\nNothing was changed.{advice}") from error
        except ValidationError as error:
            raise CommandError(f"{' '.join(error.messages)}\nNothing was changed.") from error
        except (DeserializationError, DataError, IntegrityError) as error:
            raise CommandError(f"{error}\nNothing was changed.") from error
        if self._dropped:
            self.stdout.write(dropped_note(self._dropped))
        for warning in self._warnings:
            self.stdout.write(warning)

    def save_obj(self, obj: DeserializedObject) -> bool:
        if self._judge_values.has_dropped(obj.object):
            return False
        if type(obj.object) not in self.excluded_models:
            self._dropped += prepare_row(obj.object, self._decided)
        if (is_saved := super().save_obj(obj)) and isinstance(obj.object, _CHECKED_LAST):
            self._unchecked.append(obj.object)
        return is_saved

    def loaddata(self, fixture_labels: Sequence[str]) -> None:
        self._judge_values = StoredValues()
        with (
            rewordings(allowed=self._decided.reword),
            edits_logged(Unit.objects.all(), by=BY_COMMAND),
            telling_of_dropped(self._warnings.append, by=BY_COMMAND),
        ):
            super().loaddata(fixture_labels)
        check_stored(self._unchecked)
        check_judges(self._unchecked)
        for study in Study.objects.values_list("id", flat=True):
            check_conversations(study)
        Study.objects.after_outside_change()
        read_unread(by=BY_COMMAND)
