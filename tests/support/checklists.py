"""Short ways to give units a rubric and read what was decided."""

from evaluation.models import Criterion, Rating, RubricItem, Unit

RUBRIC = '[criteria.checklist]\ntype = "rubric"\n'
#: No page has this number unless it tells an item's points.
POINTS = 7391


def add_items(texts, *, units=None):
    """Give these units, or all, the items, whose ids count from 1."""
    its = Criterion.objects.get(name="checklist")
    for unit in Unit.objects.all() if units is None else Unit.objects.filter(key__in=units):
        for number, text in enumerate(texts, 1):
            RubricItem.objects.create(
                unit=unit, criterion=its, key=str(number), text=text, points=POINTS
            )


def stored(criterion, unit=None, system=None):
    """The stored values on a criterion: of one answer by item, or else of all in a sorted list."""
    ratings = Rating.objects.filter(criterion__name=criterion)
    if unit is None:
        return sorted((rating.given for rating in ratings), key=repr)
    own = ratings.filter(answer__unit__key=unit, answer__system__name=system)
    return {rating.part: rating.given for rating in own}
