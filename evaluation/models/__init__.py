"""Fields and constraints, a file a topic."""

from evaluation.models import guard
from evaluation.models.activity import Activity
from evaluation.models.answers import Answer, Call
from evaluation.models.design import Criterion, Endpoint, Pairwise, Reader, Setup, Study, System
from evaluation.models.error_tags import ErrorTag
from evaluation.models.judgments import Preference, Rating, Revision, Settlement
from evaluation.models.runs import GenerationRun
from evaluation.models.units import Unit
from evaluation.models.uploads import Upload
from evaluation.models.work import Assessor, Flag, Item, Job, Kind, Pair, Receipt, Task

__all__ = [
    "Activity",
    "Answer",
    "Assessor",
    "Call",
    "Criterion",
    "Endpoint",
    "ErrorTag",
    "Flag",
    "GenerationRun",
    "Item",
    "Job",
    "Kind",
    "Pair",
    "Pairwise",
    "Preference",
    "Rating",
    "Reader",
    "Receipt",
    "Revision",
    "Settlement",
    "Setup",
    "Study",
    "System",
    "Task",
    "Unit",
    "Upload",
    "guard",
]
