"""What a study file may say. A key that it leaves out is not in a section's `given()`."""

import difflib
import tomllib
from typing import Annotated, Any, Literal

import tomli_w
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from evaluation.credentials import without_secrets
from evaluation.criteria import TYPES
from evaluation.errors import InputError, SettingError
from evaluation.library_messages import shape_cause, toml_cause
from evaluation.models import Criterion
from evaluation.models.answers import MOST_TRIALS
from evaluation.models.drafting import MOST_PER_SOURCE, MOST_ROUNDS
from evaluation.studies.design.study_file_values import (
    Address,
    Count,
    End,
    Line,
    Name,
    Penalty,
    Point,
    Step,
    Text,
    check_base_url,
    check_headings,
    check_key_env,
    check_levels,
    check_parameters,
    check_strata,
    check_type,
    each_once,
)
from evaluation.tables.decoding import decode
from evaluation.text import printable

MOST_SHOTS = 100
_OF_EVERY_TYPE = ("type", "title", "description", "better")
LANGUAGE_TAG = r"^([a-zA-Z]{2,3}(-\w{2,8}){0,3})?$"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    def given(self, *but: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set - set(but)}


# A default below is never applied. Null, which forms and the API can send, unsets a key.


class ExceptionRule(Section):
    """A penalty for the errors with one label, in place of their severity's."""

    label: Name
    #: Any, if it is left out.
    severity: Line = ""
    penalty: Penalty


class CriterionSection(Section):
    """What answers are rated on. A key that only other types have is refused."""

    type: Annotated[str, AfterValidator(check_type)] = Field(
        default=Criterion.USUAL_TYPE, json_schema_extra={"enum": [*TYPES]}
    )
    title: Line = Field(default="", description="What pages call it. Files go by its name.")
    min: Point = Field(default=1, description="For scale.")
    max: Point = Field(default=5, description="For scale.")
    step: Step = Field(default=1, description="For scale.")
    labels: dict[str, Text] = Field(
        default={}, description="Words for a scale's points, or yes and no."
    )
    description: Text = ""
    better: Literal["higher", "lower", ""] = Field(
        default="",
        description="If empty: lower for spans, and otherwise higher. Yes is higher than no.",
    )
    choices: list[Name] = Field(default=[], description="For labels and spans: the labels.")
    multiple: bool = Field(default=False, description="For labels: whether several can be chosen.")
    severities: dict[Name, Penalty] = Field(
        default={}, description="For spans: each one's penalty."
    )
    exceptions: list[ExceptionRule] = Field(default=[], max_length=1000, description="For spans.")

    @classmethod
    def unused_by(cls, type_name: str) -> set[str]:
        """The keys that only other types of criterion have."""
        return cls.model_fields.keys() - {*_OF_EVERY_TYPE, *TYPES[type_name].settings}


class ReaderSection(Section):
    model: Line = ""
    base_url: Annotated[str, Field(max_length=500), AfterValidator(check_base_url)] = ""
    key_env: Annotated[str, AfterValidator(check_key_env)] = ""


class SystemSection(ReaderSection):
    aliases: list[Name] = []
    omit: list[Literal["temperature", "max_tokens"]] = []
    parameters: Annotated[dict[str, Any], AfterValidator(check_parameters)] = {}


class JudgeSection(ReaderSection):
    omit: list[Literal["temperature", "max_tokens"]] = []
    parameters: Annotated[dict[str, Any], AfterValidator(check_parameters)] = {}
    instructions: Text = ""
    criteria: Annotated[list[Name], AfterValidator(each_once)] = []
    margin: Annotated[float, Field(ge=0, le=0.5)] = 0.2
    min: End | None = None
    max: End | None = None
    better: Literal["higher", "lower", "same", ""] = ""


class DraftingSection(ReaderSection):
    guideline: Text = ""
    per_source: Annotated[int, Field(ge=1, le=MOST_PER_SOURCE)] = 1
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] = 2


class SetupSection(Section):
    format: Literal["open", "choice", "agree"] = "open"
    trials: Annotated[int, Field(ge=1, le=MOST_TRIALS)] = 1
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(ge=1, le=10**7)] | None = None
    instructions: list[Text] = []
    system_prompt: Text = ""
    template: Text = ""
    shots: Annotated[int, Field(ge=0, le=MOST_SHOTS)] = 0
    reasoning: bool = False
    rated: bool = True
    shuffle: bool = True
    pass_mark: Annotated[float, Field(ge=0, le=1)] | None = None
    country: Line = ""


class PairwiseSection(Section):
    assessors_per_pair: Count = 3
    pairs_per_unit: Annotated[int, Field(ge=1, le=1000)] | None = None
    setup: Name | None = None
    systems: list[Name] = []
    question: Text = ""


class StoppingSection(Section):
    """The question at whose answer the study stops. It can't change after the first look."""

    question: Literal["best", "baseline"] = "best"
    baseline: Line = Field(default="", description="The system that the others must be as good as.")
    criterion: Line = Field(default="", description='The first if empty. "preference" for votes.')
    setup: Line = Field(default="", description="If empty, the first that is judged.")
    margin: Penalty = Field(default=0, description="The points that don't matter.")
    rate_everything: bool = Field(default=False, description="Go on, whatever the looks say.")


class SurveySection(Section):
    strata: Annotated[Line, AfterValidator(check_strata)] = ""
    per_stratum: Annotated[int, Field(ge=1, le=10**6)] = 20
    check_rate: Annotated[float, Field(ge=0, le=0.5)] = 0.15
    ask_understanding: bool = True
    failed_from: Annotated[int, Field(ge=1, le=1000)] = 1
    inconsistent_from: Annotated[int, Field(ge=1, le=1000)] = 3
    least_attention: Count = 1
    least_paraphrases: Count = 3


class CrowdSection(Section):
    open: bool = False
    task: Literal["survey", "compare"] = "survey"
    per_person: Annotated[int, Field(ge=1, le=10_000)] = 50
    consent: Text = ""
    id_parameter: Name = "PROLIFIC_PID"
    require_id: bool = False
    completion_code: Line = ""
    completion_url: Address = ""
    full_url: Address = ""
    declined_url: Address = ""
    joins_per_address: Annotated[int, Field(ge=1, le=10**6)] = 300


class BackgroundSection(Section):
    question: Text = ""
    levels: Annotated[list[Name], AfterValidator(check_levels)] = []
    labels: dict[Name, Line] = {}


class StudyFile(Section):
    title: Line = ""
    language: Annotated[str, Field(pattern=LANGUAGE_TAG)] = ""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1
    guidelines: Text = ""
    assessors_per_unit: Count = 3
    overlap: Annotated[float, Field(ge=0, le=1)] = 1.0
    units_to_rate: Annotated[int, Field(ge=1, le=10**9)] | None = None
    show_reference: bool = False
    show_tags: Annotated[list[Name], AfterValidator(each_once)] = []
    show_thinking: bool = False
    headings: Annotated[dict[str, Line], AfterValidator(check_headings)] = {}
    plain_text: bool = False
    claim_minutes: Annotated[int, Field(ge=1, le=30_000)] = 60
    mask_names: bool = True
    use_settled: bool = False
    release_background: bool = False
    paused: bool = False
    closed: bool = False
    sample: bool = False
    criteria: dict[Name, CriterionSection] = {}
    systems: dict[Name, SystemSection] = {}
    setups: dict[Name, SetupSection] = {}
    judges: dict[Name, JudgeSection] = {}
    pairwise: PairwiseSection | None = None
    stopping: StoppingSection | None = None
    reader: ReaderSection | None = None
    drafting: DraftingSection | None = None
    survey: SurveySection | None = None
    crowd: CrowdSection | None = None
    background: dict[Name, BackgroundSection] = {}


SECTIONS: dict[str, type[Section]] = {
    "criteria": CriterionSection,
    "systems": SystemSection,
    "setups": SetupSection,
    "judges": JudgeSection,
    "pairwise": PairwiseSection,
    "stopping": StoppingSection,
    "reader": ReaderSection,
    "drafting": DraftingSection,
    "survey": SurveySection,
    "crowd": CrowdSection,
    "background": BackgroundSection,
}
#: The sections that have a part for each name. The rest are there once, or not at all.
NAMED_SECTIONS = ("criteria", "systems", "setups", "judges", "background")


def read_study_file(data: bytes) -> StudyFile:
    try:
        values = tomllib.loads(decode(data, hint=_("Save it as UTF-8")))
    except (ValueError, RecursionError) as error:
        raise InputError(_("not valid TOML: %s") % toml_cause(error)) from None
    return read_design(values)


def drop_secrets(data: bytes) -> bytes:
    """The study file without the keys that a bundle of version 0.1.0 may have among parameters."""
    try:
        values = tomllib.loads(data.decode())
        systems = {
            name: system | {"parameters": without_secrets(system["parameters"])}
            for name, system in values["systems"].items()
            if system.get("parameters") != without_secrets(system.get("parameters"))
        }
    except (ValueError, RecursionError, KeyError, AttributeError):
        return data
    cleaned = values | {"systems": values["systems"] | systems}
    return tomli_w.dumps(cleaned).encode() if systems else data


def read_design(values: object) -> StudyFile:
    """Check what a study file, a form or a client says."""
    try:
        return StudyFile.model_validate(values)
    except ValidationError as error:
        problems = list(map(_describe, error.errors()))
        lines = [f"{'.'.join(path) or 'design'}: {cause}" for path, cause in problems]
        path, cause = problems[0]
        # A form has one field for all the entries of a list or a table.
        depth = 1 + sum(key in kind for key in path[:1] for kind in (SECTIONS, NAMED_SECTIONS))
        raise SettingError(".".join(path[:depth]), cause, in_full="\n  ".join(lines)) from None


def _describe(problem: ErrorDetails) -> tuple[list[str], str]:
    """The keys that lead to the value, and what is wrong with it."""
    path = [printable(str(part)) for part in problem["loc"] if part != "[key]"]
    cause = shape_cause(problem)
    if problem["type"] == "string_pattern_mismatch":
        cause = _("should be a language tag such as ko or en-GB")
    elif problem["type"] == "extra_forbidden":
        keys = list((SECTIONS[path[0]] if len(path) > 1 else StudyFile).model_fields)
        if path[2:3] == ["exceptions"]:
            keys = list(ExceptionRule.model_fields)
        cause = _("is not a known key. Here you can set %s") % ", ".join(keys)
        if len(path) == 3 and isinstance(problem["input"], dict):
            quoting = _("A name with a dot needs quotes: %s")
            cause += ". " + quoting % f'[{path[0]}."{path[1]}.{path[2]}"]'
        elif len(path) > 1 and path[-1] in StudyFile.model_fields:
            cause = _("belongs at the top of the file, before the first [section]")
        elif close := difflib.get_close_matches(path[-1], keys, n=1):
            cause = _("is not a known key. Did you mean %s?") % close[0]
    is_shape = problem["type"] not in ("extra_forbidden", "value_error")
    if is_shape and len(path) > 2 and path[0] == "criteria" and (cure := _cure(path[2], problem)):
        cause += f". {cure}"
    return path, cause


def _cure(key: str, problem: ErrorDetails) -> str:
    """What to write for a criterion's key that has a value of the wrong kind."""
    if key in ("severities", "exceptions") and problem["type"] == "greater_than_equal":
        cure = _("A penalty counts against the answer, so write %(right)s and not %(wrong)s")
        return cure % {"right": -problem["input"], "wrong": problem["input"]}
    if key == "labels":
        return _(
            'Words for values are written as in labels = { 1 = "Poor", 5 = "Good" }. For labels '
            'to choose from, write type = "labels" and choices = ["a", "b"]'
        )
    if key == "better":
        return _('Write better = "lower" if a low value, or no, is the better one')
    examples = {
        "type": '"yes_no"',
        "step": "0.5",
        "choices": '["a", "b"]',
        "multiple": "true",
        "severities": "{ minor = 1, major = 5 }",
        "exceptions": '[{ label = "Punctuation", severity = "minor", penalty = 0.1 }]',
    }
    return _("Write it as in %s") % f"{key} = {examples[key]}" if key in examples else ""
