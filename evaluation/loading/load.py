"""Loading one file: its bytes become rows, which are checked, and then stored all or none."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import refresh_statistics
from evaluation.db.rehearsal import rehearsed, undone
from evaluation.errors import InputError
from evaluation.loading.checks.duplicate_warnings import duplicate_warnings
from evaluation.loading.checks.judge_columns import ask_if_models_judged
from evaluation.loading.checks.round_offer import (
    answering_systems,
    answers_outside_plan,
    is_rated,
    offer_round,
    warn_outside_plan,
)
from evaluation.loading.checks.turns import check_turns
from evaluation.loading.columns import (
    header_means,
    match_columns,
    snake_case,
)
from evaluation.loading.file_reader import FileReader
from evaluation.loading.headers import RATINGS
from evaluation.loading.labels import column_label
from evaluation.loading.layouts.column_contents import mentions_judgment
from evaluation.loading.layouts.missing_columns import ask_for_columns
from evaluation.loading.layouts.nested_columns import (
    ask_about_nested_texts,
)
from evaluation.loading.questions import Confirmations, LoadQuestion, QuestionError
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.transaction import (
    PLAN_COLUMNS,
    check_slug,
    file_errors,
    log_file,
    study_transaction,
)
from evaluation.models import (
    Activity,
    Answer,
    Assessor,
    JudgePreference,
    JudgeRating,
    Opinion,
    Preference,
    Rating,
    RubricItem,
    Study,
    Unit,
)
from evaluation.models.activity import BY_COMMAND
from evaluation.tables.table import LINE, LINE_NUMBER, SHEET, Sheet
from evaluation.text import listed, quoted, repair_text

_LARGE_TABLES = (
    *(Unit, RubricItem, Answer, Assessor, Rating, Preference, Opinion),
    *(JudgeRating, JudgePreference),
)


def load_table(*, slug: str, dry_run: bool = False, **options: Any) -> Summary:
    """Load a file whole, or raise InputError and change nothing. `options` are those of `Load`."""
    load = Load(**options)
    load.read(slug)
    return load.store(slug, dry_run=dry_run)


@dataclass(kw_only=True)
class Load(FileReader):
    """One try at loading a file: `read` it outside any transaction, and then `store` it, once.

    It keeps what it learnt of the file, even if it fails.
    """

    key_base: int | None = None
    #: The scales of ratings that have none yet: 1-7 for all, or fluency=1-7 for one criterion.
    scales: Sequence[str] = ()
    #: For error spans, what the answers with no row are: one of UNLISTED.
    unlisted: str | None = None
    #: Whether a list or an object may be stored as a text, in JSON.
    keep_json: bool = False
    #: For a reworded unit's answers: it is a typo and they stay, or they go.
    reword: bool = False
    drop_answers: bool = False
    #: For answers whose place a generated or pasted one has.
    replace: bool = False
    next_trial: bool = False
    #: Whether the same file is to be loaded as another table next.
    has_later: bool = False
    by: str = BY_COMMAND
    source: SourceFile | None = field(default=None, init=False)
    _reserved: set[str] = field(default_factory=set, init=False)
    _is_spent: bool = field(default=False, init=False)

    def read(self, slug: str | None = None) -> None:
        """Parse the file and match its columns, for this study or for an empty one.

        Raises InputError if no row could be loaded. A single row's problem waits for `store`, so
        that it is listed with those that only the stored rows can show.
        """
        study = None
        if slug is not None:
            check_slug(slug)
            study = Study.objects.filter(slug=slug).first()
        with file_errors(self.file_name):
            try:
                self.parse(study)
                self._match(study)
            except InputError as error:
                raise self.other_table() or self.other_reading() or error from None

    def store(self, slug: str, *, dry_run: bool = False) -> Summary:
        """Check each row against the stored ones, and store all or none."""
        if dry_run:
            with undone(Study.objects.filter(slug=slug)):
                return self._apply(slug)
        with self.storing(slug) as summary:
            return summary

    @contextmanager
    def storing(self, slug: str, *, start: Callable[[], Study] | None = None) -> Iterator[Summary]:
        """As `store`, with the block in the same transaction, where an error undoes the load.

        So is `start`, which makes from this study the one that gets the file. It may be called
        more than once, and only its last study is kept.
        """
        target = slug

        def work() -> Summary:
            nonlocal target
            target = start().slug if start else slug
            return self._apply(target)

        studies = Study.objects.filter(slug__in={slug, self._study.slug if self._study else slug})
        with rehearsed(work, studies, prepare=self._renew, unused=PLAN_COLUMNS) as summary:
            added = sum(tally.added for tally in summary.tallies.values())
            refresh_statistics(_LARGE_TABLES, added=added)
            if not self.in_bundle:
                self._log(Study.objects.get(slug=target), summary)
            yield summary

    def _renew(self) -> None:
        """Read the file again if it has been tried, since loaders change the rows that they get."""
        if self._is_spent:
            self.content, self.source, self._raw, self._is_spent = Sheet(), None, None, False
            self.read(self._study.slug if self._study else None)

    def _apply(self, slug: str) -> Summary:
        self._renew()
        summary, source, self._is_spent = Summary(), self.source, True
        assert source is not None, "the file has not been read"
        with study_transaction(slug, summary, file_name=self.file_name) as study:
            # A system or a criterion that came since `read` may change what a header means.
            if self._reserved != self._reserved_headers(study):
                source = self._match(study)
            try:
                self._load_rows(study, source, summary)
            except InputError as error:
                # Nearly any headers pass for systems, so another table's file gets this far.
                raise (self.table == "answers" and self.other_table()) or error from None
        self._add_notes(source, summary)
        summary.warnings[:0] = self.content.warnings
        return summary

    def _add_notes(self, source: SourceFile, summary: Summary) -> None:
        repeats = source.repeat_notes()
        beside = source.others if self.table == "answers" and source.rows else []
        if self.has_later and any(map(mentions_judgment, beside)):
            # Each judgment has a row, so an answer's repeats are to be expected.
            repeats = []
            unread = [header for header in beside if source.uses.get(header) is HeaderUse.IGNORED]
            source.use(unread, HeaderUse.LATER)
        elif any(header_means(header, "assessor", RATINGS) for header in beside):
            again = _("If the file also holds people’s ratings, load it again as ratings.")
            summary.notes.append(again)
        summary.renamed_note = _renamed_note(source.headers)
        notes = [*self.content.notes, summary.renamed_note, *_column_notes(source), *repeats]
        summary.notes[:0] = filter(None, notes)

    def questions(self, error: InputError) -> list[LoadQuestion]:
        """What the load asks, if this error refused it. They are the first of its problems."""
        if isinstance(error, QuestionError):
            return [LoadQuestion(error, error.offers)]
        return self.source.questions if self.source else []

    def _reserved_headers(self, study: Study | None) -> set[str]:
        names = self.loader.reserved(study) if study else set()
        return names.intersection(map(snake_case, self.content.headers))

    def _match(self, study: Study | None) -> SourceFile:
        """Match the headers to the table's columns, or raise InputError if no row could load."""
        self._reserved = self._reserved_headers(study)
        match = match_columns(
            self.content.headers,
            self.loader.columns,
            chosen=[*self.columns, *self.implied_columns()],
            uses=self.loader.uses,
            reserved=self._reserved,
        )
        if match.headers.get("assessor") == SHEET and "assessor" not in dict(self.columns):
            # Nobody has said that the sheets are people's.
            match.chosen.remove("assessor")
        self.source = source = SourceFile(
            self.content,
            match,
            key_base=self.key_base,
            scales=self.scales,
            unlisted=self.unlisted,
            in_bundle=self.in_bundle,
            is_imported=bool(self.importer),
            owner="" if self.in_bundle else self.loader.owner,
            rater=self.loader.rater,
            decided=Confirmations(
                self.reword, self.drop_answers, self.replace, self.next_trial, self.by
            ),
        )
        if source.rows and not self.in_bundle and "assessor" in self.loader.columns:
            known = study.assessors.values_list("name", flat=True) if study else ()
            ask_if_models_judged(source, known, table=self.table)
        try:
            self._check_shape(source, study)
        except InputError as error:
            source.report(error)
            self._raise_problems(source)
        if match.errors or not source.rows or self.content.is_partial:
            self._raise_problems(source)
        return source

    def _check_shape(self, source: SourceFile, study: Study | None) -> None:
        if self.scales and self.table not in ("ratings", "judge_ratings"):
            raise InputError(_("only ratings have a scale, so none can be given for this table"))
        if self.unlisted and self.table != "spans":
            raise InputError(_("only error spans can take unlisted answers as clean or unrated"))
        if not source.rows and self.content.faults:
            return
        # A study without such judgments exports an empty table, and that must load back.
        if not source.rows and self.table in ("units", "answers"):
            raise InputError(_("the file has no rows of data"))
        if not self.content.headers or source.match.errors:
            return
        if self.lines and self.table == "units":
            # They may be another text of units that are there, such as their references.
            return
        if missing := [n for n in self.loader.required(source.match) if not source.has(n)]:
            ask_for_columns(study, source, self.loader.columns, missing)
            source.require(*missing)

    def _load_rows(self, study: Study, source: SourceFile, summary: Summary) -> None:
        if not source.rows:
            summary.warnings.append(_("Warning: the file has no rows, so nothing was loaded."))
            return
        may_be_late = self.table in ("answers", "units") and is_rated(study)
        earlier = answering_systems(study) if may_be_late else set()
        outside = answers_outside_plan(study) if may_be_late else Counter[str]()
        try:
            self.loader.load(study, source, summary)
            check_turns(study, source)
        except InputError as error:
            source.report(error)
        self._raise_problems(source)
        if may_be_late:
            offer_round(study, summary, earlier=earlier)
            warn_outside_plan(study, summary, earlier=outside)
        if "units" in summary.tallies:
            summary.warnings += duplicate_warnings(study, added=summary.tallies["units"].added)

    def _raise_problems(self, source: SourceFile) -> None:
        if not (self.keep_json or self.in_bundle):
            # These come last, because the loader finds which columns are answers, or options.
            ask_about_nested_texts(source)
        source.check()

    def _log(self, study: Study, summary: Summary) -> None:
        assert self.source is not None
        # The log is read on a page, so it calls the columns what the pages do.
        columns, headers = self.loader.columns, self.source.headers
        renamed = _renamed_note({column_label(n, columns).lower(): headers[n] for n in headers})
        notes = [renamed if note == summary.renamed_note else note for note in summary.notes]
        log_file(
            study,
            Activity.Action.LOAD,
            self.file_name,
            self.data,
            by=self.by,
            table=self.table,
            tallies={name: asdict(tally) for name, tally in summary.tallies.items()},
            notes=[repair_text(note) for note in notes + summary.warnings if note],
        )


def _renamed_note(headers: Mapping[str, str]) -> str:
    renamed = [
        _("%(header)s as %(name)s") % {"header": quoted(header), "name": name}
        for name, header in headers.items()
        if snake_case(header) != snake_case(name) and header not in (LINE, LINE_NUMBER)
    ]
    return _("Read %(columns)s") % {"columns": ", ".join(renamed)} if renamed else ""


def _column_notes(source: SourceFile) -> list[str]:
    notes = []
    for use, note in {
        HeaderUse.SYSTEM: _("Read as a system's answers each: %(headers)s"),
        HeaderUse.CRITERION: _("Read as a criterion's ratings each: %(headers)s"),
        HeaderUse.RUBRIC: _("Read as each unit’s rubric: %(headers)s"),
        HeaderUse.ASSESSOR: _("Read as an assessor's ratings each: %(headers)s"),
        HeaderUse.JUDGE: _("Read as a judge’s ratings each: %(headers)s"),
        HeaderUse.REASON: _("Read as the reasons for a criterion each: %(headers)s"),
        HeaderUse.RATED_SYSTEM: _("Read as the ratings of a system each: %(headers)s"),
        HeaderUse.QUESTION: _("Read as a question's opinions each: %(headers)s"),
        HeaderUse.TAG: _("Kept as tags: %(headers)s"),
        HeaderUse.ATTRIBUTE: _("Kept as attributes: %(headers)s"),
        HeaderUse.IGNORED: _("Ignored columns: %(headers)s"),
    }.items():
        if headers := [header for header in source.uses if source.uses[header] is use]:
            notes.append(note % {"headers": listed(headers)})
    return notes
