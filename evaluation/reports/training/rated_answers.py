"""The table `rated_answers`: each answer's score on each criterion, with its prompt and text."""

from collections.abc import Iterator

import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Study
from evaluation.reports.observing import observe
from evaluation.reports.ratings.scores import answer_scores
from evaluation.reports.training.texts import Exchanges
from evaluation.tables.table import Table

_COLUMNS = "unit system setup trial prompt text measure score ratings"


def rated_answers(study: Study) -> Table:
    observations, columns = observe(study), _COLUMNS.split()
    frames = [
        answer_scores(observations, criterion, ratings).assign(
            measure=criterion.name,
            better="lower" if type_of(criterion).is_lower_better else "higher",
        )
        for _setup, criterion, ratings in observations.rated()
    ]
    if not frames:
        return Table(columns, ())
    scores = pd.concat(frames).sort_values(["unit", "setup", "system", "trial"], kind="stable")
    is_needed = {
        "better": (scores["better"] == "lower").any(),
        "settled": scores["settled"].any(),
        "conversation": observations.has_conversations,
    }
    columns += filter(is_needed.get, is_needed)
    exchanges = Exchanges(study)

    def rows() -> Iterator[list[object]]:
        for key, own in scores.groupby("key"):
            texts = exchanges.of_unit(str(key), set(own.index))
            of_unit = {"unit": key, "conversation": observations.first_turn(str(key))}
            for answer, row in zip(own.index, own.to_dict("records"), strict=True):
                if exchange := texts.get(answer):
                    cells = row | of_unit | {"prompt": exchange.prompt, "text": exchange.reply}
                    yield [cells[name] for name in columns]

    return Table(columns, rows())
