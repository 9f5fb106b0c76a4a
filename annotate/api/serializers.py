"""The serializers of the API's requests and responses."""

from typing import Any

from rest_framework import serializers as s

from annotate.accounts.invitations import ROLES
from evaluation.generation.background import DEFAULT_CONCURRENCY, MOST_CONCURRENCY
from evaluation.models import GenerationRun
from evaluation.studies.progress import State
from evaluation.studies.removing import KINDS
from evaluation.studies.renaming import RENAMABLE
from evaluation.text import NAME_LENGTH, clean_name, repair_text

REWORD = "A unit's new wording only mends a typo, so keep its answers."
DROP_ANSWERS = "Drop the answers to a unit's old wording, unless they are judged."


class StrictIn(s.Serializer):
    """Refuses unknown keys. Were a misspelt dry_run ignored, the request would really load."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            known = ", ".join(self.fields)
            raise s.ValidationError(dict.fromkeys(unknown, f"Unknown key. There are: {known}."))
        return super().to_internal_value(data)


def _names(help_text: str) -> s.ListField:
    return s.ListField(child=s.CharField(), default=list, help_text=help_text)


class StudyIn(StrictIn):
    slug = s.CharField(max_length=100, help_text="Letters, digits, - and _.")
    title = s.CharField(max_length=NAME_LENGTH, allow_blank=True, default="")


class CopyIn(StudyIn):
    units = s.BooleanField(default=True)
    answers = s.BooleanField(default=False)


class StudyOut(s.Serializer):
    slug = s.CharField()
    title = s.CharField()
    paused = s.BooleanField()
    closed = s.BooleanField()


class ProgressOut(s.Serializer):
    kind = s.CharField(help_text="rate, compare, survey or review.")
    wanted = s.IntegerField()
    done = s.IntegerField()
    remaining = s.IntegerField()
    left = s.IntegerField(source="remaining", help_text="The same as `remaining`.")
    state = s.ChoiceField([state.value for state in State])


class SystemOut(s.Serializer):
    name = s.CharField(source="system.name")
    answers = s.IntegerField()
    missing = s.IntegerField()
    empty = s.IntegerField()
    truncated = s.IntegerField()


class RubricsOut(s.Serializer):
    criterion = s.CharField(source="criterion.name")
    items = s.IntegerField()
    units = s.IntegerField(help_text="The test, check and practice units that have a rubric.")
    missing = s.IntegerField(help_text="Those that have none, and so aren't rated on it.")


class StudyDetailOut(StudyOut):
    units = s.IntegerField()
    rubrics = RubricsOut(many=True, required=False, help_text="If a criterion is a rubric.")
    systems = SystemOut(many=True)
    assessors = s.IntegerField()
    progress = ProgressOut(many=True)
    public_link = s.URLField(allow_null=True, help_text="If the design has a crowd.")


class EndpointOut(s.Serializer):
    name = s.CharField()
    base_url = s.CharField()
    key_env = s.CharField()


class RemovalIn(StrictIn):
    kind = s.ChoiceField(list(KINDS))
    name = s.CharField(default="", help_text="Its name, or a unit's id. `stopping` has none.")
    with_judgments = s.BooleanField(
        default=False, help_text="Also those that came from files, or a judge's values."
    )
    with_trial_ratings = s.BooleanField(
        default=False, help_text="For the criterion that the study began with: all its ratings."
    )


class RenamingIn(StrictIn):
    kind = s.ChoiceField([(kind, kind) for kind in RENAMABLE])
    name = s.CharField(help_text="Its name now.")
    to = s.CharField(help_text="Its new name.")


class _Text(s.CharField):
    def __init__(self, *, blank: bool = True, **options: Any) -> None:
        super().__init__(required=False, allow_blank=blank, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        return repair_text(super().to_internal_value(data))


class _Name(_Text):
    def to_internal_value(self, data: Any) -> str:
        try:
            name = clean_name(super().to_internal_value(data))
        except ValueError as error:
            raise s.ValidationError(str(error)) from None
        if not (name or self.allow_blank):
            self.fail("blank")
        return name


class CorrectionIn(StrictIn):
    """What differs from the retired unit. The id of 7's copy is 7-v2, unless one is given."""

    id = _Name(blank=False, source="key")
    category = _Name()
    context = _Text()  # type: ignore[assignment]
    statement = _Text()
    question = _Text()
    reference = _Text()
    choice_question = _Text()
    options = s.ListField(child=_Text(blank=False), required=False)
    option_types = s.ListField(child=_Text(blank=False), required=False)
    correct = s.IntegerField(min_value=1, allow_null=True, required=False)
    rationale = _Text()
    expected = _Name()
    group = _Name()


class RetirementIn(StrictIn):
    unit = s.CharField(help_text="Its id.")
    corrected = CorrectionIn(required=False)
    reword = s.BooleanField(default=False, help_text="It is a typo, so copy the answers too.")
    undo = s.BooleanField(default=False, help_text="Give the unit its role back.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["undo"] and "corrected" in attrs:
            raise s.ValidationError({"undo": "Can't go with a corrected copy."})
        return attrs


class RetirementOut(s.Serializer):
    unit = s.CharField()
    role = s.CharField()
    copy = s.CharField(allow_null=True, help_text="The id of the corrected copy.")


class GridIn(StrictIn):
    base = s.CharField(default="", allow_blank=True, help_text="The first choice setup by default.")


class ReadingIn(StrictIn):
    undo_model = s.BooleanField(default=False, help_text="Also drop what a model read.")


class ReadingOut(s.Serializer):
    changed = s.IntegerField()
    undecided = s.IntegerField()


class TallyOut(s.Serializer):
    added = s.IntegerField()
    changed = s.IntegerField()
    unchanged = s.IntegerField()


class SummaryOut(s.Serializer):
    tallies = s.DictField(child=TallyOut(), help_text="By table.")
    created = s.DictField(child=s.ListField(child=s.CharField()), help_text="New names, by kind.")
    lines = s.ListField(child=s.CharField(), help_text="All of it in words, with any warnings.")


class PlotOut(s.Serializer):
    name = s.CharField()
    section = s.CharField()
    title = s.CharField()


class BundleIn(StrictIn):
    file = s.FileField(allow_empty_file=True)
    dry_run = s.BooleanField(default=False)


class TableOut(s.Serializer):
    name = s.CharField()
    loads = s.BooleanField(help_text="Whether a file can be loaded into it.")


class RowsOut(s.Serializer):
    count = s.IntegerField()
    next = s.URLField(allow_null=True)
    previous = s.URLField(allow_null=True)
    columns = s.ListField(child=s.CharField())
    results = s.ListField(child=s.DictField())


class PlanIn(StrictIn):
    systems = _names("All by default.")
    setups = _names("All by default.")
    limit = s.IntegerField(min_value=0, max_value=10**9, default=None, allow_null=True)


class RunIn(PlanIn):
    concurrency = s.IntegerField(
        min_value=1, max_value=MOST_CONCURRENCY, default=DEFAULT_CONCURRENCY
    )


class CallOut(s.Serializer):
    unit = s.CharField()
    system = s.CharField()
    setup = s.CharField()
    trial = s.IntegerField()
    messages = s.ListField(child=s.DictField())
    parameters = s.DictField()


class PlanOut(s.Serializer):
    calls = s.IntegerField()
    by_system = s.DictField(child=s.IntegerField())
    first = CallOut(allow_null=True)
    notes = s.ListField(child=s.CharField())


class FailedOnOut(s.Serializer):
    id = s.CharField(source="key")


class FailureOut(s.Serializer):
    cause = s.CharField()
    count = s.IntegerField()
    about = FailedOnOut(
        many=True, default=list, help_text="The first 50 units, or for drafts their sources."
    )


class RunTallyOut(s.Serializer):
    system = s.CharField()
    answers = s.IntegerField()
    elsewhere = s.IntegerField(help_text="Answers that another run or a load stored first.")
    failed = s.IntegerField()
    not_tried = s.IntegerField()
    after_failure = s.IntegerField(
        default=0, help_text="Of those, the turns whose turn before has no answer."
    )
    truncated = s.IntegerField()
    empty = s.IntegerField()
    prompt_tokens = s.IntegerField()
    completion_tokens = s.IntegerField()
    stopped = s.CharField(help_text="Why no more calls were made for this system, if so.")
    in_flight = s.IntegerField(default=0)
    silent_seconds = s.IntegerField(
        default=0, help_text="How long no call in flight has had a reply, from 10 seconds on."
    )
    failures = FailureOut(many=True)


class RunOut(s.Serializer):
    id = s.IntegerField()
    state = s.ChoiceField(GenerationRun.State.values)
    is_active = s.BooleanField()
    reads = s.SerializerMethodField(
        help_text="Whether it reads undecided replies, and generates nothing."
    )
    drafts = s.SerializerMethodField(
        help_text="Whether it drafts units. Its figures then count sources."
    )
    systems = s.ListField(child=s.CharField())
    setups = s.ListField(child=s.CharField())
    total = s.IntegerField()
    answers = s.IntegerField()
    tallies = RunTallyOut(many=True)
    error = s.CharField()
    by = s.CharField()
    created_at = s.DateTimeField()

    def get_reads(self, run: GenerationRun) -> bool:
        return run.purpose == "choice_reading"

    def get_drafts(self, run: GenerationRun) -> bool:
        return run.purpose == "drafts"


class DraftingRunIn(StrictIn):
    limit = s.IntegerField(min_value=0, max_value=10**9, default=None, allow_null=True)
    concurrency = s.IntegerField(
        min_value=1, max_value=MOST_CONCURRENCY, default=DEFAULT_CONCURRENCY
    )


class ReviewProgressOut(s.Serializer):
    waiting = s.ListField(child=s.IntegerField(), help_text="The drafts in each round.")
    passed = s.IntegerField(help_text="Those of them that have enough acceptances to be released.")
    accepted = s.IntegerField()
    edited = s.IntegerField(help_text="Those of the accepted that a reviewer edited.")
    rejected = s.IntegerField()
    reviewers = s.IntegerField()
    stuck = s.IntegerField(help_text="The drafts that these reviewers can't finish.")
    reviewers_lacking = s.IntegerField()
    outdated = s.ListField(child=s.CharField(), help_text="Units edited after they were answered.")


class DraftingOut(s.Serializer):
    sources = s.IntegerField()
    undrafted = s.IntegerField(help_text="The sources that lack drafts. Each takes one call.")
    messages = s.ListField(child=s.DictField(), allow_null=True, help_text="Of the next call.")
    review = ReviewProgressOut()


class SubmissionIn(StrictIn):
    units = _names("Their ids. By default, all that can be moved.")
    take_back = s.BooleanField(default=False)
    release = s.BooleanField(default=False, help_text="Release drafts that have passed.")


class SubmissionOut(s.Serializer):
    moved = s.IntegerField()


class InvitationsIn(StrictIn):
    names = s.ListField(child=s.CharField(), min_length=1, max_length=10_000)
    role = s.ChoiceField(ROLES, default="assessor")


class InvitationsOut(s.Serializer):
    links = s.DictField(child=s.URLField(), help_text="By name. They are given only now.")


class ConcernOut(s.Serializer):
    kind = s.CharField(
        help_text="reasoning, broken_off, judged_flawed, outdated, no_answers, missing, empty, "
        "truncated, look_waits, twins, unpaired, no_rubrics, missing_rubrics or question."
    )
    system = s.CharField()
    count = s.IntegerField()
    message = s.CharField()


class ShareOut(s.Serializer):
    kind = s.CharField(help_text="practice, rate or compare.")
    units = s.IntegerField()
    decisions = s.IntegerField()
    minutes = s.IntegerField()


class CheckOut(s.Serializer):
    concerns = ConcernOut(many=True)
    can_mend = s.BooleanField(help_text="Whether a POST to `check/mend/` would change anything.")
    team = s.IntegerField(source="work.team")
    shares = ShareOut(source="work.shares", many=True, help_text="The work for each assessor.")


class MendIn(StrictIn):
    reword = s.BooleanField(default=False, help_text=REWORD)
    drop_answers = s.BooleanField(default=False, help_text=DROP_ANSWERS)


class MendedOut(s.Serializer):
    outdated = s.IntegerField(help_text="Answers to another wording that were kept or dropped.")
    moved = s.IntegerField(help_text="Answers whose reasoning moved to `thinking`.")
    removed = s.IntegerField(help_text="Replies that were no answers. They count as missing.")
    judged = s.IntegerField(help_text="Flawed answers that stay, because they have been judged.")
    warning = s.CharField(required=False, help_text="If judges' values went with the old texts.")
