"""Reading choices again: by the rules, and by a person."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.asking.choices import read_stored
from evaluation.asking.formats import option_numbers
from evaluation.errors import InputError
from evaluation.models import Activity, Answer, Reader, Setup, Study, Unit
from evaluation.models.answers import INVALID, REFRAINED

_READING = ["outcome", "method", "undecided"]
# A fixture stores an answer without reading it.
_UNREAD = Q(outcome="") & (
    Q(setup__format=Setup.Format.AGREE, unit__correct=None)
    | Q(setup__format=Setup.Format.CHOICE, unit__options__1__isnull=False)
)


def choices(study: Study) -> QuerySet[Answer]:
    return Answer.objects.filter(unit__study=study).exclude(outcome="")


def undecided(study: Study) -> QuerySet[Answer]:
    waiting = choices(study).filter(undecided=True).exclude(unit__role=Unit.Role.RETIRED)
    return waiting.select_related("unit", "setup").order_by("id")


def find_reader(study: Study) -> Reader | None:
    return Reader.objects.filter(study=study, endpoint__isnull=False).exclude(model="").first()


def _by_rules(answer: Answer) -> bool:
    """Read it, without saving, and return whether that changed it."""
    fields = read_stored(answer)
    changed = any(getattr(answer, name) != fields[name] for name in _READING)
    for name in _READING:
        setattr(answer, name, fields[name])
    return changed


def read_again(study: Study, *, undo_model: bool, by: str) -> int:
    """Read by the rules again, and count the changes. What a person or a file said stays."""
    methods = [Answer.Method.RULES, Answer.Method.MODEL] if undo_model else [Answer.Method.RULES]
    return _read(study, Q(method__in=methods) | _UNREAD, by=by)


def read_unread(*, by: str) -> None:
    """Read the replies that have no reading yet, in every study."""
    for study in Study.objects.all():
        _read(study, _UNREAD, by=by)


def _read(study: Study, which: Q, *, by: str) -> int:
    with study.locked():
        answers = Answer.objects.filter(which, unit__study=study)
        answers = answers.select_related("unit", "setup")
        changed = [answer for answer in answers.iterator() if _by_rules(answer)]
        Answer.objects.bulk_update(changed, _READING, batch_size=200)
        if changed:
            Activity.log(study, Activity.Action.READ, by=by, answers=len(changed))
    return len(changed)


def decide(study: Study, answer: Answer, outcome: str, *, by: str) -> None:
    """Record a person's reading. An empty one hands the reply back to the rules."""
    numbers = map(str, option_numbers(answer.unit, answer.setup))
    if outcome not in ("", REFRAINED, INVALID, *numbers):
        raise InputError(_("That is none of the unit’s options."))
    with study.locked():
        answer.refresh_from_db()
        before = answer.outcome
        if outcome:
            answer.outcome, answer.method, answer.undecided = outcome, Answer.Method.PERSON, False
        else:
            _by_rules(answer)
        answer.save(update_fields=_READING)
        changes = [("outcome", before, answer.outcome)]
        Activity.log(study, Activity.Action.READ, answer.label, by=by, changes=changes)
