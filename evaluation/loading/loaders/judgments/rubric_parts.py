"""Finding the rubric's item that a rating or a settlement is of."""

from collections import defaultdict

from django.utils.translation import gettext as _

from evaluation.criteria import TYPES
from evaluation.loading.cells import Row
from evaluation.loading.headers import RUBRIC_ITEM
from evaluation.models import Criterion, RubricItem, Study
from evaluation.text import listed, quoted, whole_number


class PartIndex:
    def __init__(self, study: Study) -> None:
        #: By unit and criterion: each item's text, by its key.
        self._rubrics: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
        items = RubricItem.objects.filter(criterion__study=study)
        for unit, criterion, key, text in items.values_list(
            "unit__key", "criterion", "key", "text"
        ):
            self._rubrics[unit, criterion][key] = text.strip()

    def find(self, row: Row, unit: str, criterion: Criterion) -> str:
        """The key of the item that the row names by its id or its text. Only a rubric has any."""
        if not TYPES[criterion.type].has_parts:
            return ""
        texts, cell = self._rubrics[unit, criterion.pk], row.text(RUBRIC_ITEM).strip()
        if cell in texts:
            return cell
        keys = [key for key, text in texts.items() if text == cell]
        if not keys and (number := str(whole_number(cell) or "")) in texts:
            return number
        if len(keys) == 1:
            return keys[0]
        if not texts:
            cause = _("unit %(unit)s has no rubric for %(name)s. Load the rubrics first")
        elif not cell:
            cause = _("must say which item of the rubric of unit %(unit)s is meant: %(ids)s")
        elif keys:
            cause = _("is the text of several items of unit %(unit)s. Give the id of one: %(ids)s")
        else:
            cause = _(
                "%(text)s is neither the id nor the text of an item of unit %(unit)s. "
                "Its ids are %(ids)s"
            )
        words = {"unit": quoted(unit), "name": quoted(criterion.caption), "text": quoted(cell)}
        flag = f"--column {RUBRIC_ITEM}=HEADER" if texts and RUBRIC_ITEM not in row.headers else ""
        raise row.error(RUBRIC_ITEM, cause % {**words, "ids": listed(keys or texts)}, flag=flag)
