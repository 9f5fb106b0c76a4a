"""The models, one module for each topic."""

from evaluation.models.activity import Activity
from evaluation.models.answers import Answer, Call
from evaluation.models.crowd import Crowd, Participant
from evaluation.models.design import Criterion, Endpoint, Pairwise, Reader, Setup, Study, System
from evaluation.models.drafting import Draft, Drafting, Review, SourceText
from evaluation.models.error_tags import ErrorTag
from evaluation.models.guards import (
    active_runs,
    judge_settings,
    judged_rows,
    rewording,
    secret_parameters,
    shown_thinking,
)
from evaluation.models.judges import Judge, JudgeCall, JudgePreference, JudgeRating, JudgeVersion
from evaluation.models.judgments import Opinion, Preference, Rating, Revision, Settlement
from evaluation.models.rubrics import RubricItem
from evaluation.models.runs import GenerationRun
from evaluation.models.stopping import Look, LookFinding, Stopping
from evaluation.models.survey import Background, Distribution, PopulationShare, Survey
from evaluation.models.units import Unit
from evaluation.models.uploads import Upload
from evaluation.models.wordings import Wording
from evaluation.models.work import Assessor, Flag, Item, Job, Kind, Pair, Receipt, Task

__all__ = [
    "Activity",
    "Answer",
    "Assessor",
    "Background",
    "Call",
    "Criterion",
    "Crowd",
    "Distribution",
    "Draft",
    "Drafting",
    "Endpoint",
    "ErrorTag",
    "Flag",
    "GenerationRun",
    "Item",
    "Job",
    "Judge",
    "JudgeCall",
    "JudgePreference",
    "JudgeRating",
    "JudgeVersion",
    "Kind",
    "Look",
    "LookFinding",
    "Opinion",
    "Pair",
    "Pairwise",
    "Participant",
    "PopulationShare",
    "Preference",
    "Rating",
    "Reader",
    "Receipt",
    "Review",
    "Revision",
    "RubricItem",
    "Settlement",
    "Setup",
    "SourceText",
    "Stopping",
    "Study",
    "Survey",
    "System",
    "Task",
    "Unit",
    "Upload",
    "Wording",
    "active_runs",
    "judge_settings",
    "judged_rows",
    "rewording",
    "secret_parameters",
    "shown_thinking",
]
