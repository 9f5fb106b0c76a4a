"""What a fixture's judges, versions and values must keep to, like those from elsewhere."""

from collections.abc import Sequence

from django.db.models import F, Model, Q
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Judge, JudgeCall, JudgePreference, JudgeRating, JudgeVersion
from evaluation.models.guards.judge_settings import (
    check_judge,
    check_stored_scale,
    check_stored_values,
)
from evaluation.models.judgments import Preference
from evaluation.models.work import Side
from evaluation.studies.design.section_settings import refusals_at
from evaluation.studies.design.study_file import JudgeSection, read_design
from evaluation.text import quoted

_VALUES = (JudgeCall, JudgeRating, JudgePreference)
JUDGE_ROWS = (Judge, JudgeVersion, *_VALUES)


class StoredValues:
    """The judges' values and calls before a fixture is loaded."""

    def __init__(self) -> None:
        self._ids = {model: set(model.objects.values_list("id", flat=True)) for model in _VALUES}

    def has_dropped(self, row: Model) -> bool:
        """Whether an earlier entry made it stale. An edited dump would otherwise bring it back."""
        if not isinstance(row, _VALUES) or row.pk not in self._ids[type(row)]:
            return False
        return not type(row).objects.filter(pk=row.pk).exists()


def clean_judge(row: Judge) -> None:
    """Check its settings as a study file's, and put them in their stored form."""
    keys = JudgeSection.model_fields.keys() - {"base_url", "key_env"}
    given = {key: getattr(row, key) for key in keys}
    ((name, section),) = read_design({"judges": {row.name: given}}).judges.items()
    assign(row, section.given() | {"name": name})
    with refusals_at(f"judges.{row.name}."):
        check_stored_scale(row)


def check_judges(rows: Sequence[Model]) -> None:
    """Give each of the fixture's judges its current version, or raise InputError."""
    versions = {row.version_id for row in rows if isinstance(row, _VALUES)}
    ids = {row.pk for row in rows if isinstance(row, Judge)}
    ids |= {row.judge_id for row in rows if isinstance(row, JudgeVersion)}
    for judge in Judge.objects.filter(Q(pk__in=ids) | Q(versions__in=versions)).distinct():
        if fault := _fault(judge):
            words = {"name": quoted(judge.name), "fault": fault}
            raise InputError(_("The judge %(name)s has %(fault)s.") % words)
        with refusals_at(f"judges.{judge.name}."):
            check_judge(judge)
            check_stored_values(judge)
        judge.choose_version(is_newly_asked=True)


def _fault(judge: Judge) -> str:
    if judge.versions.filter(number=0).exists():
        return _("a version 0, but versions are numbered from 1")
    ratings = JudgeRating.objects.filter(version__judge=judge)
    verdicts = JudgePreference.objects.filter(version__judge=judge)
    given, study = ratings.exclude(value=None), judge.study_id
    is_item = Q(
        answer__unit__rubric_items__criterion=F("criterion"),
        answer__unit__rubric_items__key=F("part"),
    )
    faults = {
        _("a rating of another study's answer or criterion"): ratings.exclude(
            answer__unit__study=study, criterion__study=study
        ),
        _("a verdict on answers that are not to one unit of its study"): verdicts.exclude(
            answer_a__unit__study=study, answer_a__unit=F("answer_b__unit")
        ),
        _("a verdict with an unknown winner or left"): verdicts.exclude(
            winner__in=["", *Preference.Winner.values], left__in=Side.values
        ),
        _("a rating whose part is no item of the unit's rubric"): ratings.filter(
            Q(criterion__type="rubric") | ~Q(part="")
        ).exclude(pk__in=ratings.filter(is_item).values("pk")),
        _("a rating with data on a criterion that takes a number"): ratings.filter(
            data__isnull=False
        ).exclude(criterion__type="labels"),
    }
    labels = given.filter(criterion__type="labels").values_list("data", flat=True)
    if not all(isinstance(data, list) and all(isinstance(x, str) for x in data) for data in labels):
        return _("a rating of labels whose data is no list of them")
    return next((fault for fault, found in faults.items() if found.exists()), "")
