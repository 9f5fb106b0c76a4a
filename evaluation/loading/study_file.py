"""What a study file may say. A key that it leaves out is not in a section's `given()`."""

import difflib
import re
import tomllib
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from evaluation.errors import InputError
from evaluation.loading.source import check_json
from evaluation.models.answers import MOST_TRIALS
from evaluation.tables.reading import decode
from evaluation.text import clean_name, clean_text, printable


def _name(text: str) -> str:
    if not (name := clean_name(text)):
        raise ValueError("is empty")
    return name


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("must not hold a password or a query. A key belongs in key_env's variable")
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
        raise ValueError("must be an address such as https://api.openai.com/v1")
    if not url.isprintable() or " " in url:
        raise ValueError("holds a space or a control character")
    return url


def _key_env(name: str) -> str:
    # The message must not repeat the value, which may be a key.
    if not re.fullmatch(r"([A-Z_][A-Z0-9_]{0,99})?", name):
        raise ValueError("must name a variable in capitals, such as OPENAI_API_KEY, not hold a key")
    return name


def _parameters(parameters: dict[str, Any]) -> dict[str, Any]:
    if fixed := sorted(parameters.keys() & {"messages", "model", "n", "stream"}):
        raise ValueError(f"can't set {fixed[0]}")
    check_json(parameters)
    return parameters


Name = Annotated[str, AfterValidator(_name)]
Line = Annotated[str, AfterValidator(clean_name)]
Text = Annotated[str, AfterValidator(clean_text)]
Count = Annotated[int, Field(ge=0, le=1000)]
Point = Annotated[int, Field(ge=-1000, le=1000)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    def given(self, *but: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set - set(but)}


class CriterionSection(Section):
    min: Point | None = None
    max: Point | None = None
    labels: dict[str, Text] | None = None
    description: Text | None = None


class SystemSection(Section):
    model: Line | None = None
    base_url: Annotated[str, Field(max_length=500), AfterValidator(_base_url)] | None = None
    key_env: Annotated[str, AfterValidator(_key_env)] | None = None
    parameters: Annotated[dict[str, Any], AfterValidator(_parameters)] | None = None
    aliases: list[Name] | None = None
    omit: list[Literal["temperature", "max_tokens"]] | None = None


class SetupSection(Section):
    format: Literal["open", "choice", "agree"] | None = None
    trials: Annotated[int, Field(ge=1, le=MOST_TRIALS)] | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(ge=1, le=10**7)] | None = None
    instructions: list[Text] | None = None


class PairwiseSection(Section):
    assessors_per_pair: Count | None = None
    pairs_per_unit: Annotated[int, Field(ge=1, le=1000)] | None = None
    setup: Name | None = None
    systems: list[Name] | None = None
    question: Text | None = None


class StudyFile(Section):
    title: Line | None = None
    language: Annotated[str, Field(pattern=r"^([a-zA-Z]{2,3}(-\w{2,8}){0,3})?$")] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] | None = None
    guidelines: Text | None = None
    assessors_per_unit: Count | None = None
    overlap: Annotated[float, Field(ge=0, le=1)] | None = None
    show_reference: bool | None = None
    claim_minutes: Annotated[int, Field(ge=1, le=30_000)] | None = None
    mask_names: bool | None = None
    use_settled: bool | None = None
    closed: bool | None = None
    sample: bool | None = None
    criteria: dict[Name, CriterionSection] = {}
    systems: dict[Name, SystemSection] = {}
    setups: dict[Name, SetupSection] = {}
    pairwise: PairwiseSection | None = None


_SECTIONS: dict[object, type[Section]] = {
    "criteria": CriterionSection,
    "systems": SystemSection,
    "setups": SetupSection,
    "pairwise": PairwiseSection,
}


def read_study_file(data: bytes) -> StudyFile:
    try:
        return StudyFile.model_validate(tomllib.loads(decode(data, hint="Save it as UTF-8")))
    except ValidationError as error:
        raise InputError("\n  ".join(map(_describe, error.errors()))) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


def _describe(problem: ErrorDetails) -> str:
    path = [printable(str(part)) for part in problem["loc"] if part != "[key]"]
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if problem["type"] in ("dict_type", "model_type"):
        cause = "should be a table of keys and values"
    elif problem["type"] == "string_pattern_mismatch":
        cause = "should be a language tag such as ko or en-GB"
    elif problem["type"] == "extra_forbidden":
        keys = list((_SECTIONS[path[0]] if len(path) > 1 else StudyFile).model_fields)
        cause = f"is not a known key. Here you can set {', '.join(keys)}"
        if len(path) == 3 and isinstance(problem["input"], dict):
            cause += f'. A name with a dot needs quotes: [{path[0]}."{path[1]}.{path[2]}"]'
        elif len(path) > 1 and path[-1] in StudyFile.model_fields:
            cause = "belongs at the top of the file, before the first [section]"
        elif close := difflib.get_close_matches(path[-1], keys, n=1):
            cause = f"is not a known key. Did you mean {close[0]}?"
    return f"{'.'.join(path)}: {cause}"
