"""Which criterion a row is about, in a table that serves one type of criterion."""

from django.utils.translation import gettext as _

from evaluation.criteria import TYPES, type_of
from evaluation.loading.cells import Row, cached_by_cell
from evaluation.loading.loaders.judges.earlier_values import keep_judge_values
from evaluation.loading.names import NameIndex, criterion_name
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Study
from evaluation.text import listed, quoted


class OwnCriteria:
    """Finds the criterion that a row names, or else the only one of the type, or makes one."""

    def __init__(self, study: Study, summary: Summary, *, type: str, usual_name: str) -> None:
        self._roster = NameIndex(study.criteria, "criteria", summary)
        self._type, self._usual_name, self._summary = type, usual_name, summary
        self._before = [name for name, known in self._roster.known.items() if known.type == type]
        self.are_several = len(self._before) > 1
        self.find = cached_by_cell("criterion", self._find)

    def _find(self, row: Row) -> Criterion:
        if not (name := row.name("criterion")) and self.are_several:
            cause = _("must say which criterion is meant: %(names)s")
            raise row.error("criterion", cause % {"names": listed(self._before)})
        known = self._roster.known
        name = criterion_name(name or [*self._before, self._usual_name][0], known.values())
        is_new, criterion = name not in known, self._roster.get(name)
        if is_new or (criterion.is_default and not criterion.ratings.exists()):
            criterion.type, criterion.is_default = self._type, False
            type_of(criterion).clean_settings()
            keep_judge_values(criterion, self._summary)
            criterion.save()
        if criterion.type != self._type:
            cause = _(
                "%(name)s is of the type “%(type)s”. Name a new criterion, or one of “%(own)s”"
            )
            types = {"type": TYPES[criterion.type].title, "own": TYPES[self._type].title}
            raise row.error("criterion", cause % {"name": quoted(name), **types})
        return criterion
