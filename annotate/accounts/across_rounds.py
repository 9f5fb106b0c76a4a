"""One person in all of a series' rounds, where a name always means the same person."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from annotate.accounts.access import led_studies, link_in_use, studies_of
from annotate.accounts.models import Lead, Link, User
from evaluation.models import Assessor, Study
from evaluation.studies.rounds.series import rounds_of

#: The rounds that someone may lead, each with the link that lets them in, unless an account does.
LedRounds = dict[Study, Link | None]


def rounds_led(request: HttpRequest, study: Study) -> LedRounds:
    rounds = rounds_of(study).filter(pk__in=led_studies(request))
    return {each: link_in_use(request, each) for each in rounds}


def rounds_led_by(user: User | None, study: Study) -> LedRounds:
    """Those of an account. A command has none, and leads them all."""
    rounds = rounds_of(study)
    return dict.fromkeys(rounds.filter(pk__in=studies_of(user)) if user else rounds)


@contextmanager
def all_locked(rounds: Iterable[Study]) -> Iterator[None]:
    """Lock the rounds, always in one order, so that two leads can't wait for each other."""
    with ExitStack() as locks:
        for each in sorted(rounds, key=lambda study: study.pk):
            locks.enter_context(each.locked())
        yield


def same_assessor(assessor: Assessor) -> QuerySet[Assessor]:
    """The person's desk in each round. Someone from a crowd has only the one."""
    team = Assessor.objects.team().filter(name=assessor.name, study__in=rounds_of(assessor.study))
    desks = team if team.filter(pk=assessor.pk) else Assessor.objects.filter(pk=assessor.pk)
    return desks.select_related("study").order_by("study_id")


def same_lead(lead: Lead) -> QuerySet[Lead]:
    person = Q(name=lead.name) | Q(user__in=[lead.user_id])
    return Lead.objects.filter(person, study__in=rounds_of(lead.study)).order_by("study_id")


def later_rounds_without(study: Study, names: Iterable[str], *, role: str) -> list[Study]:
    """The later rounds that are open, but not to all of these people."""
    wanted, found = set(names), []
    for each in rounds_of(study).filter(pk__gt=study.pk, closed=False):
        people = each.leads.all() if role == "lead" else each.assessors.team().exclude(links=None)
        if wanted.difference(people.values_list("name", flat=True)):
            found.append(each)
    return found
