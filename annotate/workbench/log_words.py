"""What the log calls the keys that a change names, and their values."""

import json
import re
from collections.abc import Mapping
from typing import Any

from django.conf.locale import LANG_INFO
from django.utils.translation import gettext_lazy as _

from annotate.unit_labels import LABELS
from annotate.workbench.data.units import ROLES
from annotate.workbench.design.criterion_forms import exception_line
from evaluation.criteria import TYPES
from evaluation.models.answers import slot_caption
from evaluation.models.usual_texts import (
    USUAL_CRITERION,
    USUAL_GUIDELINE,
    as_read,
    setup_caption,
)
from evaluation.studies.design.study_file import NAMED_SECTIONS

Words = Mapping[str, Any]

SECTION_WORDS: Words = {
    "criteria": _("Criterion"),
    "systems": _("System"),
    "setups": _("Setup"),
    "judges": _("Judge"),
    "pairwise": _("Comparing in pairs"),
    "reader": _("Reading the choices"),
    "drafting": _("Drafting and review"),
    "survey": _("Quotas and screening"),
    "crowd": _("The public link"),
    "background": _("Background question"),
}
#: The study file's keys, but for the plan's, which `plan_changes` puts in sentences.
KEY_WORDS: Words = {
    "slug": _("Short name"),
    "name": _("Name"),
    "title": _("Title"),
    "language": _("Language of the units"),
    "seed": _("Seed"),
    "guidelines": _("Guidelines"),
    "assessors_per_unit": _("Assessors for each unit"),
    "overlap": _("Overlap"),
    "show_reference": _("Show assessors the reference answer"),
    "show_tags": _("Show assessors these tags with the unit"),
    "show_thinking": _("Show assessors the thinking that came before an answer"),
    "headings": _("Headings on the assessor’s page"),
    "plain_text": _("Open answers as raw text"),
    "claim_minutes": _("Minutes that an idle assessor keeps a unit"),
    "mask_names": _("Mask the name where an answer names its own model"),
    "use_settled": _("Let settled ratings stand in the scores"),
    "release_background": _(
        "Put each person’s background answers and survey opinions in the release bundle"
    ),
    "paused": _("Paused"),
    "closed": _("Closed"),
    "sample": _("Say on every page that the data is made up"),
    "type": _("Type"),
    "description": _("What it asks"),
    "better": _("Which is better"),
    "min": _("Lowest point"),
    "max": _("Highest point"),
    "step": _("Step from one point to the next"),
    "labels": _("Words shown"),
    "choices": _("Labels to choose from"),
    "multiple": _("An answer can get several of them, or none"),
    "severities": _("Severities"),
    "exceptions": _("Kinds of error with another penalty"),
    "model": _("Model"),
    "base_url": _("Endpoint"),
    "key_env": _("The variable that holds the key"),
    "aliases": _("Other names"),
    "omit": _("Don’t send"),
    "parameters": _("Parameters"),
    "instructions": _("Instructions"),
    "criteria": _("What it is asked"),
    "margin": _("The margin"),
    "version": _("Version"),
    "guideline": _("Guideline for questions"),
    "per_source": _("Drafts from each source"),
    "rounds": _("Rounds of review"),
    "format": _("Format"),
    "trials": _("Trials"),
    "temperature": _("Temperature"),
    "max_tokens": _("Token limit"),
    "system_prompt": _("System prompt"),
    "template": _("Prompt template"),
    "shots": _("Examples"),
    "reasoning": _("Ask for step-by-step reasoning"),
    "rated": _("Assessors rate these answers"),
    "shuffle": _("Shuffle the options"),
    "pass_mark": _("Pass mark"),
    "country": _("Country"),
    "assessors_per_pair": _("Assessors for each pair"),
    "pairs_per_unit": _("Pairs for each unit"),
    "setup": _("Setup"),
    "systems": _("Systems"),
    "question": _("Question"),
    "strata": _("Strata"),
    "per_stratum": _("Opinions for each question in each stratum"),
    "check_rate": _("Share of checks"),
    "ask_understanding": _("Ask how well each question was understood"),
    "failed_from": _("Failed attention checks that screen someone out"),
    "inconsistent_from": _("Paraphrases off their commonest side that screen someone out"),
    "least_attention": _("Attention checks that someone must have answered"),
    "least_paraphrases": _("Paraphrases that someone must have answered"),
    "open": _("The link is open"),
    "task": _("What participants do"),
    "per_person": _("Questions for each person, at most"),
    "consent": _("What participants consent to"),
    "id_parameter": _("Name of the participant id in the address"),
    "require_id": _("Turn away those who come without an id"),
    "completion_code": _("Completion code"),
    "completion_url": _("Address to go to at the end"),
    "full_url": _("Address for those who are turned away"),
    "declined_url": _("Address for those who don’t consent"),
    "joins_per_address": _("Joins from one network in ten minutes, at most"),
    "levels": _("Levels"),
}
#: The fields of a unit, an answer and a rubric's item.
FIELD_WORDS: Words = {
    **LABELS,
    "key": _("Id"),
    "category": _("Category"),
    "history": _("Earlier messages"),
    "follows": _("The unit before"),
    "option_types": _("Types of the options"),
    "rationale": _("Worked reasoning"),
    "role": _("Role"),
    "expected": _("Expected values"),
    "group": _("Group of paraphrases"),
    "tags": _("Tags"),
    "unit": _("Unit"),
    "system": _("System"),
    "criterion": _("Criterion"),
    "trial": _("Trial"),
    "text": _("Text"),
    "points": _("Points"),
    "steps": _("Tool calls and results"),
    "documents": _("Retrieved documents"),
    "outcome": _("Chosen"),
    "explanation": _("Explanation"),
    "thinking": _("Thinking"),
}
_WORDS: Words = {**KEY_WORDS, **FIELD_WORDS}
#: The keys whose value is a table, so that a change names one of its entries.
_ENTRIES: dict[str, Words] = {
    "headings": {**FIELD_WORDS, "answer": _("Answer")},
    "labels": {"yes": _("Yes"), "no": _("No")},
    "severities": {},
    "parameters": {},
}
_VALUES: dict[str, Words] = {
    "type": {name: its_type.title for name, its_type in TYPES.items()},
    "better": {
        "higher": _("The higher value"),
        "lower": _("The lower value"),
        "same": _("The same end as on the criterion"),
    },
    "format": {
        "open": _("Open answer"),
        "choice": _("Multiple choice"),
        "agree": _("Agree or disagree"),
    },
    "task": {"survey": _("Give their opinions"), "compare": _("Compare pairs of answers")},
    # Django's own catalogue has the languages' names.
    "language": {tag: _(info["name"]) for tag, info in LANG_INFO.items() if "name" in info},
    "omit": KEY_WORDS,
    "role": ROLES,
    "outcome": {"refrained": _("Refrained"), "invalid": _("Invalid")},
}
_USUAL = {"criteria": USUAL_CRITERION, "guideline": USUAL_GUIDELINE}
# A name may hold dots, as in systems.gpt-4.1.model.
_PATH = re.compile(
    rf"(?:(?P<named>{'|'.join(NAMED_SECTIONS)})\.(?P<name>.+?)\."
    rf"|(?P<single>{'|'.join(key for key in SECTION_WORDS if key not in NAMED_SECTIONS)})\.)?"
    rf"(?:(?P<table>{'|'.join(_ENTRIES)})\.(?P<entry>.+)|(?P<key>{'|'.join(_WORDS)}))",
    re.DOTALL,
)


def change_in_words(path: str, old: Any, new: Any) -> tuple[str, str, str]:
    """What changed, and its old and its new value."""
    section, _dot, rest = path.partition(".")
    if section in NAMED_SECTIONS and old is None and rest == new:
        return str(SECTION_WORDS[section]), "", new
    if not (found := _PATH.fullmatch(path)):
        # The label of an answer that was removed.
        return slot_caption(path), _shown("", old), _shown("", new)
    key, entry, words = found["key"] or "", found["entry"], []
    if found["named"]:
        words.append(f"{SECTION_WORDS[section]} “{_named(section, found['name'])}”")
    elif found["single"]:
        words.append(SECTION_WORDS[section])
    words.append(_WORDS[key or found["table"]])
    if entry:
        words.append(_ENTRIES[found["table"]].get(entry, entry))
    return " · ".join(map(str, words)), *_values(key, old, new)


def _named(key: str, text: str) -> str:
    if key in ("setups", "setup"):
        return setup_caption(text)
    return as_read(text, _USUAL[key]) if key in _USUAL else text


def _values(key: str, old: Any, new: Any) -> tuple[str, str]:
    if not isinstance(old or new, list):
        return _shown(key, old), _shown(key, new)
    before, after = ([_shown(key, entry) for entry in entries or ()] for entries in (old, new))
    # A long list is cut, so what stays is left out, unless only the order has changed.
    if (kept := set(before) & set(after)) and set(before) != set(after):
        before, after = (["…", *(e for e in own if e not in kept)] for own in (before, after))
    return "; ".join(before), "; ".join(after)


def _shown(key: str, value: object) -> str:
    if value in (None, "", [], {}):
        return ""
    if isinstance(value, bool):
        return str(_("Yes") if value else _("No"))
    if isinstance(value, str):
        return str(_VALUES.get(key, {}).get(value) or _named(key, value))
    if isinstance(value, dict) and key == "exceptions":
        return exception_line(value)
    return json.dumps(value, ensure_ascii=False)
