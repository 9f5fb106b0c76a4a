"""Applying a study file, or a form or request that says the same."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Manager, Model
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.asking.prompts import check_setup
from evaluation.errors import InputError
from evaluation.loading.columns import is_column
from evaluation.loading.headers import RESPONDENTS
from evaluation.loading.summary import Summary
from evaluation.loading.transaction import file_errors, log_file, study_transaction
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import (
    Activity,
    Background,
    Criterion,
    Crowd,
    Drafting,
    Endpoint,
    Judge,
    JudgeVersion,
    Pairwise,
    Reader,
    Setup,
    Stopping,
    Study,
    Survey,
    System,
)
from evaluation.models.activity import BY_COMMAND
from evaluation.models.design import NamedModel
from evaluation.models.guards.judge_settings import check_judge
from evaluation.models.guards.judge_values import telling_of_dropped, values_in
from evaluation.models.guards.rewording import SETUP, rewordings
from evaluation.models.judges import VERSION_MARK
from evaluation.studies.criterion_settings import penalty_warnings, with_section
from evaluation.studies.current_design import design_changes, design_of
from evaluation.studies.review_submission import releasing
from evaluation.studies.stopping_settings import check_stopping, stopping_fields
from evaluation.studies.study_file import (
    SECTIONS,
    BackgroundSection,
    CriterionSection,
    DraftingSection,
    JudgeSection,
    PairwiseSection,
    ReaderSection,
    SetupSection,
    StudyFile,
    SystemSection,
    read_design,
    read_study_file,
)
from evaluation.survey.public_link import check_crowd, crowd_warnings
from evaluation.survey.strata import split_attribute
from evaluation.tables.decoding import detect_encoding, encoding_notes
from evaluation.text import listed, quoted

N = TypeVar("N", bound=NamedModel)

_READ_BY_JUDGES = re.compile(
    r"guidelines|show_\w+|mask_names|pairwise\.question|criteria\..+\.(description|labels\..+)"
)


def configure(*, data: bytes, file_name: str, **options: Any) -> Summary:
    """Read a study file, and apply it. `options` are those of `apply_study_file`."""
    with file_errors(file_name):
        file = read_study_file(data)
    summary = apply_study_file(file, data=data, file_name=file_name, **options)
    encoding = detect_encoding(data)
    summary.notes += encoding_notes(data.decode(encoding), encoding)
    return summary


def apply_study_file(
    file: StudyFile,
    *,
    slug: str,
    data: bytes,
    file_name: str,
    by: str = BY_COMMAND,
    as_admin: bool = True,
    reword: bool = False,
    release_drafts: bool = False,
) -> Summary:
    """Apply the file whole, or raise InputError and change nothing. What it leaves out stays."""
    summary = Summary()
    with (
        study_transaction(slug, summary, file_name=file_name) as study,
        _rewording(summary, reword),
        releasing(study, summary, allowed=release_drafts, by=by),
    ):
        if changes := _design(study, file, summary, as_admin=as_admin):
            log_file(study, Activity.Action.DESIGN, file_name, data, by=by, changes=changes)
    return summary


def change_design(
    study: Study,
    values: object,
    *,
    by: str,
    as_admin: bool = False,
    reword: bool = False,
    release_drafts: bool = False,
) -> Summary:
    """Apply values that are shaped like a study file. Only an admin may name a new endpoint."""
    summary = Summary()
    file = read_design(values)
    with (
        study.locked(),
        telling_of_dropped(summary.warnings.append, study, by=by),
        _rewording(summary, reword),
        releasing(study, summary, allowed=release_drafts, by=by),
    ):
        if changes := _design(study, file, summary, as_admin=as_admin):
            Activity.log(study, Activity.Action.DESIGN, by=by, changes=changes)
        study.invalidate_plan()
    return summary


@contextmanager
def _rewording(summary: Summary, allowed: bool) -> Iterator[None]:
    with rewordings(allowed=allowed) as found:
        yield
    if any(rewording.kind != SETUP for rewording in found):
        summary.warnings.append(
            _("The earlier wording stays on record with its judgments, and the report says so.")
        )


def _design(study: Study, file: StudyFile, summary: Summary, *, as_admin: bool) -> list[Any]:
    before, versions = design_of(study), _versions(study)
    _apply(study, file.given(*SECTIONS), "", summary)
    summary.warnings += _absent_tags(study, file.show_tags)
    # Defaults go first, so that the study keeps the file's order even if the file names one.
    study.drop_unused_defaults(
        criterion=_starts_with_another(file.criteria, before["criteria"]),
        setup=_starts_with_another(file.setups, before["setups"]),
    )
    for name, criterion in file.criteria.items():
        _criterion(_find(study.criteria, name, summary), criterion, summary)
    for name, system in file.systems.items():
        _system(_find(study.systems, name, summary), system, summary, as_admin=as_admin)
    for name, setup in file.setups.items():
        _setup(_find(study.setups, name, summary), setup, summary)
    if file.pairwise is not None:
        _pairwise(study, file.pairwise, summary)
    for name, judge in file.judges.items():
        _judge(_find(study.judges, name, summary), judge, summary, as_admin=as_admin)
    for stored in study.judges.exclude(name__in=file.judges):
        with refusals_at(f"judges.{stored.name}."):
            check_judge(stored)
    if file.reader is not None:
        reader = Reader.objects.get_or_create(study=study)[0]
        fields = _connected(reader, file.reader, "reader.", as_admin=as_admin)
        _apply(reader, fields, "reader.", summary)
    if file.drafting is not None:
        _drafting(study, file.drafting, summary, as_admin=as_admin)
    if file.survey is not None:
        _apply(
            Survey.objects.get_or_create(study=study)[0], file.survey.given(), "survey.", summary
        )
    for name, background in file.background.items():
        _background(_find(study.background, name, summary), background, summary)
    if file.crowd is not None:
        _apply(Crowd.objects.get_or_create(study=study)[0], file.crowd.given(), "crowd.", summary)
    check_crowd(study)
    summary.warnings += crowd_warnings(study)
    study.ensure_defaults()
    if file.stopping is not None:
        stopping = Stopping.of(study) or Stopping(study=study)
        _apply(stopping, stopping_fields(stopping, file.stopping), "stopping.", summary)
    check_stopping(study)

    changes = design_changes(before, design_of(study))
    _warn_judges(study, changes, summary)
    return changes + [
        (f"judges.{name}.version", versions[name], number)
        for name, number in _versions(study).items()
        if versions.get(name, number) != number
    ]


def _absent_tags(study: Study, names: list[str]) -> list[str]:
    """A warning if no unit has one of these tags."""
    if not names:
        return []
    known = {name for tags in study.units.values_list("tags", flat=True) for name in tags}
    if not (absent := [name for name in names if name not in known]):
        return []
    warning = _("Warning: no unit has these tags, so nothing is shown for them: %s") % listed(
        absent
    )
    return [f"{warning}. " + _("The units have %s") % listed(sorted(known)) if known else warning]


def _starts_with_another(given: Iterable[str], stored: Iterable[str]) -> bool:
    return bool(given) and next(iter(given)) != next(iter(stored), None)


def _find(rows: Manager[N], name: str, summary: Summary) -> N:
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
        raise InputError(f"{path}{key}: {messages[0]}") from None


def _apply(row: Model, fields: dict[str, Any], path: str, summary: Summary) -> set[str]:
    """Save the fields, and return the names of those that changed."""
    changed = assign(row, fields)
    with refusals_at(path):
        row.save()
    if shown := sorted(changed - {"is_default"}):
        summary.notes.append(_set(path.removesuffix(".") or "study", shown))
    return changed


def _set(section: str, keys: list[str]) -> str:
    return _("Set %(section)s: %(keys)s") % {"section": section, "keys": ", ".join(keys)}


def _criterion(criterion: Criterion, section: CriterionSection, summary: Summary) -> None:
    path = f"criteria.{criterion.name}."
    with refusals_at(path):
        wanted = with_section(criterion, section)
    summary.warnings += penalty_warnings(criterion, wanted)
    fields = {key: getattr(wanted, key) for key in CriterionSection.model_fields}
    _apply(criterion, fields | {"is_default": False}, path, summary)


def _system(system: System, section: SystemSection, summary: Summary, *, as_admin: bool) -> None:
    path = f"systems.{system.name}."
    fields = _connected(system, section, path, as_admin=as_admin)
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
        raise InputError(f"{path}model: {cause}")
    changed = _apply(system, fields, path, summary)
    if changed & {"aliases", "model"}:
        system.answers.update(own_names=None)
    _warn_of_mixing(generated, changed & {"parameters", "omit"}, path, summary)


def _judge(judge: Judge, section: JudgeSection, summary: Summary, *, as_admin: bool) -> None:
    path, before = f"judges.{judge.name}.", judge.version
    fields = _connected(judge, section, path, as_admin=as_admin)
    assign(wanted := copy(judge), fields)
    with refusals_at(path):
        check_judge(wanted)
    _apply(judge, fields, path, summary)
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


def _versions(study: Study) -> dict[str, int]:
    current = JudgeVersion.objects.filter(judge__study=study, is_current=True)
    return dict(current.values_list("judge__name", "number"))


def _warn_judges(study: Study, changes: list[Any], summary: Summary) -> None:
    """Warn where judges were asked in words that have changed, though not in what they rated."""
    keys = [path for path, _old, _new in changes if _READ_BY_JUDGES.fullmatch(path)]
    if keys and any(values.exclude(call=None).exists() for values in values_in(study)):
        warning = _(
            "Warning: judges keep the values that they gave before this change to %s. "
            "To have them all asked anew, add a judge."
        )
        summary.warnings.append(warning % ", ".join(keys))


def generated_answers(system: System) -> int:
    return system.answers.filter(parameters__model=system.model_id).count()


def _connected(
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
            raise InputError(f"{path}base_url: " + _("is needed where there is a key_env"))
        return None
    # Whoever may pair an address with a variable can have any secret of the server's sent to them.
    if as_admin:
        return Endpoint.objects.get_or_create(base_url=base_url, key_env=key_env)[0]
    if endpoint := Endpoint.objects.filter(base_url=base_url, key_env=key_env).first():
        return endpoint
    cause = _("no endpoint has this address and key_env. Ask an admin to register it")
    raise InputError(f"{path}base_url: {cause}")


def _setup(setup: Setup, section: SetupSection, summary: Summary) -> None:
    path = f"setups.{setup.name}."
    changed = _apply(setup, section.given() | {"is_default": False}, path, summary)
    try:
        check_setup(setup)
    except ValueError as error:
        raise InputError(f"{path}template: {error}") from None
    generated = setup.answers.filter(messages__isnull=False).count()
    _warn_of_mixing(
        generated, changed - {"trials", "is_default", "rated", "pass_mark"}, path, summary
    )


def _warn_of_mixing(answers: int, changed: set[str], path: str, summary: Summary) -> None:
    if answers and changed:
        warning = ngettext(
            "Warning: %(count)s answer came from the old %(keys)s, and will be scored with new "
            "ones. To keep them apart, add a setup.",
            "Warning: %(count)s answers came from the old %(keys)s, and will be scored with new "
            "ones. To keep them apart, add a setup.",
            answers,
        )
        keys = ", ".join(path + name for name in sorted(changed))
        summary.warnings.append(warning % {"count": f"{answers:,}", "keys": keys})


def _drafting(study: Study, section: DraftingSection, summary: Summary, *, as_admin: bool) -> None:
    row, path = Drafting.of(study), "drafting."
    _apply(row, _connected(row, section, path, as_admin=as_admin), path, summary)


def _background(row: Background, section: BackgroundSection, summary: Summary) -> None:
    path = f"background.{row.name}."
    if split_attribute(row.name) != [row.name] or is_column(row.name, RESPONDENTS):
        raise InputError(f"background.{row.name}: " + _("can’t name an attribute. Choose another"))
    _apply(row, section.given(), path, summary)
    if len(row.levels) < 2:
        raise InputError(f"{path}levels: " + _("needs two levels or more"))
    if unknown := row.labels.keys() - set(row.levels):
        raise InputError(
            f"{path}labels: " + _("%s is none of the levels") % listed(sorted(unknown))
        )


def _pairwise(study: Study, section: PairwiseSection, summary: Summary) -> None:
    pairwise, created = Pairwise.objects.get_or_create(study=study)
    if created:
        summary.notes.append(_("Turned pairwise comparison on"))
    fields = section.given("systems")
    if section.setup is not None:
        fields["setup"] = _named(study.setups, section.setup, "pairwise.setup")
    _apply(pairwise, fields, "pairwise.", summary)
    if "systems" in section.model_fields_set:
        systems = {_named(study.systems, name, "pairwise.systems") for name in section.systems}
        if len(systems) == 1:
            raise InputError("pairwise.systems: " + _("needs two systems or more, or [] for all"))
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
        raise InputError(f"{path}: {cause}")
    return known[name]
