"""Whether a judge may replace an assessor, in a sentence."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.reports.formatting import percent, translated
from evaluation.reports.judges.tables import FAILED, PASSED, UNTESTED, JudgeVerdict
from evaluation.reports.judges.verdicts import FEW_JUDGED, SMALL_STUDY
from evaluation.reports.layout import Part
from evaluation.reports.parts.measure import Measure


def of_judge(measure: Measure, rows: Iterable[Any], judge: str) -> list[Any]:
    return [row for row in measure.own(rows) if row.judge == judge]


def measure_title(measure: Measure) -> str:
    return measure.criterion.caption if measure.criterion else _("Preferences")


def verdict_word(row: JudgeVerdict) -> str:
    return {PASSED: _("passed"), FAILED: _("did not pass")}.get(row.verdict, _("untested"))


def marked_name(row: JudgeVerdict) -> str:
    """The judge's name as it stands over its own figures."""
    if row.verdict == PASSED:
        return row.judge
    return _("%(judge)s (%(verdict)s)") % {"judge": row.judge, "verdict": verdict_word(row)}


def verdict_sentence(measure: Measure, row: JudgeVerdict) -> str:
    names = {"judge": row.judge, "criterion": measure_title(measure)}
    if row.verdict == PASSED:
        return _("On %(criterion)s, %(judge)s may replace an assessor.") % names
    if row.verdict == FAILED:
        return _("On %(criterion)s, %(judge)s may not replace an assessor.") % names
    if row.verdict != UNTESTED:
        sentence = _("On %(criterion)s, %(judge)s can’t be tested.") % names
        return f"{sentence} {translated(row.note)}"
    if not row.more_answers:
        sentence = _("On %(criterion)s, the assessors have rated enough to test %(judge)s.") % names
        version = measure.results.judges.versions[row.judge]
        if not version.judge.endpoint_id:
            step = _("Load the rest of its values.")
        elif version.is_current:
            step = _("Run the judge on the rest.")
        else:
            step = _("This version was not run on all of it.")
        return f"{sentence} {step}"
    people, items = row.more_assessors or 0, row.more_answers
    if measure.criterion:
        more = ngettext("%s more answer", "%s more answers", items)
    else:
        more = ngettext("%s more pair", "%s more pairs", items)
    sentence = ngettext(
        "On %(criterion)s, too little is rated to test %(judge)s: %(count)s assessor needs to rate "
        "about %(more)s that another has rated.",
        "On %(criterion)s, too little is rated to test %(judge)s: %(count)s assessors need to rate "
        "about %(more)s, the same ones each.",
        people,
    ) % {**names, "count": people, "more": more % f"{items:,}"}
    causes = (translated(cause) for cause in (FEW_JUDGED, SMALL_STUDY) if cause in row.note)
    return " ".join([sentence, *causes])


def what_passing_means() -> str:
    return _(
        "Passing means that a judge agrees with the other assessors about as well as one of them "
        "does. It doesn’t make its scores theirs: a judge can pass and still be 20 points harsher, "
        "or favour a system."
    )


def verdict_part(measure: Measure, rows: Sequence[JudgeVerdict]) -> Part:
    sentences = [verdict_sentence(measure, r) for r in rows]
    passed = sum(row.verdict == PASSED for row in rows)
    part = Part(_("Can I trust it?"), sentences[0], "judge_test")
    if len(rows) > 1:
        finding = _("Judges that may replace an assessor: %(passed)s of %(count)s.")
        part.finding, part.remarks = finding % {"passed": passed, "count": len(rows)}, sentences
    elif (rate := rows[0].winning_rate) is not None and rows[0].verdict in (PASSED, FAILED):
        part.remarks.append(
            _(
                "It held its own against %(share)s of the assessors who were tested (%(count)s), "
                "with a margin of %(margin)s. It needs half."
            )
            % {"share": percent(rate, 0), "count": rows[0].assessors, "margin": rows[0].margin}
        )
    versions = measure.results.judges.versions
    changed = _("%s was changed, so it is tested on the set-aside half only.")
    part.doubts = [changed % row.judge for row in rows if versions[row.judge].is_changed]
    part.remarks += part.doubts
    if passed:
        part.remarks.append(what_passing_means())
        part.doubts.append(_("A judge can pass and still be harsher, or favour a system."))
    return part
