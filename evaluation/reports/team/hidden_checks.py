"""How each assessor did on the hidden checks, those that they avoided included."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from evaluation.criteria.base import Expectation
from evaluation.criteria.expected_ratings import expectation_of
from evaluation.criteria.questions import questions_of
from evaluation.models import Answer, Flag, Kind, Rating, Study, Task, Unit
from evaluation.models.judgments import Value

#: An answer's id, a criterion's id and a part.
_Field = tuple[int, int, str]


@dataclass
class CheckRecord:
    #: The expected ratings that were due, and how many of them were given.
    due: int = 0
    passed: int = 0
    #: These two count units.
    skipped: int = 0
    flagged: int = 0


def check_records(study: Study) -> dict[int, CheckRecord]:
    """Each assessor's record, by id. What a skipped check leaves unrated is due, and failed."""
    units = study.units.filter(role=Unit.Role.CHECK)
    expected: dict[int, dict[_Field, Expectation]] = defaultdict(dict)
    for answer in Answer.objects.filter(unit__in=units).only("unit", "expected"):
        for asked in questions_of(study.pk, answer.unit_id):
            if wanted := expectation_of(answer.expected, asked.criterion, asked.part):
                expected[answer.unit_id][answer.pk, asked.criterion.pk, asked.part] = wanted

    given: dict[tuple[int, int], dict[_Field, Value | None]] = defaultdict(dict)
    ratings = Rating.objects.filter(answer__unit__in=units)
    columns = ("assessor", "answer__unit", "answer", "criterion", "part", "value", "data")
    for who, unit, answer_id, criterion_id, part, value, data in ratings.values_list(*columns):
        given[who, unit][answer_id, criterion_id, part] = value if data is None else data

    records: dict[int, CheckRecord] = defaultdict(CheckRecord)
    skipped = set(_passed_over(units).values_list("assessor", "job__unit"))
    for who, unit in given.keys() | skipped:
        record, own = records[who], given[who, unit]
        record.skipped += (who, unit) in skipped
        for key, wanted in expected[unit].items():
            record.due += key in own or (who, unit) in skipped
            record.passed += (value := own.get(key)) is not None and wanted.is_met(value)
    for who, _unit in set(Flag.objects.filter(unit__in=units).values_list("assessor", "unit")):
        records[who].flagged += 1
    return records


def _passed_over(units: QuerySet[Unit]) -> QuerySet[Task]:
    """Tasks that were skipped, or left unfinished for a later one."""
    done = Task.objects.filter(kind=Kind.RATE, finished=True)
    went_on = Exists(done.filter(assessor=OuterRef("assessor"), id__gt=OuterRef("id")))
    # A task without a deadline was finished once, and has only been reopened.
    left = Q(went_on, expires_at__isnull=False)
    return Task.objects.filter(
        Q(skipped=True) | left, job__unit__in=units, kind=Kind.RATE, finished=False
    )
