"""What the Team page says of the series' other rounds. Those that one doesn't lead are counted."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.accounts.access import led_studies
from annotate.accounts.across_rounds import later_rounds_without
from annotate.accounts.study_titles import distinct_titles
from evaluation.models import Assessor, Study
from evaluation.studies.rounds.series import rounds_of


def say_where_else(request: HttpRequest, study: Study, rounds: Iterable[Study]) -> None:
    """Name the other rounds that an action has reached."""
    if others := [each for each in rounds if each != study]:
        messages.success(request, _naming(request, _("This also holds in:"), others))


def warn_of_access(request: HttpRequest, name: str, rounds: Collection[Study]) -> None:
    """Say that someone can still open rounds that the acting lead has no say in."""
    if rounds:
        warning = ngettext(
            "%(name)s can still open %(count)s round as before, because you don’t lead it. Ask "
            "its lead or an admin to do the same there.",
            "%(name)s can still open %(count)s rounds as before, because you don’t lead them. Ask "
            "their leads or an admin to do the same there.",
            len(rounds),
        )
        messages.warning(request, warning % {"name": name, "count": len(rounds)})


def warn_of_later_rounds(
    request: HttpRequest, study: Study, names: Iterable[str], *, role: str
) -> None:
    if later := later_rounds_without(study, names, role=role):
        words = _("This doesn’t reach the later rounds that are open. Add them there too:")
        messages.warning(request, _naming(request, words, later))


def uneven_exclusions(request: HttpRequest, study: Study) -> Iterator[str]:
    """A notice for each assessor who is excluded in some rounds, and counts in others."""
    if not (others := list(rounds_of(study).exclude(pk=study.pk))):
        return
    reasons = dict(study.assessors.team().values_list("name", "excluded"))
    desks = Assessor.objects.team().filter(study__in=others, name__in=reasons)
    led, uneven = set(led_studies(request)), defaultdict(list)
    for desk in desks.select_related("study").order_by("study_id"):
        is_excluded_here = bool(reasons[desk.name])
        if bool(desk.excluded) != is_excluded_here and (is_excluded_here or desk.study in led):
            uneven[desk.name].append(desk.study)
    for name, rounds in uneven.items():
        if reasons[name]:
            words = _("%s is excluded here, but still counts in:")
        else:
            words = _("%s counts here, but is excluded in:")
        yield _naming(request, words % name, rounds)


def _naming(request: HttpRequest, words: str, rounds: list[Study]) -> str:
    """The words, and after them a link to each round's Team."""
    led = distinct_titles(led_studies(request))
    parts = [
        format_html('<a href="{}" dir="auto">{}</a>', reverse("team", args=[r.slug]), led[r])
        for r in rounds
        if r in led
    ]
    if count := len(rounds) - len(parts):
        rest = ngettext("%s round that you don’t lead", "%s rounds that you don’t lead", count)
        parts.append(format_html("{}", rest % count))
    return format_html("{} {}", words, format_html_join(" · ", "{}", zip(parts)))
