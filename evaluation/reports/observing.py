"""Reading the judgments that count. This is the one place that decides which do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from evaluation.criteria import type_of
from evaluation.models import Answer, Criterion, Preference, Rating, Settlement, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.judgments import Value
from evaluation.reports.by_type import rubric_values
from evaluation.reports.categories import (
    NO_CATEGORY,
    unit_categories,
)
from evaluation.reports.choices.choice_frame import read_choices
from evaluation.reports.observations import (
    EMPTY_COLUMNS,
    Observations,
)
from evaluation.reports.ratings.agreement_items import agreement_items, agreement_items_of_parts
from evaluation.text import gettext_noop

_BATCH = 2000
_NUMBERS: dict[str, type] = dict.fromkeys(("answer", "other", "measure", "assessor", "trial"), int)
_NUMBERS |= dict.fromkeys(("setup", "key", "system"), int)
_NUMBERS |= {"value": float, "seconds": float, "sitting": float}
NOT_A_TEST_UNIT = gettext_noop("judgments of practice, check or example units")
RETIRED = gettext_noop("judgments of retired units")
EXCLUDED = gettext_noop("judgments by excluded assessors")
CANNOT_JUDGE = gettext_noop("“cannot judge”")
UNJUDGED_ITEM = gettext_noop("scores of answers with a rubric item that nobody has judged")
NO_POINTS = gettext_noop("scores of answers whose rubric has no positive points")


def read_frame(rows: QuerySet, **columns: str) -> pd.DataFrame:
    """Read a query straight into arrays: a million rows take far more room and time as tuples."""
    found = rows.order_by().values_list(*columns.values()).iterator(_BATCH)
    table = np.fromiter(found, [(name, _NUMBERS.get(name, object)) for name in columns])
    return pd.DataFrame({name: table[name] for name in columns}).infer_objects()


def _answers(study: Study) -> pd.DataFrame:
    """The answers to test units, by id. Their names are looked up once, and not for each row."""
    answers = read_frame(
        Answer.objects.filter(unit__study=study),
        answer="id",
        setup="setup",
        key="unit",
        system="system",
        trial="trial",
    ).set_index("answer")
    names = {
        "setup": dict(study.setups.values_list("id", "name")),
        "key": dict(study.units.filter(role=Unit.Role.TEST).values_list("id", "key")),
        "system": dict(study.systems.values_list("id", "name")),
    }
    for column, known in names.items():
        answers = answers[answers[column].isin(list(known))]
    # As categories, a million names take little room and are grouped as quickly as numbers.
    for column, known in names.items():
        codes, ids = pd.factorize(answers[column])
        answers[column] = pd.Categorical(pd.array([known[pk] for pk in ids], "str"))[codes]
    return answers


def observe(
    study: Study,
    *,
    for_team: bool = False,
    split: str = "",
    only: Sequence[Criterion] | None = None,
) -> Observations:
    """Read the judgments that count.

    `for_team` keeps excluded assessors, and adds each judgment's seconds and given_at.

    `split` names a tag whose values take the place of the categories.

    `only` has the criteria whose ratings are wanted, unless all are.
    """
    # Judgments are read first. They protect their answers, so those are there when read next.
    timing = {"seconds": "seconds", "given_at": "given_at"} if for_team else {}
    criteria = list(study.criteria.all())
    types = [type_of(criterion) for criterion in criteria]
    further = {"part": "part"} if any(each.has_parts for each in types) else {}
    further |= {"data": "data"} if any(each.has_lists for each in types) else {}
    ratings = read_frame(
        Rating.objects.filter(criterion__in=criteria if only is None else only),
        answer="answer",
        measure="criterion",
        assessor="assessor",
        showing="item",
        value="value",
        sitting="sitting",
        **further,
        **timing,
    )
    names = {criterion.pk: criterion.name for criterion in criteria}
    ratings["measure"] = ratings["measure"].astype("category").map(names).astype("category")
    votes = read_frame(
        Preference.objects.filter(assessor__study=study),
        answer="answer_a",
        other="answer_b",
        assessor="assessor",
        winner="winner",
        left="left",
        **timing,
    )
    answers = _answers(study)
    answers["unit"] = answers["key"].cat.codes.astype(int)
    conversations = Conversations.of(study.pk)
    categories = unit_categories(study, split, conversations)
    has_turns = any(key in categories for key in conversations.follows)
    first_turns = {key: conversations.first(key) for key in categories} if has_turns else {}
    answers["conversation"] = answers["unit"]
    if first_turns:
        firsts = [first_turns.get(key, key) for key in answers["key"].cat.categories]
        answers["conversation"] = np.unique(firsts, return_inverse=True)[1][answers["unit"]]
    of_units = [categories.get(key, NO_CATEGORY) for key in answers["key"].cat.categories]
    answers["category"] = pd.Categorical(of_units)[answers["unit"].to_numpy()]

    excluded = [] if for_team else [a.pk for a in study.assessors.exclude(excluded="")]
    retired = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.RETIRED)
    retired_answers = list(retired.values_list("id", flat=True))
    left_out: Counter[str] = Counter()

    def keep(judgments: pd.DataFrame, *, undecided: pd.Series) -> pd.DataFrame:
        kept = pd.Series(True, judgments.index)
        for reason, applies in (
            (RETIRED, judgments["answer"].isin(retired_answers)),
            (NOT_A_TEST_UNIT, ~judgments["answer"].isin(answers.index)),
            (EXCLUDED, judgments["assessor"].isin(excluded)),
            (CANNOT_JUDGE, undecided),
        ):
            left_out[reason] += int((kept & applies).sum())
            kept &= ~applies
        return judgments[kept]

    kept_votes = keep(votes, undecided=votes["winner"] == "")
    counted = keep(ratings, undecided=ratings["value"].isna())
    counted = counted.astype({"answer": int, "value": float}).join(answers, on="answer")
    counted["item"] = (
        agreement_items_of_parts(counted) if "part" in counted else agreement_items(counted)
    )
    rubrics = rubric_values.read_rubrics(study) if "part" in counted else pd.DataFrame()
    abstentions = ratings[ratings["value"].isna() & ~ratings["assessor"].isin(excluded)]

    named = list(dict.fromkeys(categories.values()))
    return Observations(
        ratings=_by_assessor(counted, criteria, rubrics, left_out) if further else counted,
        stored=counted,
        rubrics=rubrics,
        abstentions=abstentions.join(answers, on="answer", how="inner"),
        votes=by_system_name(kept_votes, answers),
        answers=answers,
        choices=read_choices(study, answers),
        setups=list(study.setups.values_list("name", flat=True)),
        criteria=criteria,
        units=set(categories),
        first_turns=first_turns,
        categories=[] if named == [NO_CATEGORY] else named,
        left_out=+left_out,
        settlements=_settlements(study, counted) if study.use_settled else {},
        assessors=dict(study.assessors.values_list("id", "name")),
        seed=study.seed,
    )


def _by_assessor(
    stored: pd.DataFrame, criteria: list[Criterion], rubrics: pd.DataFrame, left_out: Counter[str]
) -> pd.DataFrame:
    """Make one number of an assessor's items or spans. Count the answers that get none."""
    frames = [stored[:0]]
    for criterion in criteria:
        its_type, rows = type_of(criterion), stored[stored["measure"] == criterion.name]
        if rows.empty or not its_type.has_score:
            continue
        if its_type.has_parts:
            items = rubrics[rubrics["measure"] == criterion.name]
            frames.append(rubric_values.by_assessor(rows, items))
            unscored = rows[~rows["answer"].isin(frames[-1]["answer"])].drop_duplicates("answer")
            pointless = int(unscored["key"].isin(items.loc[items["worth"].isna(), "key"]).sum())
            left_out.update({NO_POINTS: pointless, UNJUDGED_ITEM: len(unscored) - pointless})
        elif its_type.has_lists:
            frames.append(rows.assign(value=rows["data"].map(its_type.number).astype(float)))
        else:
            frames.append(rows)
    return pd.concat(frames).drop(columns=list(EMPTY_COLUMNS), errors="ignore")


def _settlements(study: Study, ratings: pd.DataFrame) -> dict[tuple[str, int, str], Value]:
    """The settled ratings. One holds for all of an item's identical answers, later ones too."""
    names = dict(study.criteria.values_list("id", "name"))
    standing = {
        (names[c], a, part): row.given for (a, c, part), row in Settlement.in_force(study).items()
    }
    items = ratings.loc[ratings["answer"].isin([place[1] for place in standing]), "item"]
    members = ratings[ratings["item"].isin(items)]
    members = members.reindex(columns=["measure", "item", "answer", "part"], fill_value="")
    rows = members.drop_duplicates().to_numpy().tolist()
    by_item = {(m, item, p): standing[m, a, p] for m, item, a, p in rows if (m, a, p) in standing}
    settled = {
        (m, a, p): standing.get((m, a, p), by_item.get((m, item, p))) for m, item, a, p in rows
    }
    return {place: value for place, value in settled.items() if value is not None}


def by_system_name(votes: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """Stored votes in the form of `Observations.votes`."""
    a, b = answers.loc[votes["answer"]], answers.loc[votes["other"]]
    first, second = a["system"].to_numpy(dtype=object), b["system"].to_numpy(dtype=object)
    swapped = first > second
    share = votes["winner"].map({"a": 1.0, "b": 0.0}).fillna(0.5).to_numpy(dtype=float)
    side = np.where(votes["winner"] == votes["left"], "left", "right")
    return votes.drop(columns=["answer", "other", "winner", "left"]).assign(
        setup=a["setup"].to_numpy(),
        unit=a["unit"].to_numpy(),
        conversation=a["conversation"].to_numpy(),
        key=a["key"].to_numpy(),
        category=a["category"].to_numpy(),
        answer_a=np.where(swapped, votes["other"], votes["answer"]),
        answer_b=np.where(swapped, votes["answer"], votes["other"]),
        item=votes.groupby(["answer", "other"]).ngroup(),
        system_a=np.where(swapped, second, first),
        system_b=np.where(swapped, first, second),
        share=np.where(swapped, 1 - share, share),
        pressed=votes["winner"].where(share == 0.5, side).where(votes["left"] != ""),
    )
