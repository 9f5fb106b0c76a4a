"""Where a study stands, and what its lead should do next."""

from dataclasses import dataclass

from evaluation.judging.progress import Progress, study_progress, team_progress
from evaluation.models import Answer, Call, Study
from evaluation.text import counted


@dataclass(frozen=True)
class Standing:
    counts: list[tuple[str, int]]
    progress: list[Progress]
    team: list[tuple[str, dict[str, int]]]
    advice: str
    command: str


def standing(study: Study) -> Standing:
    progress, team = study_progress(study), team_progress(study)
    units, answers = study.units.count(), Answer.objects.filter(unit__study=study).count()
    failed = Call.objects.filter(unit__study=study).exclude(error="").count()
    seats = max((job.seats for job in study.jobs.order_by("-seats")[:1]), default=0)
    left = sum(kind.left for kind in progress)

    advice, command = "", ""
    if not units:
        advice, command = "Start by loading the units.", "load {} units FILE"
    elif not answers and study.systems.exclude(endpoint=None).exists():
        advice, command = "Next, generate the systems’ answers.", "generate {}"
    elif not answers:
        advice, command = "Next, load the systems’ answers.", "load {} answers FILE"
    elif failed:
        advice, command = (
            f"{counted(failed, 'call')} for an answer failed. Try again:",
            "generate {}",
        )
    elif left and len(team) < seats:
        advice = f"Invite {counted(seats - len(team), 'more assessor' if team else 'assessor')}."
        command = "invite {} NAME"
    elif left and not study.assessors.filter(links__isnull=False).exists():
        advice, command = "Work is left, and no assessor has a link.", "invite {} NAME"
    elif left:
        advice = "Assessors have work left, so the figures below will still change."
    elif progress:
        advice = "All the work is done. The tables are ready to download."
    else:
        advice = "The study asks assessors for no ratings or comparisons."

    counts = [("Units", units), ("Systems", study.systems.count()), ("Answers", answers)]
    return Standing(
        counts, progress, team, advice, command and f"nunchi {command.format(study.slug)}"
    )
