"""Fields and constraints, a file a topic."""

from evaluation.models import guard
from evaluation.models.answers import Answer, Call
from evaluation.models.design import Criterion, Endpoint, Pairwise, Setup, Study, System
from evaluation.models.judgments import Preference, Rating, Revision
from evaluation.models.units import Unit
from evaluation.models.work import Assessor, Item, Job, Kind, Pair, Task

__all__ = [
    "Answer",
    "Assessor",
    "Call",
    "Criterion",
    "Endpoint",
    "Item",
    "Job",
    "Kind",
    "Pair",
    "Pairwise",
    "Preference",
    "Rating",
    "Revision",
    "Setup",
    "Study",
    "System",
    "Task",
    "Unit",
    "guard",
]
