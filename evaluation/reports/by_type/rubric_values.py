"""From the ratings of a rubric's items to the share of its points that an answer earns.

Each item counts with its mean over those who judged it. An answer has a value only once every
item has been judged, since an item that is not yet rated is not unmet.
"""

from collections.abc import Mapping

import pandas as pd

from evaluation.models import RubricItem, Study, Unit

#: What each column of a rating becomes, over an assessor's items.
_OVER_ITEMS = {"sitting": "min", "seconds": "sum", "given_at": "max"}
#: Values are rounded, so that the same points give the very same value, and all of them give 1.
_PLACES = 13


def read_rubrics(study: Study) -> pd.DataFrame:
    """The items of the test units' rubrics: measure, key, part, text, points, worth, size.

    `worth` is the item's points over the rubric's positive points, or NaN if it has none.
    `size` counts the rubric's items.
    """
    rows = RubricItem.objects.filter(criterion__study=study, unit__role=Unit.Role.TEST)
    found = rows.values_list("criterion__name", "unit__key", "key", "text", "points")
    items = pd.DataFrame(list(found), columns=["measure", "key", "part", "text", "points"])
    items = items.astype({"points": float})
    by_rubric = items["points"].clip(lower=0).groupby([items["measure"], items["key"]])
    positive = by_rubric.transform("sum")
    worth = items["points"] / positive.where(positive > 0)
    return items.assign(worth=worth, size=by_rubric.transform("size"))


def item_means(
    given: pd.DataFrame, rubrics: pd.DataFrame, settled: Mapping[tuple[int, str], object]
) -> pd.DataFrame:
    """The items of the answers that have a value: answer, `met` (0 to 1), and `rubrics`' columns.

    `given` and `rubrics` are one criterion's. `settled` is by answer and part.
    """
    items = given.groupby(["answer", "part"]).agg(met=("value", "mean"), key=("key", "first"))
    if settled:
        items["met"] = pd.Series(settled, dtype=float).reindex(items.index).fillna(items["met"])
    items = items.reset_index().astype({"key": str}).merge(rubrics, on=["key", "part"])
    judged = (items["met"] * items["worth"]).groupby(items["answer"]).transform("count")
    return items[judged == items["size"]]


def answer_values(items: pd.DataFrame) -> pd.Series:
    """By answer, from `item_means`."""
    return (items["met"] * items["worth"]).groupby(items["answer"]).sum().round(_PLACES)


def by_assessor(given: pd.DataFrame, rubrics: pd.DataFrame) -> pd.DataFrame:
    """A row for each answer and assessor. The others' mean fills an item that they left out."""
    items = item_means(given, rubrics, {})
    own = given.merge(items[["answer", "part", "met", "worth"]], on=["answer", "part"])
    own["value"] = (own["value"] - own["met"]) * own["worth"]
    keys = ["answer", "assessor"]
    rules = {name: rule for name, rule in _OVER_ITEMS.items() if name in given}
    grouped = own.groupby(keys)
    totals = pd.DataFrame(
        {name: grouped[name].agg(rule, min_count=1) for name, rule in rules.items()}
    ).assign(value=grouped["value"].sum())
    rows = given.drop_duplicates(keys).drop(columns=totals.columns)
    rows = rows.join(totals, on=keys, how="inner")
    return rows.assign(
        value=(rows["value"] + rows["answer"].map(answer_values(items))).round(_PLACES)
    )
