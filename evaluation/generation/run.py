"""Filling in missing answers."""

from collections.abc import Sequence

from evaluation.generation.claims import Claims, Outcome
from evaluation.generation.missing import Request
from evaluation.generation.replies import Reply, out_of_tokens
from evaluation.generation.runner import Question, Runner
from evaluation.models import Study
from evaluation.models.answers import always_reasons
from evaluation.models.finish_reasons import is_truncated


class Run(Runner[Request]):
    def __init__(self, study: Study, requests: Sequence[Request], *, concurrency: int) -> None:
        jobs = ((request.system.name, request.system.endpoint, request) for request in requests)
        super().__init__(study, jobs, concurrency=concurrency)
        self._claims = Claims()

    def _claim(self, job: Request) -> Question | Outcome:
        if (outcome := self._claims.take(job)) is not Outcome.CLAIMED:
            return outcome
        return Question(job.unit, job.messages, job.parameters)

    def _store(self, job: Request, question: Question, reply: Reply, seconds: float) -> bool:
        may_be_reasoning = is_truncated(reply.finish_reason) and not reply.thinking
        if may_be_reasoning and always_reasons(job.system.pk, job.setup.pk):
            raise out_of_tokens()
        self._study.invalidate_plan()
        return self._claims.store(job, reply, seconds=seconds)

    def _fail(self, job: Request, cause: str) -> None:
        self._claims.fail(job, cause)

    def _renew(self) -> None:
        self._claims.renew()
