"""How often each system's answers were tagged with each type of error."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from evaluation.models import ErrorTag, Study, Unit
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_scores import ErrorCount


def error_counts(study: Study, observations: Observations) -> Iterator[ErrorCount]:
    # With a join, SQLite would go through all of the study's answers.
    tested = study.units.filter(pk=OuterRef("answer__unit"), role=Unit.Role.TEST)
    tags = ErrorTag.objects.filter(Exists(tested))
    tagged = Counter(tags.values_list("answer__setup__name", "answer__system__name", "name"))
    answers = observations.answers
    for setup in observations.setups:
        if not (names := sorted({name for of_setup, _, name in tagged if of_setup == setup})):
            continue
        for system, count in answers[answers["setup"] == setup].groupby("system").size().items():
            for name in names:
                yield ErrorCount(setup, str(system), name, tagged[setup, str(system), name], count)
