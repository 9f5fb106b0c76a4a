"""What a lead is told of the work that remains, and what they can do to free it."""

from dataclasses import dataclass, field

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.assessing.scope import answer_gaps
from evaluation.models import Assessor, Crowd, Kind, Preference, Rating, Stopping, Study, Unit
from evaluation.reports.formatting import short_list
from evaluation.reports.work_counts import invited, needs_plan
from evaluation.studies.hindrances import (
    Hindrances,
    gap_sentence,
    held_up_look,
    hindrances,
    why_no_look,
)
from evaluation.studies.progress import KindProgress, State

_MOST_NAMED = 3


@dataclass(frozen=True)
class Remedy:
    label: str
    address: str
    #: What its button posts there. Without any, it is a link.
    posts: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Advice:
    text: str = ""
    remedies: list[Remedy] = field(default_factory=list)
    #: Whether more assessors are needed.
    needs_people: bool = False
    #: Whether work is coming in, and nothing is needed of the lead.
    is_going_well: bool = False


def work_advice(study: Study, progress: list[KindProgress]) -> Advice:
    """The advice on the first of these kinds that is stalled, or else on the first with work."""
    if study.closed:
        return Advice()
    if not (left := [work for work in progress if work.remaining]):
        return _open_question(study)
    work = min(left, key=lambda work: work.state != State.STALLED)
    if study.paused:
        return paused_advice(study)
    crowd = Crowd.objects.filter(study=study, task=work.kind).first()
    if crowd and crowd.open:
        return Advice(_("The public link is open."))
    if crowd and (work.kind == Kind.SURVEY or not invited(study).exists()):
        return Advice(_("Work remains, and the public link is closed."), [_open_link(study)])
    if work.kind == Kind.SURVEY:
        changing = Remedy(_("Change the public link"), _to("crowd", study))
        return Advice(_("Opinions are lacking, and the public link asks for none."), [changing])
    found = hindrances(study, work.kind)
    return _stalled(study, work, found) if work.state == State.STALLED else _going(work, found)


def _open_question(study: Study) -> Advice:
    """What the next look needs, if there is to be one although no work remains."""
    if (stopping := Stopping.of(study)) and answer_gaps(stopping):
        return Advice(_("The question is still open: the first look waits for more answers."))
    if stopping is None or study.look_rank is None:
        return Advice()
    table = "preferences" if stopping.kind == Kind.COMPARE else "ratings"
    remedies = [
        Remedy(_("Invite assessors"), _to("team", study) + "#names"),
        Remedy(_("Upload judgments"), f"{_to('upload', study)}?table={table}"),
    ]
    reason, text = why_no_look(study), _("The question is still open.")
    return Advice(f"{text} {reason}", remedies, needs_people=True) if reason else Advice(text)


def finished_advice(study: Study) -> Advice:
    """For a study with no work left. What was only loaded may fall short of what it asks for."""
    done = Advice(_("All the work is done. The tables are ready to download."))
    if needs_plan(study) or Stopping.of(study):
        return done
    if study.overlap == 1 and _lacks_ratings(study, wanted := study.assessors_per_unit):
        text = _(
            "The tables are ready to download. The study asks for %s ratings of each answer, "
            "and some have fewer, so the results are marked as incomplete."
        )
        change = Remedy(_("Lower the assessors per unit"), _to("design", study))
    elif hasattr(study, "pairwise") and _lacks_votes(
        study, wanted := study.pairwise.assessors_per_pair
    ):
        text = _(
            "The tables are ready to download. The study asks for %s votes on each pair, "
            "and some have fewer, so the results are marked as incomplete."
        )
        change = Remedy(_("Lower the assessors per pair"), _to("pairwise", study))
    else:
        return done
    return Advice(
        text % wanted, [change, Remedy(_("Invite assessors"), _to("team", study) + "#names")]
    )


def _lacks_ratings(study: Study, wanted: int) -> bool:
    people = study.assessors.filter(excluded="")
    ratings = Rating.objects.filter(assessor__in=people, answer__unit__role=Unit.Role.TEST)
    counts = ratings.values("answer", "criterion").annotate(count=Count("assessor", distinct=True))
    return counts.filter(count__lt=wanted).exists()


def _lacks_votes(study: Study, wanted: int) -> bool:
    people = study.assessors.filter(excluded="")
    votes = Preference.objects.filter(assessor__in=people, answer_a__unit__role=Unit.Role.TEST)
    counts = votes.values("answer_a", "answer_b").annotate(count=Count("id"))
    return counts.filter(count__lt=wanted).exists()


def paused_advice(study: Study) -> Advice:
    resume = Remedy(_("Resume the study"), _to("study", study), {"action": "resume"})
    text = _("The study is paused. Assessors get no further units until you resume it.")
    return Advice(text, [resume])


def _going(work: KindProgress, found: Hindrances) -> Advice:
    if lacking := found.lacking_without_skips:
        return Advice(_needs(lacking), needs_people=True)
    if work.state == State.NOT_STARTED:
        return Advice(_("The assessors are invited, and nobody has begun yet."))
    if found.last_at_work:
        text = _("The remaining work waits for %s. The others have no more of it to take.")
        return Advice(text % _names(found.last_at_work))
    return Advice(_("The assessors are at work."), is_going_well=work.done > 0)


def _stalled(study: Study, work: KindProgress, found: Hindrances) -> Advice:
    sentences = [
        ngettext(
            "The work has stalled: %s task remains, and nobody who is invited can take it.",
            "The work has stalled: %s tasks remain, and nobody who is invited can take them.",
            work.remaining,
        )
        % f"{work.remaining:,}"
    ]
    remedies = [_reassign(study, person) for person in found.holders[:_MOST_NAMED]]
    if Crowd.objects.filter(study=study, task=work.kind).exists():
        remedies.append(_open_link(study))
    if found.lacking:
        label = ngettext("Invite %s more assessor", "Invite %s more assessors", found.lacking)
        remedies.append(Remedy(label % found.lacking, _to("team", study) + "#names"))
    if study.assessors.team().filter(excluded="", links=None, away=True).exists():
        remedies.append(Remedy(_("Renew a revoked link"), _to("team", study)))
    if found.could_lower and work.kind == Kind.RATE:
        remedies.append(Remedy(_("Lower the assessors per unit"), _to("design", study)))
    elif found.could_lower:
        remedies.append(Remedy(_("Lower the assessors per pair"), _to("pairwise", study)))
    if found.skipped:
        keys = short_list([unit.key for unit in found.skipped])
        skipped = ngettext(
            "Everyone has skipped unit %s.", "Everyone has skipped units %s.", len(found.skipped)
        )
        sentences.append(skipped % keys)
    for unit in found.skipped[:_MOST_NAMED]:
        remedies.append(Remedy(_("Retire unit %s") % unit.key, _to("retire", study, unit.pk)))
    return Advice(" ".join(sentences), remedies, needs_people=found.lacking > 0)


def look_advice(study: Study) -> Advice:
    """Say what the next look waits for, if that is answers, or if others run ahead of it."""
    if study.closed or (stopping := Stopping.of(study)) is None:
        return Advice()
    if gaps := answer_gaps(stopping):
        upload = Remedy(_("Upload answers"), _to("upload", study) + "?table=answers")
        systems = Remedy(_("See the systems"), _to("systems", study))
        return Advice(" ".join(map(gap_sentence, gaps)), [upload, systems])
    if (look := held_up_look(study)) is None:
        return Advice()
    sentences = [_("The next look waits for these units: %s.") % short_list(look.units)]
    if look.people:
        sentences.append(_("They are still to be done by %s.") % _names(look.people))
    else:
        sentences.append(_("Nobody on the team can take them."))
    ahead = ngettext(
        "Meanwhile %s later task has been done, which the look might have spared.",
        "Meanwhile %s later tasks have been done, which the look might have spared.",
        look.tasks_ahead,
    )
    sentences.append(ahead % f"{look.tasks_ahead:,}")
    held = {"seated": True, "finished": False, "job__rank__lte": study.look_rank}
    holders = [person for person in look.people if person.tasks.filter(**held).exists()]
    remedies = [_reassign(study, person) for person in holders[:_MOST_NAMED]]
    remedies.append(Remedy(_("Invite assessors"), _to("team", study) + "#names"))
    return Advice(" ".join(sentences), remedies)


def _needs(lacking: int) -> str:
    return (
        ngettext(
            "The study needs %s more assessor. Invite them on the Team page.",
            "The study needs %s more assessors. Invite them on the Team page.",
            lacking,
        )
        % lacking
    )


def _open_link(study: Study) -> Remedy:
    return Remedy(_("Open the public link"), _to("survey", study), {"action": "open"})


def _reassign(study: Study, person: Assessor) -> Remedy:
    posts = {"action": "release", "assessor": person.pk}
    return Remedy(_("Reassign the units of %s") % person.name, _to("team", study), posts)


def _names(people: list[Assessor]) -> str:
    return short_list([person.name for person in people])


def _to(name: str, study: Study, *more: object) -> str:
    return reverse(name, args=[study.slug, *more])
