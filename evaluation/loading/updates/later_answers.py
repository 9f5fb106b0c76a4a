"""What becomes of a system's answers to later turns when one of its replies changes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from evaluation.loading.questions import Confirmations, Offer, QuestionError
from evaluation.loading.source import SourceFile
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.loading.updates.replaced_answers import IncomingAnswer, Slot, is_another_answer
from evaluation.models import Answer, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.guards.unit_wording import wording_digest
from evaluation.text import listed


def following_replaced(
    study: Study,
    incoming: Sequence[IncomingAnswer],
    units: Mapping[str, Unit],
    stored: Mapping[Slot, Answer],
) -> list[Answer]:
    """The stored answers that came after a reply which these replace, and aren't replaced too."""
    replaced = [it for it in incoming if it.fields["text"] != it.stored.text]
    conversations = Conversations.of(study.pk) if replaced else Conversations({})
    later = dict.fromkeys(
        (units[key].pk, *it.stored.slot[1:])
        for it in replaced
        for key in conversations.later(it.unit.key)
    )
    for it in incoming if later else ():
        if is_another_answer(it.stored, it.fields):
            later.pop(it.stored.slot, None)
    return [stored[slot] for slot in later if slot in stored]


def turns_together(
    incoming: Iterable[IncomingAnswer],
    slots: Iterable[Slot | None],
    units: Mapping[str, Unit],
    source: SourceFile,
) -> Iterator[Slot | None]:
    """Send each later turn where the turn before it goes, which must come earlier here."""
    moved: dict[Slot, Slot | None] = {}
    for it, slot in zip(incoming, slots, strict=True):
        own = it.stored.slot
        if it.unit.follows and (slot != own or not it.stored.pk):
            if (before := (units[it.unit.follows].pk, *own[1:])) in moved:
                slot = (target := moved[before]) and (*own[:3], target[3])
            elif it.stored.pk:
                source.report(it.row.error(None, lone_next_trial()), it.row.at)
            else:
                slot = own
        if slot != own:
            moved[own] = slot
        yield slot


def lone_next_trial() -> str:
    return _("a later turn can go to the next trial only with new answers to the turns before it")


def resolve_later(study: Study, later: Collection[Answer], decided: Confirmations) -> int:
    """Keep or drop answers that followed a reply's old text, and return how many went.

    Raise QuestionError if the lead has yet to say which.
    """
    if not later:
        return 0
    if decided.drop_answers:
        return delete_answers(study, later, by=decided.by)
    if not decided.reword:
        cause = _(
            "Answers to later turns were given after the old reply (%(count)s, in %(units)s). If "
            "it is a typo, keep them. If it is another reply, drop them, to ask again"
        )
        keys = dict.fromkeys(answer.unit.key for answer in later)
        raise keep_or_drop(cause % {"count": f"{len(later):,}", "units": listed(keys, most=5)})
    keep(later)
    return 0


def keep_or_drop(cause: str) -> QuestionError:
    offers = [
        Offer(_("It is a typo: keep the answers"), "reword"),
        Offer(_("Drop the answers"), "drop_answers"),
    ]
    return QuestionError(cause, flag="--reword if it is a typo, or --drop-answers", offers=offers)


def keep(answers: Collection[Answer]) -> None:
    """Record that these hold for their units as they stand, whatever their prompts say."""
    for answer in answers:
        answer.kept_for = wording_digest(answer.unit, answer.setup.format)
    Answer.objects.bulk_update(answers, ["kept_for"], batch_size=200)
