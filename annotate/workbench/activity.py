"""The page that shows a study's log."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import study_or_404
from annotate.pages import asked, page, paginate
from annotate.workbench.design.plan_changes import is_of_plan, plan_changes
from annotate.workbench.log_words import change_in_words
from annotate.workbench.page import render_page
from evaluation.models import Activity
from evaluation.models.activity import BY_COMMAND, BY_UPGRADE
from evaluation.models.answers import slot_caption
from evaluation.models.usual_texts import USUAL_CRITERION, as_read, setup_caption
from evaluation.studies.choosing.measures import question_title
from evaluation.table_titles import TITLES, table_title

_LINES_A_PAGE = 50
Action = Activity.Action
_WORDS = {
    Action.CREATE: gettext_lazy("Created the study"),
    Action.COPY: gettext_lazy("Copied from"),
    Action.ROUND: gettext_lazy("Started as the next round of"),
    Action.DESIGN: gettext_lazy("Changed the design"),
    Action.LOAD: gettext_lazy("Loaded"),
    Action.EDIT: gettext_lazy("Edited"),
    Action.PASTE: gettext_lazy("Pasted answers"),
    Action.READ: gettext_lazy("Read replies"),
    Action.REMOVE: gettext_lazy("Removed"),
    Action.GENERATE: gettext_lazy("Started generating"),
    Action.SET_ASIDE: gettext_lazy("Set aside a reply to an earlier prompt"),
    Action.DRAFT: gettext_lazy("Started drafting"),
    Action.JUDGE: gettext_lazy("Ran a judge"),
    Action.INVITE: gettext_lazy("Invited"),
    Action.REVOKE: gettext_lazy("Revoked access"),
    Action.RELEASE: gettext_lazy("Reassigned units"),
    Action.EXCLUDE: gettext_lazy("Excluded"),
    Action.INCLUDE: gettext_lazy("Included again"),
    Action.WITHDRAW: gettext_lazy("Erased a participant who withdrew"),
    Action.EXPORT: gettext_lazy("Exported"),
}
_KINDS = {
    "unit": gettext_lazy("Unit"),
    "answer": gettext_lazy("Answer"),
    "system": gettext_lazy("System"),
    "setup": gettext_lazy("Setup"),
    "criterion": gettext_lazy("Criterion"),
    "judge": gettext_lazy("Judge"),
    "stopping": gettext_lazy("The plan for stopping"),
    "rubric_item": gettext_lazy("Rubric item"),
    "source": gettext_lazy("Source"),
    "lead": gettext_lazy("Lead"),
    "assessor": gettext_lazy("Assessor"),
    "background": gettext_lazy("Background question"),
    "population": gettext_lazy("Population attribute"),
}
_NOBODY = {BY_COMMAND: gettext_lazy("command line"), BY_UPGRADE: gettext_lazy("upgrade")}
_WHOLES = {
    "report": gettext_lazy("The report"),
    "report.xlsx": gettext_lazy("The workbook"),
    "bundle": gettext_lazy("The release bundle"),
}


@page
def activity(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    rows = study.activities.order_by("-id")
    if action := asked(request, "action"):
        rows = rows.filter(action=action)
    found, context = paginate(request, rows, _LINES_A_PAGE)
    actions = dict(_WORDS)
    for rare in (Action.JUDGE, Action.ROUND):
        if not study.activities.filter(action=rare).exists():
            del actions[rare]
    context |= {"lines": [_line(row) for row in found], "actions": actions.items()}
    return render_page(request, study, "activity", context)


def _line(row: Activity) -> dict[str, Any]:
    details = row.details
    changes = details.get("changes", ())
    return {
        "at": row.at,
        "by": _NOBODY.get(row.by, row.by),
        "action": _WORDS[Action(row.action)],
        "kind": _KINDS.get(details.get("kind") or details.get("role")),
        "subject": _subject(row),
        "details": details,
        "tallies": [(table_title(name), t) for name, t in details.get("tallies", {}).items()],
        "has_changed_judge": any(
            key.startswith("judges.") and key.endswith(".version") and new != 1
            for key, _old, new in changes
            if ".parameters." not in key
        ),
        "changes": [change_in_words(*change) for change in changes if not is_of_plan(change[0])],
        "plan_changes": list(plan_changes(changes)),
    }


def _subject(row: Activity) -> str:
    if row.action == Action.EXPORT:
        name, _dot, format = row.subject.rpartition(".")
        if name in TITLES:
            return f"{table_title(name)} ({format.upper()})"
        title = _WHOLES.get(row.subject) or _WHOLES.get(name) or _("A plot")
        return f"{title} ({format.upper()})"
    match row.details.get("kind"), row.subject:
        case "stopping", question:
            return question_title(question)
        case "answer", "thinking":
            return _("Thinking")
        case "answer", label:
            return slot_caption(label)
        case "criterion", name:
            return as_read(name, USUAL_CRITERION)
        case "setup", name:
            return setup_caption(name)
    return row.subject
