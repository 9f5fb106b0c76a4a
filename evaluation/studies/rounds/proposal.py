"""What a study's next round is called, and which systems it keeps, unless the lead says."""

import re
from itertools import count

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from evaluation.loading.checks.round_offer import answering_systems
from evaluation.models import Study
from evaluation.reports.stopping.verdict import Standing, verdict_of
from evaluation.studies.looks import take_looks
from evaluation.studies.rounds.series import rounds_of
from evaluation.text import NAME_LENGTH

#: What the number adds to a title, at most.
_ROOM = 20


def proposed_systems(study: Study) -> list[str]:
    """The latest system that was no worse, or else the baseline. Without one, all the unbeaten."""
    take_looks(study)
    verdict, names = verdict_of(study), answering_systems(study)
    if verdict and verdict.baseline:
        passed = study.systems.filter(name__in=verdict.having(Standing.NO_WORSE)).last()
        return [passed.name if passed else verdict.baseline]
    return sorted(names.difference(verdict.having(Standing.BEATEN) if verdict else ()))


def next_number(study: Study) -> int:
    return max(each.round_number for each in rounds_of(study)) + 1


def series_title(study: Study) -> str:
    """The first round's title, unless it names a system, since assessors see it."""
    title = study.series_title if study.round_number > 1 else study.title
    names = (
        rf"(?<![a-z0-9]){re.escape(system.name)}(?![a-z0-9])" for system in study.systems.all()
    )
    return "" if any(re.search(name, title, re.IGNORECASE) for name in names) else title


def next_title(study: Study) -> str:
    words = {
        "title": Truncator(series_title(study)).chars(NAME_LENGTH - _ROOM),
        "number": next_number(study),
    }
    return (_("%(title)s, round %(number)s") if words["title"] else _("Round %(number)s")) % words


def next_slug(study: Study) -> str:
    stem = (re.sub(r"-\d+$", "", study.slug) if study.round_number > 1 else study.slug)[:80]
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for n in count(next_number(study)) if (slug := f"{stem}-{n}") not in taken)
