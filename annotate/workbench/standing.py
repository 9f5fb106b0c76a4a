"""Where a study stands, and what its lead should do next."""

from dataclasses import dataclass

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.judging.progress import Progress, study_progress
from evaluation.models import Answer, Call, Job, Study


@dataclass(frozen=True)
class Standing:
    counts: list[tuple[str, int]]
    progress: list[Progress]
    advice: str
    command: str


def standing(study: Study) -> Standing:
    progress = study_progress(study)
    units, answers = study.units.count(), Answer.objects.filter(unit__study=study).count()
    failed = Call.objects.filter(unit__study=study).exclude(error="").exists()
    seats = study.jobs.filter(seats__lt=Job.EVERYONE).aggregate(most=Max("seats"))["most"] or 0
    team = study.assessors.filter(excluded="")
    lacking = seats - team.count()
    left = sum(kind.left for kind in progress)

    command = ""
    if not units:
        advice, command = _("Start by loading the units."), "load {} units FILE"
    elif not answers and study.systems.exclude(endpoint=None).exists():
        advice, command = _("Next, generate the systems’ answers."), "generate {}"
    elif not answers:
        advice, command = _("Next, load the systems’ answers."), "load {} answers FILE"
    elif study.closed:
        advice = _("The study is closed. The tables are ready to download.")
    elif failed:
        advice, command = _("Some calls for answers failed. Try them again:"), "generate {}"
    elif left and lacking > 0:
        advice = (
            ngettext(
                "The study needs %s more assessor. Invite them on the Team page.",
                "The study needs %s more assessors. Invite them on the Team page.",
                lacking,
            )
            % lacking
        )
    elif left and not team.filter(links__isnull=False).exists():
        advice = _("Work is left, and no assessor has a link. Make one on the Team page.")
    elif left:
        advice = _("Assessors have work left, so the figures below will still change.")
    elif progress:
        advice = _("All the work is done. The tables are ready to download.")
    else:
        advice = _("The study asks assessors for no ratings or comparisons.")

    counts = [(_("Units"), units), (_("Systems"), study.systems.count()), (_("Answers"), answers)]
    return Standing(counts, progress, advice, command and f"nunchi {command.format(study.slug)}")
