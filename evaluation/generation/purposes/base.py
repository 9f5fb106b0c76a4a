"""The interface between the runner and a purpose."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, Generic, TypeVar

from evaluation.generation.claims import ClaimRow
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.models import Activity, Endpoint, SourceText, Study, Unit
from evaluation.models.messages import Message

#: What one call is made for, such as a missing answer or a source.
Target = TypeVar("Target")


@dataclass(frozen=True)
class ChatRequest:
    """What one call sends, and the unit or source that a failure is listed under."""

    about: Unit | SourceText
    messages: list[Message]
    parameters: dict[str, Any]


class AskAgainError(CallError):
    """A reply that won't do, with what to send next. It is a failure only if the run is ending."""

    def __init__(self, cause: str, request: ChatRequest) -> None:
        super().__init__(cause, Remedy.GIVE_UP)
        self.request = request


class Purpose(ABC, Generic[Target]):
    """The calls that a study lacks for one purpose. Making one lists them, and sends nothing.

    The runner calls `prompt`, `claim_row`, `note_attempt` and `store` under the study's lock.
    """

    action: ClassVar[Activity.Action]
    #: Untranslated: a run's heading, its progress with `done` and `total`, and why none starts.
    title: ClassVar[str]
    progress: ClassVar[str]
    nothing_missing: ClassVar[str]
    #: Whether a truncated reply can be stored. If not, it is among the failures.
    keeps_truncated: ClassVar[bool] = True

    def __init__(
        self,
        study: Study,
        *,
        systems: Sequence[str] = (),
        setups: Sequence[str] = (),
        limit: int | None = None,
    ) -> None:
        self.study, self.systems, self.setups = study, list(systems), list(setups)
        #: What the lead should know before starting, such as what is left out.
        self.notes: list[str] = []
        self.missing = list(islice(self.find_missing(), limit))

    @abstractmethod
    def find_missing(self) -> Iterable[Target]:
        """List what needs a call, in order. Raise InputError if the study isn't ready."""

    @abstractmethod
    def model(self, target: Target) -> tuple[str, Endpoint | None]:
        """Return the name that the call is tallied under, and where it goes."""

    @abstractmethod
    def prompt(self, target: Target) -> ChatRequest | None:
        """Return what to send, or None if it's done. Raise CallError if it can't be asked."""

    def waits_for(self, target: Target) -> Target | None:
        """Return the earlier target of the same model that must be done first, if there is one."""
        return None

    def claim_row(self, target: Target) -> ClaimRow | None:
        """Return the row, stored or new, that holds a claim. With none, two runs may both ask."""
        return None

    def note_attempt(self, target: Target, sent: ChatRequest, got: Reply | CallError) -> None:
        """Keep what was sent and what it cost, whatever came of it."""
        return

    @abstractmethod
    def store(self, target: Target, sent: ChatRequest, reply: Reply) -> bool:
        """Store the reply, and return whether it was still wanted. Raise CallError if unusable."""

    def log_start(self, *, by: str) -> None:
        models = ", ".join(dict.fromkeys(self.model(target)[0] for target in self.missing))
        Activity.log(self.study, self.action, models, by=by, calls=len(self.missing))
