"""A bundle's list of the columns that came after Nunchi 0.1.0.

Only a study that uses one has the list. Version 0.1.0 refuses such a bundle, and in any other a
column of units called `history` or `follows` is a tag, as it was then.
"""

import json
from collections.abc import Iterable, Mapping

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import header_means
from evaluation.loading.headers import UNITS
from evaluation.models import Answer, Study, Unit
from evaluation.models.answers import ATTACHED

COLUMNS = "raw/columns.json"


def column_list(study: Study) -> dict[str, bytes]:
    """The list as a file by its path, unless the study needs none."""
    answers = Answer.objects.filter(unit__study=study)
    unused = {"history": [], "follows": ""}
    used = [name for name in Unit.EARLIER if study.units.exclude(**{name: unused[name]}).exists()]
    used += [name for name in ATTACHED if answers.exclude(**{name: []}).exists()]
    return {COLUMNS: json.dumps(used).encode() + b"\n"} if used else {}


def tag_headers(headers: Iterable[str], files: Mapping[str, bytes]) -> list[str]:
    """The headers of a bundle's units that are tags, though they read like those columns."""
    try:
        used = set(json.loads(files.get(COLUMNS, b"[]")))
    except (ValueError, TypeError, RecursionError):
        raise InputError.at(COLUMNS, "", _("is damaged. Get a new copy")) from None
    alike = (h for h in headers if any(header_means(h, name, UNITS) for name in Unit.EARLIER))
    return [header for header in alike if header not in used]
