"""Applying each section of a study file to its row."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Manager, Model
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.asking.prompts import check_setup
from evaluation.errors import SettingError
from evaluation.loading.columns import is_column
from evaluation.loading.headers import RESPONDENTS
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import (
    Background,
    Criterion,
    Drafting,
    Endpoint,
    Judge,
    JudgeVersion,
    Pairwise,
    Reader,
    Setup,
    Study,
    System,
)
from evaluation.models.design import NamedModel
from evaluation.models.guards.judge_settings import check_judge
from evaluation.models.judges import VERSION_MARK
from evaluation.studies.design.criterion_settings import penalty_warnings, with_section
from evaluation.studies.design.study_file import (
    BackgroundSection,
    CriterionSection,
    DraftingSection,
    JudgeSection,
    PairwiseSection,
    ReaderSection,
    SetupSection,
    SystemSection,
)
from evaluation.studies.design.trials import lowering_warnings
from evaluation.survey.strata import split_attribute
from evaluation.text import listed, quoted

N = TypeVar("N", bound=NamedModel)


def find_named(rows: Manager[N], name: str, summary: Summary) -> N:
    row, created = rows.get_or_create(name=name)
    if created:
        summary.created.setdefault(str(row._meta.verbose_name_plural), []).append(name)
    return row


@contextmanager
def refusals_at(path: str) -> Iterator[None]:
    """Turn a complaint about a row's field into one about the study file's key."""
    try:
        yield
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        key = "base_url" if name == "endpoint" else name
        raise SettingError(path + key, messages[0]) from None


def apply_fields(row: Model, fields: dict[str, Any], path: str, summary: Summary) -> set[str]:
    """Save the fields, and return the names of those that changed."""
    changed = assign(row, fields)
    with refusals_at(path):
        row.save()
    if shown := sorted(changed - {"is_default"}):
        summary.notes.append(_set(path.removesuffix(".") or "study", shown))
    return changed


def _set(section: str, keys: list[str]) -> str:
    return _("Set %(section)s: %(keys)s") % {"section": section, "keys": ", ".join(keys)}


def apply_criterion(criterion: Criterion, section: CriterionSection, summary: Summary) -> None:
    path = f"criteria.{criterion.name}."
    with refusals_at(path):
        wanted = with_section(criterion, section)
    summary.warnings += penalty_warnings(criterion, wanted)
    fields = {key: getattr(wanted, key) for key in CriterionSection.model_fields}
    apply_fields(criterion, fields | {"is_default": False}, path, summary)


def apply_system(
    system: System, section: SystemSection, summary: Summary, *, as_admin: bool
) -> None:
    path = f"systems.{system.name}."
    fields = connected_fields(system, section, path, as_admin=as_admin)
    generated = generated_answers(system)
    if generated and (fields.get("model", system.model) or system.name) != system.model_id:
        cause = ngettext(
            "can't change, because %(model)s has given %(count)s answer under this name. "
            "Add a system with another name",
            "can't change, because %(model)s has given %(count)s answers under this name. "
            "Add a system with another name",
            generated,
        )
        cause %= {"model": quoted(system.model_id), "count": f"{generated:,}"}
        raise SettingError(f"{path}model", cause)
    changed = apply_fields(system, fields, path, summary)
    if changed & {"aliases", "model"}:
        system.answers.update(own_names=None)
    _warn_of_mixing(generated, changed & {"parameters", "omit"}, system.name, summary)


def apply_judge(judge: Judge, section: JudgeSection, summary: Summary, *, as_admin: bool) -> None:
    path, before = f"judges.{judge.name}.", judge.version
    fields = connected_fields(judge, section, path, as_admin=as_admin)
    assign(wanted := copy(judge), fields)
    with refusals_at(path):
        check_judge(wanted)
    apply_fields(judge, fields, path, summary)
    if (version := judge.version) != before:
        summary.warnings.append(_version_note(version, before))


def _version_note(version: JudgeVersion, before: JudgeVersion) -> str:
    words = {"name": quoted(version.judge.name), "number": version.number}
    if version.has_values:
        notes = [_("The judge %(name)s is back at version %(number)s, with its values.") % words]
    else:
        notes = [
            _("The judge %(name)s is now version %(number)s, which has no values yet.") % words
        ]
    if before.has_values:
        earlier = f"{version.judge.name}{VERSION_MARK}{before.number}"
        notes.append(_("Those that it had until now stay, under the name %s.") % earlier)
    if version.is_changed:
        notes.append(_("It will be tested only on the half of the units that is set aside."))
    return " ".join(notes)


def generated_answers(system: System) -> int:
    return system.answers.filter(parameters__model=system.model_id).count()


def connected_fields(
    row: System | Judge | Reader | Drafting, section: ReaderSection, path: str, *, as_admin: bool
) -> dict[str, Any]:
    """The section's fields, with an endpoint in place of its address and variable."""
    fields, stored = section.given(), row.endpoint or Endpoint()
    base_url = fields.pop("base_url", stored.base_url)
    # A key doesn't follow a system to a new address unless the file says so.
    key_env = fields.pop("key_env", stored.key_env if base_url == stored.base_url else "")
    return fields | {"endpoint": _endpoint(base_url, key_env, path, as_admin=as_admin)}


def _endpoint(base_url: str, key_env: str, path: str, *, as_admin: bool) -> Endpoint | None:
    if not base_url:
        if key_env:
            raise SettingError(f"{path}base_url", _("is needed where there is a key_env"))
        return None
    # Whoever may pair an address with a variable can have any secret of the server's sent to them.
    if as_admin:
        return Endpoint.objects.get_or_create(base_url=base_url, key_env=key_env)[0]
    if endpoint := Endpoint.objects.filter(base_url=base_url, key_env=key_env).first():
        return endpoint
    cause = _("no endpoint has this address and key_env. Ask an admin to register it")
    raise SettingError(f"{path}base_url", cause)


def apply_setup(setup: Setup, section: SetupSection, summary: Summary) -> None:
    path, trials = f"setups.{setup.name}.", setup.trials
    changed = apply_fields(setup, section.given() | {"is_default": False}, path, summary)
    try:
        check_setup(setup)
    except ValueError as error:
        raise SettingError(f"{path}template", str(error)) from None
    summary.warnings += lowering_warnings(setup, trials)
    generated = setup.answers.filter(messages__isnull=False).count()
    _warn_of_mixing(
        generated, changed - {"trials", "is_default", "rated", "pass_mark"}, setup.caption, summary
    )


def _warn_of_mixing(answers: int, changed: set[str], name: str, summary: Summary) -> None:
    if answers and changed:
        warning = ngettext(
            "Warning: %(count)s answer came from the earlier settings of %(name)s, and will be "
            "scored with new ones. To keep them apart, add a setup.",
            "Warning: %(count)s answers came from the earlier settings of %(name)s, and will be "
            "scored with new ones. To keep them apart, add a setup.",
            answers,
        )
        summary.warnings.append(warning % {"count": f"{answers:,}", "name": quoted(name)})


def apply_drafting(
    study: Study, section: DraftingSection, summary: Summary, *, as_admin: bool
) -> None:
    row, path = Drafting.of(study), "drafting."
    apply_fields(row, connected_fields(row, section, path, as_admin=as_admin), path, summary)


def apply_background(row: Background, section: BackgroundSection, summary: Summary) -> None:
    path = f"background.{row.name}."
    if split_attribute(row.name) != [row.name] or is_column(row.name, RESPONDENTS):
        raise SettingError(f"background.{row.name}", _("can’t name an attribute. Choose another"))
    apply_fields(row, section.given(), path, summary)
    if len(row.levels) < 2:
        raise SettingError(f"{path}levels", _("needs two levels or more"))
    if unknown := row.labels.keys() - set(row.levels):
        raise SettingError(f"{path}labels", _("%s is none of the levels") % listed(sorted(unknown)))


def apply_pairwise(study: Study, section: PairwiseSection, summary: Summary) -> None:
    pairwise, created = Pairwise.objects.get_or_create(study=study)
    if created:
        summary.notes.append(_("Turned pairwise comparison on"))
    fields = section.given("systems")
    if section.setup is not None:
        fields["setup"] = _named(study.setups, section.setup, "pairwise.setup")
    apply_fields(pairwise, fields, "pairwise.", summary)
    if "systems" in section.model_fields_set:
        systems = {_named(study.systems, name, "pairwise.systems") for name in section.systems}
        if len(systems) == 1:
            raise SettingError("pairwise.systems", _("needs two systems or more, or [] for all"))
        if systems != set(pairwise.systems.all()):
            pairwise.systems.set(systems)
            summary.notes.append(_set("pairwise", ["systems"]))


def _named(rows: Manager[N], name: str, path: str) -> N:
    known = {row.name: row for row in rows.all()}
    if name not in known:
        cause = (
            _("the study has no setup %(name)s. It has %(known)s")
            if rows.model is Setup
            else _("the study has no system %(name)s. It has %(known)s")
        )
        cause %= {"name": quoted(name), "known": listed(known) or _("none")}
        raise SettingError(path, cause)
    return known[name]
