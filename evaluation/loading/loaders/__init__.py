"""The tables that load, and what each needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evaluation.loading import headers
from evaluation.loading.columns import (
    ASSESSOR_RATINGS,
    JUDGE_RATINGS,
    SYSTEM_ANSWERS,
    SYSTEM_RATINGS,
    TAG,
    ColumnMatch,
)
from evaluation.loading.loaders import (
    answers,
    distributions,
    error_tags,
    population,
    respondents,
    rubrics,
    source_texts,
    units,
)
from evaluation.loading.loaders.judges import judge_preferences, judge_ratings, judge_versions
from evaluation.loading.loaders.judgments import opinions, preferences, ratings, settlements, spans
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Study


@dataclass(frozen=True)
class Loader:
    columns: headers.Columns
    load: Callable[[Study, SourceFile, Summary], None]
    #: The columns that a file must have, given those that it has.
    required: Callable[[ColumnMatch], Sequence[str]]
    #: What a workbook's sheet for this table may be called, besides the table's own name.
    sheet_names: tuple[str, ...]
    #: Plain headers that name something of the study's own, and so are no synonyms.
    reserved: Callable[[Study], set[str]] = lambda study: set()
    #: What else the user may say that a header is.
    uses: tuple[str, ...] = ()
    #: The column that may be left out of a file that is all one system's, or one assessor's.
    owner: str = ""
    #: The columns that a text file's line number and its line are, if it can be such a table.
    line_columns: tuple[str, ...] = ()

    @property
    def is_long(self) -> bool:
        """Whether it holds judgments: very many short rows, which are worth packing."""
        return self.owner in ("assessor", "judge")

    @property
    def rater(self) -> str:
        """The column that would say who gave a judgment."""
        return "judge" if "judge" in self.columns else "assessor"


#: In an order in which they can load.
LOADERS = {
    "units": Loader(
        headers.UNITS, units.load_units, units.required, ("문항",), line_columns=("id", "question")
    ),
    "rubrics": Loader(
        headers.RUBRICS,
        rubrics.load_rubrics,
        lambda match: ("unit", "text", "points"),
        ("루브릭", "채점기준"),
    ),
    "answers": Loader(
        headers.ANSWERS,
        answers.load_answers,
        answers.required,
        ("답변", "응답"),
        answers.reserved,
        uses=(SYSTEM_ANSWERS, TAG),
        owner="system",
        line_columns=("unit", "text"),
    ),
    "ratings": Loader(
        headers.RATINGS,
        ratings.load_ratings,
        ratings.required,
        ("평점", "점수"),
        ratings.reserved,
        uses=(ASSESSOR_RATINGS, SYSTEM_RATINGS),
        owner="assessor",
    ),
    "spans": Loader(headers.SPANS, spans.load_spans, spans.required, ("구간",), owner="assessor"),
    "preferences": Loader(
        headers.PREFERENCES,
        preferences.load_preferences,
        preferences.required,
        ("선호", "비교"),
        owner="assessor",
    ),
    "respondents": Loader(
        headers.RESPONDENTS,
        respondents.load_respondents,
        lambda match: ("assessor",),
        ("응답자", "평가자"),
    ),
    "settlements": Loader(
        headers.SETTLEMENTS,
        settlements.load_settlements,
        lambda match: ("unit", "system", "value"),
        ("확정",),
    ),
    "error_tags": Loader(
        headers.ERROR_TAGS,
        error_tags.load_error_tags,
        lambda match: ("unit", "system", "error_type"),
        ("오류",),
    ),
    "opinions": Loader(
        headers.OPINIONS,
        opinions.load_opinions,
        opinions.required,
        ("의견", "설문"),
        owner="assessor",
    ),
    "population": Loader(
        headers.POPULATION,
        population.load_population,
        lambda match: tuple(headers.POPULATION),
        ("모집단", "인구"),
    ),
    "distributions": Loader(
        headers.DISTRIBUTIONS,
        distributions.load_distributions,
        lambda match: ("unit", *distributions.SHARES),
        ("분포",),
    ),
    "sources": Loader(
        source_texts.COLUMNS,
        source_texts.load_sources,
        lambda match: ("keyword", "text"),
        ("자료", "키워드"),
    ),
    "judge_versions": Loader(
        headers.JUDGE_VERSIONS,
        judge_versions.load_judge_versions,
        lambda match: ("judge", "version", "current"),
        ("심사모델버전",),
    ),
    "judge_ratings": Loader(
        headers.JUDGE_RATINGS,
        judge_ratings.load_judge_ratings,
        lambda match: ratings.required(match, "judge"),
        ("심사모델평점",),
        ratings.reserved,
        uses=(JUDGE_RATINGS, SYSTEM_RATINGS),
        owner="judge",
    ),
    "judge_preferences": Loader(
        headers.JUDGE_PREFERENCES,
        judge_preferences.load_judge_preferences,
        lambda match: preferences.required(match, "judge"),
        ("심사모델선호",),
        owner="judge",
    ),
}
