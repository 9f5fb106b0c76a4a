"""A study's design, as its study file would say it."""

from collections.abc import Iterator
from typing import Any

import tomli_w
from django.db.models import Model

from evaluation.models import (
    Criterion,
    Crowd,
    Drafting,
    Endpoint,
    Judge,
    Pairwise,
    Reader,
    Stopping,
    Study,
    Survey,
    System,
)
from evaluation.studies.design.stopping_settings import stopping_names
from evaluation.studies.design.study_file import (
    NAMED_SECTIONS,
    SECTIONS,
    CriterionSection,
    StudyFile,
)

#: Written only where they hold, so that applying an old file never reopens a study.
STATES = ("paused", "closed", "sample")
#: Likewise, so that the file of a study that doesn't use them stays as short as it was.
_RARE = ("show_thinking", "plain_text")


def design_of(study: Study) -> dict[str, Any]:
    """Every key of the study file. One that is unset is None."""
    design = {key: getattr(study, key) for key in StudyFile.model_fields if key not in SECTIONS}
    design["criteria"] = {c.name: _criterion(c) for c in study.criteria.all()}
    design["systems"] = {
        s.name: _with_endpoint("systems", s) for s in study.systems.select_related("endpoint")
    }
    design["setups"] = {s.name: _section("setups", s) for s in study.setups.all()}
    design["judges"] = {
        j.name: _with_endpoint("judges", j) for j in study.judges.select_related("endpoint")
    }
    design["pairwise"] = None
    if pairwise := Pairwise.objects.filter(study=study).first():
        names = [system.name for system in pairwise.systems.all()]
        setup = pairwise.setup and pairwise.setup.name
        design["pairwise"] = _section("pairwise", pairwise, setup=setup, systems=names)
    stopping = Stopping.of(study)
    design["stopping"] = stopping and _section("stopping", stopping, **stopping_names(stopping))
    reader = Reader.objects.filter(study=study).first()
    design["reader"] = reader and _with_endpoint("reader", reader)
    drafting = Drafting.objects.filter(study=study).first()
    design["drafting"] = drafting and _with_endpoint("drafting", drafting)
    for name, model in (("survey", Survey), ("crowd", Crowd)):
        row = model.objects.filter(study=study).first()
        design[name] = row and _section(name, row)
    design["background"] = {b.name: _section("background", b) for b in study.background.all()}
    return design


def _section(name: str, row: Model, **known: object) -> dict[str, Any]:
    keys = SECTIONS[name].model_fields
    return {key: known[key] if key in known else getattr(row, key) for key in keys}


def _criterion(row: Criterion) -> dict[str, Any]:
    unused = CriterionSection.unused_by(row.type)
    return {key: value for key, value in _section("criteria", row).items() if key not in unused}


def _with_endpoint(name: str, row: System | Judge | Reader | Drafting) -> dict[str, Any]:
    endpoint = row.endpoint or Endpoint()
    return _section(name, row, base_url=endpoint.base_url, key_env=endpoint.key_env)


def write_study_file(study: Study) -> bytes:
    design = {k: v for k, v in design_of(study).items() if v or k not in STATES + _RARE}
    for criterion in design["criteria"].values():
        if criterion["type"] == Criterion.USUAL_TYPE:
            del criterion["type"]
        if criterion.get("step") == 1:
            del criterion["step"]
    if design["stopping"] and not design["stopping"]["rate_everything"]:
        del design["stopping"]["rate_everything"]
    for name in NAMED_SECTIONS:
        design[name] = {key: _filled(section) for key, section in design[name].items()}
    for name in SECTIONS.keys() - NAMED_SECTIONS:
        design[name] = design[name] and _filled(design[name])
    # A multi-line string is easier to edit, but would lose a carriage return.
    plain = "\\r" not in repr(design)
    return tomli_w.dumps(_filled(design), multiline_strings=plain).encode()


def _filled(section: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if value not in (None, "", [], {})}


def design_changes(before: dict[str, Any], after: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    """For the log: the dotted path of each key that differs, with its old and new value."""
    # A system with no endpoint has no key that is set, and would leave no trace otherwise.
    added = [
        (f"{kind}.{name}", None, name)
        for kind in ("systems", "judges")
        for name in after[kind]
        if name not in before[kind]
    ]
    # Nor is it news that a scale which comes or goes has whole steps.
    return added + [
        (path, old, new)
        for path, old, new in _differences(before, after)
        if not (path.endswith(".step") and (old, new) in ((None, 1), (1, None)))
    ]


def _differences(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(before or {}, dict) and isinstance(after or {}, dict) and (before or after):
        for key in (before or {}) | (after or {}):
            old, new = (before or {}).get(key), (after or {}).get(key)
            yield from _differences(old, new, f"{path}.{key}".lstrip("."))
    elif before != after and not (before in (None, "", [], {}) and after in (None, "", [], {})):
        yield path, before, after
