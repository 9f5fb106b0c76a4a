"""Loading judges' versions, as the export lists them, so that each one's values can follow."""

from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.names import NameIndex
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary, Tally
from evaluation.models import Judge, JudgeVersion, Study
from evaluation.models.guards.active_runs import refuse_while_judging
from evaluation.models.guards.judge_settings import check_judge

#: A judge's versions by their numbers, each with its row.
Listed = dict[int, tuple[JudgeVersion, Row]]


def load_judge_versions(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    judges = NameIndex(study.judges, "judges", summary)
    listed: dict[Judge, Listed] = defaultdict(dict)

    def read(row: Row) -> None:
        with ErrorCollector() as check:
            name = check(row.name, "judge", required=True)
            number, fields = check(row.integer, "version", 1, 10**6), check(_fields, row)
        if number is None:
            raise row.error("version", _("is empty"))
        if earlier := source.earlier_place((name, number), row):
            raise row.error("version", _("is in %(place)s too") % {"place": earlier})
        fields["model"] = fields["model"] or name
        check_judge(judge := judges.get(name))
        listed[judge][number] = JudgeVersion(judge=judge, number=number, **fields), row

    source.each(read)
    for judge, versions in listed.items():
        _store(judge, versions, summary.tally("judge_versions"))


def _fields(row: Row) -> dict[str, Any]:
    if not isinstance(parameters := row.json("parameters") or {}, dict):
        raise row.error("parameters", _("must be an object in JSON"))
    return {
        "is_current": row.word("current", ("yes", "no")) == "yes",
        "model": row.name("model"),
        "parameters": parameters,
        "instructions": row.text("instructions"),
    }


def _told(version: JudgeVersion) -> dict[str, Any]:
    return {name: getattr(version, name) for name in ("model", "parameters", "instructions")}


def _store(judge: Judge, listed: Listed, tally: Tally) -> None:
    """A judge with no values takes the file's versions for its own. Any other keeps what it has."""
    stored = {version.number: version for version in judge.versions.all()}
    differing = [
        row
        for number, (version, row) in listed.items()
        if not (
            (old := stored.get(number))
            and old.is_told(**_told(version))
            and old.is_current == version.is_current
        )
    ]
    tally.unchanged += len(listed) - len(differing)
    if not differing:
        return
    if judge.value_count:
        cause = _(
            "differs from the versions that this judge has, and those have values. "
            "Change the judge in its settings"
        )
        raise differing[0].error("version", cause)
    current = [(version, row) for version, row in listed.values() if version.is_current]
    if len(current) != 1:
        raise differing[0].error("current", _("must be yes for exactly one version of a judge"))
    refuse_while_judging([judge])
    version, row = current[0]
    told = _told(version) | ({"model": judge.model} if version.model == judge.model_id else {})
    vars(judge).update(told)
    try:
        check_judge(judge)
    except ValidationError as error:
        raise row.invalid(error) from None
    # Saving it would choose a version.
    Judge.objects.filter(pk=judge.pk).update(**told)
    judge.versions.all().delete()
    JudgeVersion.objects.bulk_create(listed[number][0] for number in sorted(listed))
    tally.added += len(differing)
