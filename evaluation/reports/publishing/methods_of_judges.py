"""What the methods paragraph says of judges: who they were, how they were asked and tested."""

import json
from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from evaluation.models import JudgeVersion, Rating, Unit
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.judge_parts.sections import judged_measures, latest
from evaluation.reports.judge_parts.verdicts import measure_title, verdict_word
from evaluation.reports.judges.tables import FAILED, PASSED
from evaluation.reports.results import Results

_TEST = Unit.Role.TEST


def judge_sentences(results: Results) -> Iterator[str]:
    verdicts: dict[str, list[str]] = {}
    tested = set()
    several_setups = results.observations.answers["setup"].nunique() > 1
    for measure, rows in judged_measures(results):
        title = measure_title(measure) + (
            f" ({setup_caption(measure.setup)})" if several_setups else ""
        )
        for row in latest(results, rows):
            verdicts.setdefault(row.judge, []).append(f"{title}: {verdict_word(row)}")
            tested |= {row.judge} if row.verdict in (PASSED, FAILED) else set()
    if not verdicts:
        return
    versions = {name: results.judges.versions[name] for name in verdicts}
    yield _("Automatic judges (%s) gave values, which were scored apart from any human ones.") % (
        ", ".join(versions)
    )
    loaded = []
    for name, version in versions.items():
        counts = _counts(version)
        if counts["asked"]:
            yield from _asking(results, name, version, counts)
        elif counts["loaded"]:
            is_named = version.model == version.judge.name
            loaded.append(name if is_named else f"{name} ({results.mask(version.model)})")
        yield from _pairs(name, version)
        if (count := max(v.number for v in version.judge.versions.all())) > 1:
            sentence = _("The figures of %(judge)s are those of version %(number)s of %(count)s.")
            yield sentence % {"judge": name, "number": version.number, "count": count}
        if (judge := version.judge).min is not None:
            sentence = _("The values of %(judge)s were rescaled from its own %(low)s to %(high)s.")
            yield sentence % {"judge": name, "low": f"{judge.min:g}", "high": f"{judge.max:g}"}
    if loaded:
        sentence = _("The values of %s were loaded from files: say here how they were made.")
        yield sentence % ", ".join(loaded)
    if tested:
        yield _(
            "Whether a judge may replace an assessor was decided by the alternative annotator "
            "test (Calderon, Reichart and Dror, 2025), with Benjamini and Yekutieli’s correction "
            "at 0.05; a judge passed if it won against at least half of the assessors."
        )
    for name, version in versions.items():
        if name in tested:
            sentence = _("For %(judge)s, with a margin of %(margin)s, the results were: %(all)s.")
            margin = version.judge.margin
            yield sentence % {"judge": name, "margin": margin, "all": "; ".join(verdicts[name])}
    if untested := [name for name in versions if name not in tested]:
        yield _("Not tested against assessors: %s.") % ", ".join(untested)
    if changed := [name for name, version in versions.items() if version.is_changed]:
        yield _(
            "Judges that had been changed (%s) were compared and joined with the assessors only "
            "on a seeded half of the units, which the list of disagreements never showed."
        ) % ", ".join(changed)
    yield from _assisting(results)


def _counts(version: JudgeVersion) -> Counter[str]:
    """Its values on test units, by whether they were asked for here or loaded."""
    kinds = {"asked": Count("call"), "loaded": Count("id", filter=Q(call=None))}
    ratings = version.ratings.filter(answer__unit__role=_TEST).aggregate(**kinds)
    pairs = version.preferences.filter(answer_a__unit__role=_TEST).aggregate(**kinds)
    return Counter(ratings) + Counter(pairs)


def _asking(
    results: Results, name: str, version: JudgeVersion, counts: Counter[str]
) -> Iterator[str]:
    calls = version.calls.filter(answer__unit__role=_TEST)
    returned = calls.exclude(returned_model="").values_list("returned_model", flat=True)
    model = ", ".join(sorted(returned.order_by().distinct())) or version.model
    settings = [f"{key} = {json.dumps(value)}" for key, value in sorted(version.parameters.items())]
    yield _(
        "The judge %(judge)s (%(model)s) was given one answer or pair a call, with what an "
        "assessor reads and without the systems’ names."
    ) % {"judge": name, "model": results.mask(", ".join([model, *settings]))}
    if counts["loaded"]:
        yield _("This does not hold for the %s judgments that were loaded from files.") % (
            f"{counts['loaded']:,}"
        )
    if failed := calls.exclude(error="").count():
        yield (
            _("Its calls that failed or gave no valid verdict (%s) were left out.") % f"{failed:,}"
        )


def _pairs(name: str, version: JudgeVersion) -> Iterator[str]:
    pairs = version.preferences.filter(answer_a__unit__role=_TEST).order_by()
    orders = Counter(
        pairs.values("answer_a", "answer_b").annotate(n=Count("id")).values_list("n", flat=True)
    )
    counts = {"judge": name, "both": f"{orders.total() - orders[1]:,}", "one": f"{orders[1]:,}"}
    if orders.total() > orders[1]:
        yield (
            _(
                "%(judge)s judged %(both)s pairs in both orders, and two verdicts that differed "
                "counted as a tie."
            )
            % counts
        )
    if orders[1]:
        yield _("%(judge)s judged %(one)s pairs in one order only.") % counts


def _assisting(results: Results) -> Iterator[str]:
    if not (
        used := {(r.setup, r.measure) for r in results.assisted_scores if r.weight is not None}
    ):
        return
    yield _(
        "Assisted scores and differences join the assessors’ ratings of some units with a "
        "judge’s values for all, by PPI++ (Angelopoulos, Duchi and Zrnic, 2023), with Student’s "
        "t intervals."
    )
    loaded = Rating.objects.filter(
        criterion__study=results.study,
        origin=Rating.Origin.FILE,
        assessor__excluded="",
        answer__unit__role=_TEST,
    )
    if used & set(
        loaded.order_by().values_list("answer__setup__name", "criterion__name").distinct()
    ):
        yield _("The units with loaded ratings are assumed to be a random sample.")
