"""The kinds of task, by the name that jobs and tasks store."""

from evaluation.assessing.kinds.base import TaskKind
from evaluation.assessing.kinds.compare import CompareKind
from evaluation.assessing.kinds.practice import PracticeKind
from evaluation.assessing.kinds.rate import RateKind
from evaluation.assessing.kinds.review import ReviewKind
from evaluation.assessing.kinds.survey import SurveyKind

#: In the order in which an assessor is offered them.
KINDS: dict[str, TaskKind] = {
    kind.name: kind
    for kind in (PracticeKind(), RateKind(), CompareKind(), SurveyKind(), ReviewKind())
}
