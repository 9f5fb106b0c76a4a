"""Asks before a study changes what people or systems were asked, and keeps the earlier wording.

It hangs on `pre_save`, which forms, study files, the admin and fixtures all pass through.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.db.models.signals import pre_save
from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models.crowd import Crowd, Participant
from evaluation.models.design import Criterion, Pairwise, Setup, Study
from evaluation.models.drafting import Drafting, Review
from evaluation.models.judgments import Judgment, Opinion, Preference, Rating
from evaluation.models.survey import Background
from evaluation.models.usual_texts import criterion_caption, setup_caption
from evaluation.models.wordings import USUAL_QUESTION, Wording
from evaluation.models.work import Task
from evaluation.text import quoted

Kind = Wording.Kind
GUIDELINES, SETUP = "guidelines", "setup"

#: The fields that say what is asked.
_ASKING: dict[type[Model], tuple[str, ...]] = {
    Study: ("guidelines",),
    Criterion: ("description", "labels", "title"),
    Pairwise: ("question",),
    Drafting: ("guideline",),
    Background: ("question", "levels", "labels"),
    Setup: Setup.PROMPT,
}
#: For answers that don't point to their wording, the field whose time tells it.
_TIMED = {Review: "given_at", Participant: "consented_at"}


@dataclass(frozen=True)
class Rewording:
    """A change that needs the lead's word that the meaning stays the same."""

    #: A `Wording.Kind`, GUIDELINES or SETUP.
    kind: str
    name: str
    fields: Sequence[str]
    #: The judgments or answers that it would stand over.
    count: int

    def __str__(self) -> str:
        cause, otherwise = {
            Kind.RATING: (
                _("This changes what %(name)s asks, and it has ratings (%(count)s)."),
                _("To ask something else, add a criterion."),
            ),
            Kind.PREFERENCE: (
                _("This changes the question for pairs, and it has votes (%(count)s)."),
                _("To ask something else, copy the study with its answers, and ask it there."),
            ),
            GUIDELINES: (
                _("This rewrites guidelines under which judgments were given (%(count)s)."),
                _("To ask something else, copy the study with its answers, and ask it there."),
            ),
            Kind.REVIEW: (
                _("This changes the guideline under which reviews were given (%(count)s)."),
                _("To ask for other questions, draft them in a copy of the study."),
            ),
            Kind.BACKGROUND: (
                _("This changes what %(name)s asks, and participants have answered (%(count)s)."),
                _("To ask something else, add a background question."),
            ),
            SETUP: (
                _("This changes the prompt of %(name)s, and it has answers (%(count)s)."),
                _("To ask in another way, add a setup."),
            ),
        }[self.kind]
        name = setup_caption(self.name) if self.kind == SETUP else self.name
        name = criterion_caption(name) if self.kind == Kind.RATING else name
        cause %= {"name": quoted(name), "count": f"{self.count:,}"}
        return " ".join([cause, _("If the meaning stays the same, reword it."), otherwise])


class RewordingError(InputError):
    def __init__(self, found: Sequence[Rewording]) -> None:
        super().__init__("\n  ".join(map(str, found)), flag="--reword, if the meaning is the same")
        self.found = found


_found: ContextVar[list[Rewording] | None] = ContextVar("rewordings", default=None)


@contextmanager
def rewordings(*, allowed: bool) -> Iterator[list[Rewording]]:
    """Gather what the block rewords, and then ask about all of it. Use it in a transaction."""
    found: list[Rewording] = []
    token = _found.set(found)
    try:
        yield found
    finally:
        _found.reset(token)
    if found and not allowed:
        raise RewordingError(found)


def wordings_in(row: Model, study: Study) -> list[Wording]:
    """The current wordings, unsaved, that this part of the study's design has a share in."""
    told = {"study": study, "guidelines": study.guidelines}
    match row:
        case Criterion():
            words = {"question": _question(row), "labels": row.labels}
            return [Wording(kind=Kind.RATING, criterion=row, **words, **told)]
        case Pairwise():
            return [Wording(kind=Kind.PREFERENCE, question=row.question or USUAL_QUESTION, **told)]
        case Drafting():
            return [Wording(study=study, kind=Kind.REVIEW, question=row.wording)]
        case Background():
            labels = {level: row.labels.get(level) or level for level in row.levels}
            words = {"question": row.question or row.name, "labels": labels}
            return [Wording(study=study, kind=Kind.BACKGROUND, background=row, **words)]
        case Study():
            parts = [*row.criteria.all(), Pairwise.objects.filter(study=row).first() or Pairwise()]
            asked = [wording for part in parts for wording in wordings_in(part, row)]
            return [*asked, Wording(study=row, kind=Kind.OPINION, guidelines=row.guidelines)]
    return []


def _question(criterion: Criterion) -> str:
    """Its description, after its title if that is more than another spelling of its name."""
    title, name = (t.replace("_", " ").casefold() for t in (criterion.caption, criterion.name))
    own = "" if title == name else criterion.title
    return ": ".join(filter(None, [own, criterion.description]))


def current_wordings(study: Study) -> list[Wording]:
    parts = [study, Drafting.of(study), *study.background.all()]
    return [wording for part in parts for wording in wordings_in(part, study)]


def current_edition(row: Background) -> int:
    return wordings_in(row, row.study)[0].next("edition")


def answers_to(wording: Wording) -> QuerySet[Any]:
    """All that was said to the wording's question, in any of its wordings."""
    study = wording.study_id
    match wording.kind:
        case Kind.RATING:
            return Rating.objects.filter(criterion=wording.criterion_id)
        case Kind.PREFERENCE:
            return Preference.objects.filter(assessor__study=study)
        case Kind.OPINION:
            return Opinion.objects.filter(unit__study=study)
        case Kind.REVIEW:
            return Review.objects.filter(unit__study=study)
    return Participant.objects.filter(
        crowd__study=study, assessor__attributes__has_key=wording.name
    )


def answers_under(current: Wording) -> QuerySet[Any]:
    """What was said since the question's last rewording."""
    answers = answers_to(current)
    if answers.model not in _TIMED:
        return answers.filter(wording=None)
    last = current.earlier().exclude(replaced_at=None).last()
    return answers.filter(**{f"{_TIMED[answers.model]}__gt": last.replaced_at}) if last else answers


def _stored(row: Any) -> Any:
    stored = type(row).objects.filter(pk=row.pk).first() if row.pk else None
    if stored is None and isinstance(row, Pairwise | Drafting):
        # Until a study has this section, the defaults hold. A fixture may add the study later.
        study = Study.objects.filter(pk=row.study_id).first()
        return study and type(row)(study=study)
    return stored


def _changed_fields(row: Model, stored: Model | None) -> list[str]:
    names = list(_ASKING.get(type(row), ())) if stored else []
    if isinstance(row, Setup):
        idle = {
            "shuffle": row.format != row.Format.CHOICE,
            "country": row.format != row.Format.AGREE,
        }
        names = [name for name in names if not idle.get(name)]
    return [name for name in names if getattr(row, name) != getattr(stored, name)]


def _changed_wordings(row: Model, stored: Any) -> list[tuple[Wording, Wording]]:
    study = stored if isinstance(stored, Study) else stored.study
    pairs = zip(wordings_in(stored, study), wordings_in(row, study), strict=True)
    return [(old, new) for old, new in pairs if not old.reads_the_same(new)]


def _only_documents(old: Wording, new: Wording) -> bool:
    """Whether it writes down, for the first time, how loaded judgments were asked for."""
    if old.asks_the_same(new):
        was_blank = not old.guidelines
    else:
        # To judgments from a file, a criterion's title is only the report's caption.
        old, new = _untitled(old), _untitled(new)
        was_blank = old.asks_the_same(new) or not (old.question or old.labels)
    answers = answers_to(old)
    if not was_blank or answers.model in _TIMED:
        return False
    return not answers.filter(origin=Judgment.Origin.DESK).exists()


def _untitled(wording: Wording) -> Wording:
    untitled = copy(wording)
    if wording.criterion:
        untitled.question = wording.criterion.description
    return untitled


def _only_adds_guidance(old: Wording, new: Wording) -> bool:
    """Whether all that people were told still stands, as when a hard case is explained."""
    before, after = (tuple(line.strip() for line in w.guidelines.splitlines()) for w in (old, new))
    rest = iter(after)
    is_kept = all(any(line.startswith(kept) for line in rest) for kept in before if kept)
    return is_kept and old.asks_the_same(new)


def find_rewording(row: Model) -> Rewording | None:
    """What the lead must be asked before the row is saved."""
    if not (fields := _changed_fields(row, stored := _stored(row))):
        return None
    if isinstance(stored, Setup):
        kind, count = SETUP, stored.answers.count()
    else:
        doubtful = [
            old
            for old, new in _changed_wordings(row, stored)
            if not (_only_adds_guidance(old, new) or _only_documents(old, new))
        ]
        kind = doubtful[0].kind if doubtful and not isinstance(row, Study) else GUIDELINES
        count = sum(answers_to(old).count() for old in doubtful)
    return Rewording(kind, getattr(stored, "name", ""), fields, count) if count else None


def _store_old_wording(old: Wording, new: Wording) -> None:
    """Store the wording that is being replaced, if it was answered or a page may show it."""
    answers = answers_under(old)
    if answers.exists() and not _only_documents(old, new):
        old.number = old.next("number")
    if old.kind == Kind.BACKGROUND:
        may_be_shown = old.labels and Crowd.objects.filter(study=old.study, open=True).exists()
    else:
        may_be_shown = Task.objects.filter(job__study=old.study).exists()
    if old.number or may_be_shown:
        old.edition, old.replaced_at = old.next("edition"), timezone.now()
        old.save()
    if old.number and answers.model not in _TIMED:
        answers.update(wording=old)


def _guard(instance: Model, update_fields: frozenset[str] | None, **_: object) -> None:
    if update_fields and update_fields.isdisjoint(_ASKING[type(instance)]):
        return
    if not _changed_fields(instance, stored := _stored(instance)):
        return
    if rewording := find_rewording(instance):
        if (found := _found.get()) is None:
            raise ValidationError({rewording.fields[0]: str(rewording)})
        found.append(rewording)
    for old, new in _changed_wordings(instance, stored):
        _store_old_wording(old, new)


for _model in _ASKING:
    pre_save.connect(_guard, sender=_model)
