"""Applying a study file."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Manager, Model

from evaluation.errors import InputError
from evaluation.loading.changing import changing
from evaluation.loading.columns import listed
from evaluation.loading.source import whole_number
from evaluation.loading.storing import assign
from evaluation.loading.study_file import (
    CriterionSection,
    PairwiseSection,
    SetupSection,
    SystemSection,
    read_study_file,
)
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Endpoint, Pairwise, Setup, Study, System
from evaluation.models.design import MOST_SCALE_STEPS, Named
from evaluation.text import counted, quoted

N = TypeVar("N", bound=Named)


def configure(*, slug: str, data: bytes, file_name: str) -> Summary:
    """Apply the file whole, or raise InputError and change nothing. What it leaves out stays."""
    summary = Summary()
    with changing(slug, summary, file_name=file_name) as study:
        file = read_study_file(data)
        _apply(study, file.given("criteria", "systems", "setups", "pairwise"), "", summary)
        # Defaults go first, so that the study keeps the file's order even if the file names one.
        study.drop_unused_defaults(criterion=bool(file.criteria), setup=bool(file.setups))
        for name, criterion in file.criteria.items():
            _criterion(_find(study.criteria, name, summary), criterion, summary)
        for name, system in file.systems.items():
            _system(_find(study.systems, name, summary), system, summary)
        for name, setup in file.setups.items():
            _setup(_find(study.setups, name, summary), setup, summary)
        if file.pairwise is not None:
            _pairwise(study, file.pairwise, summary)
    return summary


def _find(rows: Manager[N], name: str, summary: Summary) -> N:
    row, created = rows.get_or_create(name=name)
    if created:
        summary.created.setdefault(str(row._meta.verbose_name_plural), []).append(name)
    return row


def _apply(row: Model, fields: dict[str, Any], path: str, summary: Summary) -> set[str]:
    """Save the fields, and return the names of those that changed."""
    changed = assign(row, fields)
    try:
        row.save()
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise InputError(f"{path}{name}: {messages[0]}") from None
    if shown := sorted(changed - {"is_default"}):
        summary.notes.append(f"Set {path.removesuffix('.') or 'study'}: {', '.join(shown)}")
    return changed


def _criterion(criterion: Criterion, section: CriterionSection, summary: Summary) -> None:
    path = f"criteria.{criterion.name}."
    fields: dict[str, Any] = {**section.given(), "is_default": False}
    low, high = fields.get("min", criterion.min), fields.get("max", criterion.max)
    if not low < high <= low + MOST_SCALE_STEPS:
        raise InputError(
            f"{path}max: must be above min ({low}) by 1 to {MOST_SCALE_STEPS}, and is {high}"
        )
    labels = fields.get("labels", criterion.labels)
    for point in labels:
        if whole_number(point) not in range(low, high + 1):
            raise InputError(f"{path}labels: {quoted(point)} is not on the scale {low} to {high}")
    fields["labels"] = {str(whole_number(point)): label for point, label in labels.items()}
    relabelled = any(fields["labels"].get(p) != label for p, label in criterion.labels.items())
    _apply(criterion, fields, path, summary)
    if relabelled and (count := criterion.ratings.count()):
        summary.notes.append(
            f"Warning: {counted(count, 'rating was', 'ratings were')} given under the old "
            f"{path}labels. If a point now means something else, add a criterion instead."
        )


def _system(system: System, section: SystemSection, summary: Summary) -> None:
    path = f"systems.{system.name}."
    fields = section.given("base_url", "key_env")
    stored = system.endpoint or Endpoint()
    base_url = stored.base_url if section.base_url is None else section.base_url
    key_env = section.key_env
    if key_env is None:
        # A key doesn't follow a system to a new address unless the file says so.
        key_env = stored.key_env if base_url == stored.base_url else ""
    if base_url:
        fields["endpoint"] = Endpoint.objects.get_or_create(base_url=base_url, key_env=key_env)[0]
    elif key_env:
        raise InputError(f"{path}base_url: is needed where there is a key_env")
    else:
        fields["endpoint"] = None

    generated = system.answers.filter(parameters__model=system.model_id).count()
    if generated and (fields.get("model", system.model) or system.name) != system.model_id:
        raise InputError(
            f"{path}model: can't change, because {quoted(system.model_id)} has given "
            f"{counted(generated, 'answer')} under this name. Add a system with another name"
        )
    changed = _apply(system, fields, path, summary)
    if changed & {"aliases", "model"}:
        system.answers.update(own_names=None)
    _warn_of_mixing(generated, changed & {"parameters", "omit"}, path, summary)


def _setup(setup: Setup, section: SetupSection, summary: Summary) -> None:
    path = f"setups.{setup.name}."
    changed = _apply(setup, section.given() | {"is_default": False}, path, summary)
    generated = setup.answers.filter(messages__isnull=False).count()
    _warn_of_mixing(generated, changed - {"trials", "is_default"}, path, summary)


def _warn_of_mixing(answers: int, changed: set[str], path: str, summary: Summary) -> None:
    if answers and changed:
        summary.notes.append(
            f"Warning: {counted(answers, 'answer')} came from the old "
            f"{', '.join(path + name for name in sorted(changed))}, and will be scored with new "
            "ones. To keep them apart, add a setup."
        )


def _pairwise(study: Study, section: PairwiseSection, summary: Summary) -> None:
    pairwise, created = Pairwise.objects.get_or_create(study=study)
    if created:
        summary.notes.append("Turned pairwise comparison on")
    fields = section.given("systems")
    if section.setup is not None:
        fields["setup"] = _named(study.setups, section.setup, "pairwise.setup")
    _apply(pairwise, fields, "pairwise.", summary)
    if section.systems is not None:
        systems = {_named(study.systems, name, "pairwise.systems") for name in section.systems}
        if len(systems) == 1:
            raise InputError("pairwise.systems: needs two systems or more, or [] for all")
        if systems != set(pairwise.systems.all()):
            pairwise.systems.set(systems)
            summary.notes.append("Set pairwise: systems")


def _named(rows: Manager[N], name: str, path: str) -> N:
    known = {row.name: row for row in rows.all()}
    if name not in known:
        raise InputError(
            f"{path}: the study has no {rows.model._meta.verbose_name} {quoted(name)}. "
            f"It has {listed(known) or 'none'}"
        )
    return known[name]
