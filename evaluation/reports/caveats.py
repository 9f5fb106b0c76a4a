"""The report's caveats: notes on how its figures came about."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext as _

from evaluation.i18n import ngettext
from evaluation.models import Answer, Job, Kind, Settlement, Study, Task, Unit
from evaluation.reports.formatting import short_list
from evaluation.reports.publishing.small_groups import small_groups_note
from evaluation.reports.results import Results
from evaluation.reports.wordings import rewording_sentences
from evaluation.reports.work_counts import unfinished_work


def retired_sentence(study: Study) -> Iterator[str]:
    if count := study.units.filter(role=Unit.Role.RETIRED).count():
        sentence = ngettext(
            "%s unit was retired, and counts in no result.",
            "%s units were retired, and count in no result.",
            count,
        )
        yield sentence % f"{count:,}"


def unfinished_sentences(study: Study) -> Iterator[str]:
    for work in unfinished_work(study):
        sentence = (
            _("The study was closed with work left. %(title)s: %(done)s of %(wanted)s.")
            if study.closed
            else _("The work is not finished. %(title)s: %(done)s of %(wanted)s.")
        )
        counts = {"done": f"{work.done:,}", "wanted": f"{work.wanted:,}"}
        yield sentence % {"title": work.title, **counts}


def statements(results: Results) -> Iterator[str]:
    study, observations = results.study, results.observations
    yield from unfinished_sentences(study)
    if observations.has_conversations:
        yield (
            ngettext(
                "The units are the turns of %s conversation. Turns aren’t independent, so "
                "intervals and tests count conversations.",
                "The units are the turns of %s conversations. Turns aren’t independent, so "
                "intervals and tests count conversations.",
                observations.conversation_count,
            )
            % f"{observations.conversation_count:,}"
        )
    yield from retired_sentence(study)
    left_out = {_(reason): count for reason, count in observations.left_out.items()}
    if skips := Task.objects.filter(
        ~Q(kind=Kind.REVIEW),
        ~Q(job__unit__role=Unit.Role.RETIRED),
        job__study=study,
        job__seats__lt=Job.EVERYONE,
        skipped=True,
    ).count():
        left_out[_("what remained of skipped units")] = skips
    if left_out:
        counts = "; ".join(f"{reason} ({count:,})" for reason, count in left_out.items())
        yield _("Left out of every figure: %s.") % counts

    judged = {*observations.stored["assessor"].unique(), *observations.votes["assessor"].unique()}
    crowd = study.assessors.exclude(pk__in=study.assessors.team()).exclude(excluded="")
    if reasons := Counter(map(results.mask, crowd.values_list("excluded", flat=True))):
        counts = short_list([f"{reason} ({count:,})" for reason, count in reasons.most_common()])
        yield _("Respondents and participants who are excluded: %s.") % counts
    names = observations.assessors
    team = (person for person in study.assessors.exclude(pk__in=crowd) if person.pk in names)
    for assessor in sorted(team, key=lambda person: names[person.pk]):
        about = {"name": names[assessor.pk], "reason": results.mask(assessor.excluded)}
        if assessor.excluded:
            yield _("%(name)s is excluded: %(reason)s") % about
        elif assessor.is_lead and assessor.pk in judged:
            yield (
                _("A lead also judged, as %(name)s. Leads can look up which system gave an answer.")
                % about
            )

    yield from rewording_sentences(study, results.mask)

    if count := len(observations.settlements):
        yield (
            ngettext(
                "In the scores, %s settled rating stands in for the assessors’ own. "
                "Agreement uses the original ratings.",
                "In the scores, %s settled ratings stand in for the assessors’ own. "
                "Agreement uses the original ratings.",
                count,
            )
            % count
        )
    elif not study.use_settled and Settlement.in_force(study):
        yield _("Some ratings have been settled, but every figure uses the assessors’ own.")

    naming = Answer.objects.filter(
        unit__study=study, unit__role=Unit.Role.TEST, own_names__0__isnull=False
    )
    if masks := [
        answer.is_masked(by_default=study.mask_names)
        for answer in naming.only("own_names", "masked")
    ]:
        yield _(
            "Answers that seem to name their own model or maker: %(count)s. "
            "The name is now masked in %(masked)s."
        ) % {"count": len(masks), "masked": sum(masks)}
    if results.has_hidden_groups:
        yield small_groups_note()
