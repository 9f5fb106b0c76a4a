"""The judgments that count. Every figure, on a page or in an export, starts from these."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.models import Answer, Criterion, Preference, Rating, Settlement, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.judgments import Value
from evaluation.reports.by_type import rubric_values
from evaluation.reports.choices.choice_frame import read_choices
from evaluation.reports.ratings.agreement_items import agreement_items, agreement_items_of_parts
from evaluation.stats.clusters import Clusters
from evaluation.text import gettext_noop, listed, quoted

ACCURACY, STANCE = "accuracy", "stance"
_BATCH = 2000
_NUMBERS: dict[str, type] = dict.fromkeys(("answer", "other", "measure", "assessor", "trial"), int)
_NUMBERS |= dict.fromkeys(("setup", "key", "system"), int)
_NUMBERS |= {"value": float, "seconds": float, "sitting": float}
#: The columns that only some types of criterion fill, and what the others have there.
_EMPTY: dict[str, Any] = {"part": "", "data": None}
NO_CATEGORY = "(none)"
#: The tag that every unit has in a study with conversations: its own, or else its place.
TURN = "turn"
NOT_A_TEST_UNIT = gettext_noop("judgments of practice, check or example units")
RETIRED = gettext_noop("judgments of retired units")
EXCLUDED = gettext_noop("judgments by excluded assessors")
CANNOT_JUDGE = gettext_noop("“cannot judge”")
UNJUDGED_ITEM = gettext_noop("scores of answers with a rubric item that nobody has judged")
NO_POINTS = gettext_noop("scores of answers whose rubric has no positive points")


@dataclass(frozen=True)
class Observations:
    """The judgments that count, as data frames.

    Units are numbered in the order of their keys, so no figure depends on the load order. So are
    conversations, by their first turns. A frame that has `unit` also has `conversation`, which is
    what intervals and tests count. A lone unit is a conversation of one turn.
    """

    #: One for each answer and assessor, on the criteria that have a score: setup, measure, unit,
    #: key, category, system, answer, item, assessor, value (which the type scores), sitting
    ratings: pd.DataFrame
    #: Every rating that counts, as it is stored. It has `part` and `data` if any criterion does.
    stored: pd.DataFrame
    #: As `read_rubrics` gives them.
    rubrics: pd.DataFrame
    #: The "cannot judge" that would otherwise count, with the same columns but `item`.
    abstentions: pd.DataFrame
    #: setup, unit, key, category, item, assessor, system_a, system_b (a sorts first), answer_a,
    #: answer_b, share (of the vote, for a), pressed (left, right, or the kind of tie; None where
    #: the sides are unknown)
    votes: pd.DataFrame
    #: Every answer that could be judged: setup, unit, key, category, system, trial
    answers: pd.DataFrame
    #: Those of them that are choices, with the columns that `read_choices` adds.
    choices: pd.DataFrame
    setups: list[str]
    criteria: list[Criterion]
    #: The keys of all test units, answered or not.
    units: set[str]
    #: For each of them, the first turn of its conversation. Empty if none follows another unit.
    first_turns: dict[str, str]
    #: Empty if no unit has one.
    categories: list[str]
    #: How many judgments don't count, by the reason.
    left_out: Counter[str]
    #: The settled ratings that stand in for the assessors' own, by measure, answer and part.
    settlements: dict[tuple[str, int, str], Value]
    #: The name of each assessor, by id.
    assessors: dict[int, str]
    seed: int

    @property
    def vote_measure(self) -> str:
        """What the tables call the votes. A criterion may have taken the usual name."""
        taken = any(criterion.name == "preference" for criterion in self.criteria)
        return "preference (votes)" if taken else "preference"

    @property
    def has_conversations(self) -> bool:
        return bool(self.first_turns)

    @property
    def conversation_count(self) -> int:
        return len(set(self.first_turns.values()) or self.units)

    def first_turn(self, key: str) -> str:
        return self.first_turns.get(key, key)

    def clusters(self, keys: Sequence[str]) -> Clusters:
        """The conversations of these units."""
        if not self.has_conversations:
            return Clusters(np.arange(len(keys)))
        return Clusters([self.first_turn(key) for key in keys])

    def with_categories(self, names: dict[str, str]) -> "Observations":
        """The same, with each category under a new name."""
        frames: dict[str, Any] = {
            field: frame.assign(category=frame["category"].map(lambda name: names.get(name, name)))
            for field, frame in vars(self).items()
            if not field.startswith("_") and isinstance(frame, pd.DataFrame) and "category" in frame
        }
        return replace(self, categories=[names[name] for name in self.categories], **frames)

    def rated(self) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """The ratings of each setup on each criterion that has a score. They are never pooled."""
        for setup in self.setups:
            for criterion in self.criteria:
                if (ratings := self._ratings_by_measure.get((setup, criterion.name))) is not None:
                    yield setup, criterion, ratings

    def as_stored(self) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """The same for every criterion, from `stored`."""
        for setup in self.setups:
            for criterion in self.criteria:
                if (rows := self._stored_by_measure.get((setup, criterion.name))) is not None:
                    yield setup, criterion, rows

    def given(self, *types: str) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """As `as_stored`, for these types or all, and always with `part` and `data`."""
        for setup, criterion, rows in self.as_stored():
            if criterion.type in types or not types:
                lacking = {name: empty for name, empty in _EMPTY.items() if name not in rows}
                yield setup, criterion, rows.assign(**lacking)

    def criterion_of(self, setup: str, measure: str) -> Criterion | None:
        """None for votes and for accuracy, whose names a criterion may have in another setup."""
        is_rated = (setup, measure) in self._stored_by_measure
        return next((c for c in self.criteria if is_rated and c.name == measure), None)

    def is_lower_better(self, setup: str, measure: str) -> bool:
        criterion = self.criterion_of(setup, measure)
        return criterion is not None and type_of(criterion).is_lower_better

    def rubrics_of(self, criterion: Criterion) -> pd.DataFrame:
        return self.rubrics[self.rubrics["measure"] == criterion.name]

    def settled_on(self, criterion: Criterion) -> dict[tuple[int, str], Value]:
        """One criterion's `settlements`, by answer and part."""
        found = self.settlements.items()
        return {(a, part): value for (name, a, part), value in found if name == criterion.name}

    @cached_property
    def settled(self) -> dict[tuple[str, int], float]:
        """What `settlements` put in place of the mean of an answer's `ratings`, by measure."""
        found: dict[tuple[str, int], float] = {}
        for criterion in self.criteria:
            its_type, own = type_of(criterion), self.settled_on(criterion)
            values: dict[Any, float] = {}
            if own and its_type.has_parts:
                rows = self.stored[self.stored["measure"] == criterion.name]
                rows = rows[rows["answer"].isin([answer for answer, _part in own])]
                items = rubric_values.item_means(rows, self.rubrics_of(criterion), own)
                values = rubric_values.answer_values(items).to_dict()
            elif its_type.has_score:
                values = {answer: its_type.number(value) for (answer, _part), value in own.items()}
            found |= {(criterion.name, answer): value for answer, value in values.items()}
        return found

    def sittings(self, setup: str, measure: str) -> pd.DataFrame:
        """Who judged which system on which unit, and when. "Cannot judge" has no `value`."""
        abstained = self.abstentions
        own = abstained[(abstained["setup"] == setup) & (abstained["measure"] == measure)]
        columns = ["conversation", "unit", "system", "assessor", "sitting", "value"]
        return pd.concat([self._ratings_by_measure[setup, measure][columns], own[columns]])

    @cached_property
    def _ratings_by_measure(self) -> dict[object, pd.DataFrame]:
        return dict(iter(self.ratings.groupby(["setup", "measure"])))

    @cached_property
    def _stored_by_measure(self) -> dict[object, pd.DataFrame]:
        if self.stored is self.ratings:
            return self._ratings_by_measure
        return dict(iter(self.stored.groupby(["setup", "measure"])))

    @cached_property
    def _keyed_choices(self) -> dict[object, pd.DataFrame]:
        return dict(iter(self.choices[self.choices["score"].notna()].groupby("setup")))

    def chosen(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """The choices of each setup that can be scored, because their unit has a correct option."""
        return ((s, self._keyed_choices[s]) for s in self.setups if s in self._keyed_choices)

    def stated(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """The stances of each agree setup."""
        return ((s, self._stances[s]) for s in self.setups if s in self._stances)

    @cached_property
    def _stances(self) -> dict[object, pd.DataFrame]:
        return dict(iter(self.choices[self.choices["order"].map(len) == 0].groupby("setup")))

    def compared(self) -> Iterator[tuple[str, pd.DataFrame]]:
        for setup in self.setups if len(self.votes) else ():
            if len(votes := self.votes[self.votes["setup"] == setup]):
                yield setup, votes


def unit_clusters(rows: pd.DataFrame) -> Clusters:
    """The conversations of these rows' units, which are taken once each and in order."""
    first = np.unique(rows["unit"], return_index=True)[1]
    return Clusters(rows["conversation"].to_numpy()[first])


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


def tag_names(study: Study) -> list[str]:
    """The tags that results can be split by."""
    tags = study.units.filter(role=Unit.Role.TEST).values_list("tags", flat=True)
    names = {name for found in tags.order_by().distinct() for name in found}
    return sorted(names | {TURN} if has_conversations(study) else names)


def has_conversations(study: Study) -> bool:
    return study.units.filter(role=Unit.Role.TEST, follows__gt="").exists()


def _categories(study: Study, tag: str, conversations: Conversations) -> dict[str, str]:
    """Each test unit's category, or else its value of the tag, in the order of the units."""
    if tag and tag not in (names := tag_names(study)):
        refusal = _("No unit has the tag %(tag)s. The tags are: %(names)s")
        raise InputError(refusal % {"tag": quoted(tag), "names": listed(names) or _("none")})
    units = study.units.filter(role=Unit.Role.TEST).order_by("id")
    if tag == TURN and has_conversations(study):
        turns = {
            key: tags.get(TURN, "").strip() or str(conversations.turn(key))
            for key, tags in units.values_list("key", "tags")
        }
        # A file may hold a turn before the one that it follows.
        return {key: turns[key] for key in sorted(turns, key=conversations.turn)}
    return {
        key: (value.get(tag, "").strip() if tag else value) or NO_CATEGORY
        for key, value in units.values_list("key", "tags" if tag else "category")
    }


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
    categories = _categories(study, split, conversations)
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
    return pd.concat(frames).drop(columns=list(_EMPTY), errors="ignore")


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
