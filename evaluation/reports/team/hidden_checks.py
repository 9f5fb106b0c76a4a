"""How each assessor did on the hidden checks, those that they avoided included."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from evaluation.criteria.base import Expectation
from evaluation.criteria.expected_ratings import expectation_of
from evaluation.criteria.questions import questions_of
from evaluation.models import Answer, Flag, Kind, Rating, Study, Task, Unit
from evaluation.models.judgments import Value
from evaluation.stats.assessor_warnings import passes_check

#: An answer's id and a criterion's id.
_Check = tuple[int, int]


@dataclass
class CheckRecord:
    #: The expected ratings that were due, and how many were given. An answer's rubric is one.
    due: int = 0
    passed: int = 0
    #: These two count units.
    skipped: int = 0
    flagged: int = 0


def check_records(study: Study) -> dict[int, CheckRecord]:
    """Each assessor's record, by id. What a skipped check leaves unrated is due, and failed."""
    units = study.units.filter(role=Unit.Role.CHECK)
    expected: dict[int, dict[_Check, dict[str, Expectation]]] = defaultdict(dict)
    for answer in Answer.objects.filter(unit__in=units).only("unit", "expected"):
        for asked in questions_of(study.pk, answer.unit_id):
            if wanted := expectation_of(answer.expected, asked.criterion, asked.part):
                parts = expected[answer.unit_id].setdefault((answer.pk, asked.criterion.pk), {})
                parts[asked.part] = wanted

    given: dict[tuple[int, int], dict[_Check, dict[str, Value | None]]] = defaultdict(dict)
    ratings = Rating.objects.filter(answer__unit__in=units)
    columns = ("assessor", "answer__unit", "answer", "criterion", "part", "value", "data")
    for who, unit, answer_id, criterion_id, part, value, data in ratings.values_list(*columns):
        values = given[who, unit].setdefault((answer_id, criterion_id), {})
        values[part] = value if data is None else data

    records: dict[int, CheckRecord] = defaultdict(CheckRecord)
    skipped = set(_passed_over(units).values_list("assessor", "job__unit"))
    for who, unit in given.keys() | skipped:
        record, own = records[who], given[who, unit]
        record.skipped += (who, unit) in skipped
        for check, parts in expected[unit].items():
            if parts.keys() <= (values := own.get(check, {})).keys() or (who, unit) in skipped:
                record.due += 1
                record.passed += _is_passed(values, parts)
    for who, _unit in set(Flag.objects.filter(unit__in=units).values_list("assessor", "unit")):
        records[who].flagged += 1
    return records


def _is_passed(values: dict[str, Value | None], parts: dict[str, Expectation]) -> bool:
    right, due = Counter[tuple[str, ...]](), Counter(wanted.words for wanted in parts.values())
    for part, wanted in parts.items():
        right[wanted.words] += (value := values.get(part)) is not None and wanted.is_met(value)
    return passes_check([right[words] for words in due], due=list(due.values()))


def _passed_over(units: QuerySet[Unit]) -> QuerySet[Task]:
    """Tasks that were skipped, or left unfinished for a later one."""
    done = Task.objects.filter(kind=Kind.RATE, finished=True)
    went_on = Exists(done.filter(assessor=OuterRef("assessor"), id__gt=OuterRef("id")))
    # A task without a deadline was finished once, and has only been reopened.
    left = Q(went_on, expires_at__isnull=False)
    return Task.objects.filter(
        Q(skipped=True) | left, job__unit__in=units, kind=Kind.RATE, finished=False
    )
