"""Where a study stands, and what its lead should do next."""

from dataclasses import dataclass, field

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.workbench.work_advice import (
    Advice,
    Remedy,
    finished_advice,
    look_advice,
    paused_advice,
    work_advice,
)
from evaluation.generation.coverage import Coverage, coverage
from evaluation.generation.reread_choices import choices, undecided
from evaluation.models import Crowd, Distribution, Job, Kind, Participant, Study, Unit
from evaluation.models.guards.judge_values import values_in
from evaluation.reports.stopping.verdict import StudyVerdict, verdict_of
from evaluation.reports.work_counts import invited
from evaluation.studies.lifecycle import count_judgments
from evaluation.studies.progress import KindProgress, State, study_progress
from evaluation.studies.rubrics import RubricCoverage, rubric_coverage
from evaluation.survey.public_link import has_survey
from evaluation.survey.screening import respondents
from evaluation.text import quoted

_PASTES_OFFERED = 3


@dataclass
class Step:
    title: str
    state: str
    #: What to do about it. A step that is done has no advice.
    advice: str = ""
    #: Labels and addresses, the likeliest first.
    actions: list[tuple[str, str]] = field(default_factory=list)
    progress: list[KindProgress] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)

    def take(self, advice: Advice) -> None:
        self.advice, self.remedies = advice.text, advice.remedies


@dataclass(frozen=True)
class NextSteps:
    steps: list[Step]
    next: Step
    advice: str
    remedies: list[Remedy]
    verdict: StudyVerdict | None
    held_up_look: Advice
    #: Whether nobody is invited yet to work that a choice of question could shorten.
    may_choose_question: bool
    #: Whether it is time to invite the first assessors.
    takes_names: bool
    #: Whether it is time to name the first models.
    takes_models: bool


def next_steps(study: Study, *, can_generate: bool = False) -> NextSteps:
    """`can_generate` says whether the page has a form for the first models."""
    systems, everything = coverage(study), study_progress(study)
    progress = [work for work in everything if work.kind in (Kind.RATE, Kind.COMPARE)]
    reviews = [work for work in everything if work.kind == Kind.REVIEW]
    asked = [work for work in everything if work not in reviews]
    judgments = count_judgments(study)
    has_choices = choices(study).exists()
    steps = [
        _units(study, reviews),
        _systems(study, systems),
        _answers(study, systems),
        _assessors(study, progress),
        _results(study, asked, judgments, has_choices=has_choices),
    ]
    if any(work.state == State.NOT_STARTED and not work.wanted for work in progress):
        steps[3].advice = _("The assessors get their units once this round has new answers.")
        if not steps[2].advice:
            steps[2].advice = _("Next, add the new answers for this round.")
            steps[2].actions.reverse()
    if not (judgments or steps[2].advice) and any(row.system.endpoint for row in systems):
        steps[2].actions.append((_("Change the trials"), _to("generate", study)))
    crowd = Crowd.objects.filter(study=study).first()
    if has_survey(study) and (crowd or not progress):
        steps[3] = _survey(study, crowd, asked)
    elif has_choices and not progress:
        steps[3].advice = ""
    # Once people are judging, a gap in the answers is no longer what the lead must see to first.
    in_play = steps[4:] if study.closed else steps[3:] if judgments else steps
    has_judges = study.judges.exists()
    has_values = has_judges and any(values.exists() for values in values_in(study))
    is_untested = has_values and not judgments
    if has_values:
        steps[4].actions.append((_("Can I trust it?"), _to("trust", study)))
    if has_judges and not judgments:
        _note_judges(study, steps[4], has_values=is_untested)
        if not (progress or crowd):
            steps[3].advice = ""
        if is_untested and not (crowd or study.assessors.team().exists()):
            in_play = steps[4:]
    if study.units.exists() and _note_rubrics(study, steps[0], rubric_coverage(study)):
        in_play = in_play if study.closed else steps
    if study.is_answered and not judgments:
        steps[4], in_play = Step(_("Results"), _("From identical answers")), steps[3:4]
        steps[4].actions.append((_("See the results"), _to("results", study)))
    step = next((step for step in in_play if step.advice), steps[-1])
    advice = Advice(step.advice, step.remedies)
    if study.closed:
        advice = Advice(_closed(everything, is_untested=is_untested))
    elif study.paused:
        advice = paused_advice(study)
    elif study.is_answered and not step.advice:
        advice = Advice(_("The looks have ended the work. The tables are ready to download."))
    elif not step.advice:
        advice = finished_advice(study)
    # A few empty cells in a sheet may never be filled, and the check warns of them.
    has_gaps = all(row.answers and not (row.missing and row.system.endpoint) for row in systems)
    is_due = step is steps[3] or (step is steps[2] and has_gaps)
    is_first = is_due and not (crowd or judgments or invited(study).exists())
    is_open = not (study.closed or study.paused or study.is_answered)
    takes_names = is_first and is_open and any(work.remaining for work in progress)
    if takes_names:
        del steps[3].actions[0]
        if step is steps[3]:
            text = ngettext(
                "The study needs %s assessor. Give a name below to get their link.",
                "The study needs %s assessors. Give their names below to get their links.",
                seats := _most_seats(study),
            )
            advice = Advice(text % seats)
    if takes_models := can_generate and is_open and step is steps[1]:
        text = _("Next, name the models to compare, or upload answers that you already have.")
        advice = Advice(text)
        step.actions[0] = (_("Several providers, or no API"), step.actions[0][1])
    verdict = verdict_of(study)
    is_ahead = any(work.state == State.NOT_STARTED for work in progress)
    return NextSteps(
        steps,
        step,
        advice.text,
        advice.remedies,
        verdict,
        held_up_look=look_advice(study) if verdict else Advice(),
        may_choose_question=is_ahead and not (verdict or invited(study).exists()),
        takes_names=takes_names,
        takes_models=takes_models,
    )


def _closed(progress: list[KindProgress], *, is_untested: bool) -> str:
    advice = _("The study is closed. The tables are ready to download.")
    if any(work.done and work.remaining for work in progress):
        advice = _("The study is closed, with work left. The tables are ready to download.")
    return advice + " " + _("The judges’ scores are untested.") if is_untested else advice


def _to(name: str, study: Study, *more: object, **query: str) -> str:
    return reverse(name, args=[study.slug, *more], query=query)


def _units(study: Study, reviews: list[KindProgress]) -> Step:
    upload = (_("Upload units"), _to("upload", study, table="units"))
    drafting = (_("Draft and review"), _to("drafting", study))
    if not (count := study.units.count()):
        advice = _("Start by uploading the units: a spreadsheet with a row for each question.")
        actions = [upload, (_("Write a unit"), _to("unit", study)), drafting]
        return Step(_("Units"), _("None yet"), advice, actions)
    state = ngettext("%s unit", "%s units", count) % f"{count:,}"
    if retired := study.units.filter(role=Unit.Role.RETIRED).count():
        state += " · " + _("%s retired") % f"{retired:,}"
    if drafts := study.units.filter(role=Unit.Role.DRAFT).count():
        state += " · " + _("%s in review") % f"{drafts:,}"
        advice = _("Drafts are in review. They count once they are accepted.")
        step = Step(
            _("Units"), state, advice, [drafting, (_("Browse"), _to("units", study))], reviews
        )
        if any(work.state == State.STALLED for work in reviews):
            step.take(work_advice(study, reviews))
        return step
    return Step(_("Units"), state, actions=[(_("Browse"), _to("units", study)), upload])


def _note_rubrics(study: Study, step: Step, coverage: list[RubricCoverage]) -> bool:
    """Add to the units' step which lack a rubric. Return whether a criterion has none at all."""
    if not (lacking := {key for rubrics in coverage for key in rubrics.lacking}):
        return False
    step.state += " · " + _("%s without a rubric") % f"{len(lacking):,}"
    step.actions.insert(0, (_("Upload rubrics"), _to("upload", study, table="rubrics")))
    if bare := next((rubrics.criterion for rubrics in coverage if not rubrics.units), None):
        advice = _("Next, upload the rubrics for %s, or write them on each unit’s page.")
        step.advice = advice % quoted(bare.caption)
    return bare is not None


def _note_judges(study: Study, step: Step, *, has_values: bool) -> None:
    """Lead the results' step to the judges, in a study where nobody else has judged."""
    step.actions.append((_("See the judges"), _to("judges", study)))
    if has_values:
        step.state = _("Judges’ scores, untested")
        step.advice = _(
            "Only judges have rated so far, so their scores are untested. "
            "To learn whether they can be trusted, have assessors rate some of the units."
        )
        results = (_("See the results"), _to("results", study))
        step.actions = list(dict.fromkeys([results, *step.actions]))
    elif len(step.actions) == 1:
        step.advice = _("Next, run a judge, or upload its values.")


def _systems(study: Study, systems: list[Coverage]) -> Step:
    actions = [(_("Add systems"), _to("part", study, "systems"))]
    if systems:
        return Step(_("Systems"), ", ".join(row.system.name for row in systems), actions=actions)
    advice = _("Next, add the systems to compare, or upload answers that you already have.")
    actions.append((_("Upload answers"), _to("upload", study, table="answers")))
    return Step(_("Systems"), _("None yet"), advice, actions)


def _answers(study: Study, systems: list[Coverage]) -> Step:
    have, missing = sum(row.answers for row in systems), sum(row.missing for row in systems)
    state = ngettext("%s answer", "%s answers", have) % f"{have:,}" if have else _("None yet")
    if missing:
        state += " · " + _("%s missing") % f"{missing:,}"
    step = Step(_("Answers"), state)
    pasted = [row.system for row in systems if row.missing and not row.system.endpoint]
    last = study.runs.filter(purpose="answers").order_by("id").last()
    if last and last.is_active:
        step.advice = _("Answers are being generated. You can leave this page meanwhile.")
        step.actions.append((_("Watch the run"), _to("run", study, last.pk)))
    elif any(row.missing and row.system.endpoint for row in systems):
        step.advice = _("Next, generate the systems’ answers.")
        step.actions.append((_("Generate answers"), _to("generate", study)))
        if last and last.left:
            step.advice = _("The last run left answers missing. See why, and resume it.")
            step.actions.insert(0, (_("See the last run"), _to("run", study, last.pk)))
    elif pasted or not have:
        step.advice = _("Next, paste or upload the answers of the systems that have no API.")
    for system in pasted[:_PASTES_OFFERED]:
        step.actions.append((_("Paste for %s") % system.name, _to("paste", study, system.pk)))
    if have:
        step.actions.append((_("Browse"), _to("answers", study)))
    step.actions.append((_("Upload answers"), _to("upload", study, table="answers")))
    return step


def _assessors(study: Study, progress: list[KindProgress]) -> Step:
    size = study.assessors.team().filter(excluded="").count()
    state = ngettext("%s assessor", "%s assessors", size) % f"{size:,}" if size else _("None yet")
    step = Step(_("Assessors"), state, progress=progress)
    step.take(advice := work_advice(study, progress))
    if not progress:
        step.advice = _("The study asks assessors for no ratings or comparisons.")
    label = _("See the team") if progress and not advice.needs_people else _("Invite assessors")
    step.actions = [
        (label, _to("team", study)),
        (_("Set the scale and guidelines"), _to("design", study)),
        (_("Preview the assessor’s page"), _to("preview:resume", study)),
    ]
    if advice.is_going_well:
        step.actions.insert(0, (_("See the results so far"), _to("results", study)))
    return step


def _most_seats(study: Study) -> int:
    jobs = study.jobs.filter(kind__in=(Kind.RATE, Kind.COMPARE), seats__lt=Job.EVERYONE)
    return jobs.aggregate(most=Max("seats"))["most"] or 1


def _survey(study: Study, crowd: Crowd | None, progress: list[KindProgress]) -> Step:
    people = respondents(study).count() or Participant.objects.filter(crowd__study=study).count()
    state = ngettext("%s respondent", "%s respondents", people) % f"{people:,}"
    step = Step(_("Survey"), state if people else _("None yet"), progress=progress)
    step.actions = [(_("See the survey"), _to("survey", study))]
    if is_comparing := crowd and crowd.task == Kind.COMPARE:
        step.title, step.actions = (
            _("The public link"),
            [(_("The public link"), _to("survey", study))],
        )
    step.take(work_advice(study, progress))
    if crowd and crowd.open:
        step.advice = step.advice if progress else _("The public link is open.")
    elif is_comparing and not people:
        step.advice = _("Next, open the public link.")
    elif not people and not Distribution.objects.filter(unit__study=study).exists():
        step.remedies = []
        step.advice = _("Next, open the public link, or upload a survey that was run elsewhere.")
        step.actions.append((_("Upload opinions"), _to("upload", study, table="opinions")))
    return step


def _results(
    study: Study, progress: list[KindProgress], judgments: int, *, has_choices: bool
) -> Step:
    if not judgments and not has_choices:
        return Step(_("Results"), _("None yet"), _("Results appear with the first rating."))
    state = ngettext("%s judgment", "%s judgments", judgments) % f"{judgments:,}"
    state = state if judgments else _("From the systems’ choices")
    unfinished = not study.closed and any(work.remaining for work in progress)
    advice = _("The figures will still change.") if unfinished else ""
    actions = [
        (_("See the results"), _to("results", study)),
        (_("Download the scores"), _to("table", study, "scores", "xlsx")),
    ]
    if undecided(study).exists():
        advice = _("Some replies to multiple-choice questions are still undecided.")
        actions.insert(0, (_("Read them"), _to("choices", study)))
    return Step(_("Results"), state, advice, actions)
