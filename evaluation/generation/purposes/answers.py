"""Filling in missing answers."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.generation.claims import Claims, Outcome
from evaluation.generation.missing_answers import Request
from evaluation.generation.replies import CallError, Remedy, Reply, out_of_tokens
from evaluation.generation.runner import Question, Runner
from evaluation.models import Activity, Study
from evaluation.models.activity import BY_COMMAND
from evaluation.models.answers import always_reasons
from evaluation.models.finish_reasons import is_truncated


class Run(Runner[Request]):
    def __init__(self, study: Study, requests: Sequence[Request], *, concurrency: int) -> None:
        jobs = ((request.system.name, request.system.endpoint, request) for request in requests)
        super().__init__(study, jobs, concurrency=concurrency)
        self._claims = Claims()

    def _claim(self, job: Request) -> Question | Outcome:
        if job.is_outdated():
            cause = _("not asked, because the unit, system or setup changed after the run began")
            raise CallError(cause, Remedy.GIVE_UP)
        if (outcome := self._claims.take(job)) is not Outcome.CLAIMED:
            return outcome
        return Question(job.unit, job.messages, job.parameters)

    def _store(self, job: Request, question: Question, reply: Reply, seconds: float) -> bool:
        if job.is_outdated():
            # Changes wait for a live claim, but that of a run which was held up lapses.
            self._set_aside(job, reply)
            cause = _(
                "the unit, system or setup changed while the call was in flight. "
                "The reply is kept in the log"
            )
            raise CallError(cause, Remedy.GIVE_UP)
        may_be_reasoning = is_truncated(reply.finish_reason) and not reply.thinking
        if may_be_reasoning and always_reasons(job.system.pk, job.setup.pk):
            raise out_of_tokens()
        self._study.invalidate_plan()
        return self._claims.store(job, reply, seconds=seconds)

    def _set_aside(self, job: Request, reply: Reply) -> None:
        """Log a reply that is paid for, and answers nothing that the study now asks."""
        slot = " · ".join(map(str, job.slot.values()))
        details = {"notes": [reply.text], "messages": job.messages}
        Activity.log(self._study, Activity.Action.SET_ASIDE, slot, by=BY_COMMAND, **details)

    def _fail(self, job: Request, cause: str) -> None:
        self._claims.fail(job, cause)

    def _renew(self) -> None:
        self._claims.renew()
