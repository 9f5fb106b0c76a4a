"""Asking the study's judges for the verdicts that they lack."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from django.utils import translation
from django.utils.translation import gettext as _

from evaluation.assessing.blind_tasks import blind_in_full
from evaluation.assessing.own_names import find_own_names
from evaluation.criteria.questions import questions_of
from evaluation.db.prepared import Prepared, update
from evaluation.errors import InputError
from evaluation.generation.judging.material import Material
from evaluation.generation.judging.missing import JudgeTarget, JudgeWork
from evaluation.generation.judging.prompts import judge_prompt, reminder
from evaluation.generation.judging.questions import (
    PAIR_QUESTION,
    JudgeQuestion,
    Key,
    rating_questions,
)
from evaluation.generation.judging.values import Given, Showing, share_values
from evaluation.generation.judging.verdicts import read_verdicts
from evaluation.generation.missing_answers import select_by_name
from evaluation.generation.purposes.base import AskAgainError, ChatRequest, Purpose
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.models import Activity, Endpoint, Judge, JudgeCall, JudgeVersion, Kind, Unit
from evaluation.models.finish_reasons import is_truncated
from evaluation.text import gettext_noop, listed, quoted

#: A judge that gives no verdict is reminded this often.
REMINDERS = 2
_NAMES_SHOWN = 3

_judge = Prepared(lambda pk: Judge.objects.filter(pk=pk))
_version = Prepared(lambda pk: JudgeVersion.objects.filter(pk=pk))
_unit = Prepared(lambda pk: Unit.objects.filter(pk=pk, role=Unit.Role.TEST))
_calls = Prepared(lambda version, pk: JudgeCall.objects.filter(version=version, answer=pk))


@dataclass(frozen=True)
class JudgeRequest(ChatRequest):
    #: Those of the first message, and those of them that still lack a verdict.
    questions: list[JudgeQuestion]
    lacking: list[JudgeQuestion]
    material: Material
    #: What the judge has said in its earlier replies.
    reasons: tuple[str, ...] = ()


class JudgingPurpose(Purpose[JudgeTarget]):
    """One call for each answer, or pair in one order. `systems` are the judges' names."""

    action = Activity.Action.JUDGE
    title = gettext_noop("Judging")
    progress = gettext_noop("%(done)s of %(total)s calls have given their verdicts.")
    nothing_missing = gettext_noop("There is nothing to judge.")
    keeps_truncated = False
    #: The study's edition when its answers were last searched for the names to mask.
    _searched_edition = -1

    def find_missing(self) -> list[JudgeTarget]:
        judges = select_by_name(self.study.judges.select_related("endpoint"), self.systems)
        if not judges:
            raise InputError(_("The study has no judges. Add one to its design first."))
        for judge in judges:
            if note := obstacle(judge):
                if self.systems:
                    raise InputError(note)
                self.notes.append(note)
        judges = [judge for judge in judges if not obstacle(judge)]
        # A run keeps the names, so that it spends nothing on a judge added later.
        self.systems = [judge.name for judge in judges]
        self.work = JudgeWork(self.study, judges)
        return self.work.missing

    def model(self, target: JudgeTarget) -> tuple[str, Endpoint | None]:
        return target.version.judge.name, target.version.judge.endpoint

    def preview(self, target: JudgeTarget) -> JudgeRequest | None:
        """Return what would be sent, outside a run."""
        with self.study.locked():
            try:
                return self.prompt(target)
            except CallError:
                return None

    def prompt(self, target: JudgeTarget) -> JudgeRequest | None:
        showings = target.still_identical(self.study)
        questions = self._questions(target, must_be_current=True)
        if not (showings and questions and (unit := _unit.first(target.unit))):
            cause = _("not asked, because the answer, unit or judge changed after the run began")
            raise CallError(cause, Remedy.GIVE_UP)
        judged = share_values(target.version.pk, showings, [q.key for q in questions])
        lacking = [question for question in questions if question.key not in judged]
        return self._request(target, unit, showings, lacking) if lacking else None

    def claim_row(self, target: JudgeTarget) -> JudgeCall:
        first, second, *_rest = (*target.showings[0], None)
        assert first is not None
        stored = (call for call in _calls(target.version.pk, first) if call.second_id == second)
        new = JudgeCall(version_id=target.version.pk, answer_id=first, second_id=second)
        return next(stored, new)

    def note_attempt(self, target: JudgeTarget, sent: ChatRequest, got: Reply | CallError) -> None:
        if not (call := self.claim_row(target)).pk:
            return
        call.messages = sent.messages
        for name in ("prompt_tokens", "completion_tokens"):
            if (count := getattr(got, name)) is not None:
                setattr(call, name, (getattr(call, name) or 0) + count)
        if isinstance(got, Reply):
            call.reply, call.returned_model = got.text or got.thinking, got.returned_model
        update(call, "messages", "reply", "returned_model", "prompt_tokens", "completion_tokens")

    def store(self, target: JudgeTarget, sent: ChatRequest, reply: Reply) -> bool:
        """Store the verdicts that the reply has, and ask again for any others."""
        assert isinstance(sent, JudgeRequest)
        showings, call = target.still_identical(self.study), self.claim_row(target).pk
        if not (call and self._is_unchanged(target, showings, sent)):
            cause = _("the answer, unit, criterion or judge changed while the call was in flight")
            raise CallError(cause, Remedy.GIVE_UP)
        material, is_cut = sent.material, is_truncated(reply.finish_reason)
        read = read_verdicts(reply.text, sent.questions, material=material.text, code=material.code)
        reasons = (*sent.reasons, read.reason or reply.thinking.strip())
        reason = "\n\n".join(dict.fromkeys(filter(None, reasons)))
        new: dict[Key, Given] = {}
        explained: set[int] = set()
        for key in (q.key for q in sent.lacking if q.key in read.verdicts and not is_cut):
            # Of a rubric's items, the first holds the reason for all.
            new[key] = Given(read.verdicts[key], "" if key[0] in explained else reason, call)
            explained.add(key[0])
        # Some may have been loaded in the meantime.
        judged = share_values(target.version.pk, showings, [q.key for q in sent.lacking], new)
        if not (lacking := [q for q in sent.lacking if q.key not in judged and q.key not in new]):
            return bool(new.keys() - judged)

        cause = _failure(lacking, is_cut=is_cut, is_quoted=read.has_quotation)
        if len(sent.reasons) == REMINDERS:
            raise CallError(cause, Remedy.GIVE_UP)
        again = reminder(lacking, code=material.code if read.has_quotation else "")
        messages = [
            *sent.messages,
            # Some providers refuse an empty message.
            {"role": "assistant", "content": reply.text.strip() or "…"},
            {"role": "user", "content": again},
        ]
        raise AskAgainError(
            cause, replace(sent, messages=messages, lacking=lacking, reasons=reasons)
        )

    def _is_unchanged(
        self, target: JudgeTarget, showings: list[Showing], sent: JudgeRequest
    ) -> bool:
        """Whether the same would be sent now. A version that has been replaced keeps its reply."""
        keys, unit = {question.key for question in sent.questions}, _unit.first(target.unit)
        questions = [q for q in self._questions(target, must_be_current=False) if q.key in keys]
        if not (showings and questions and unit):
            return False
        return self._request(target, unit, showings, questions).messages == sent.messages[:1]

    def _questions(self, target: JudgeTarget, *, must_be_current: bool) -> list[JudgeQuestion]:
        """All that is asked now. Nothing is, if the judge isn't as it was when it was listed."""
        was = target.version
        version, judge = _version.first(was.pk), _judge.first(was.judge_id)
        if not (version and judge) or obstacle(judge):
            return []
        told = {name: getattr(was, name) for name in ("model", "parameters", "instructions")}
        if not version.is_told(**told) or (must_be_current and not version.is_current):
            return []
        if target.is_pair:
            return [PAIR_QUESTION]
        with translation.override("en"):
            return rating_questions(judge, questions_of(self.study.pk, target.unit))

    def _request(
        self,
        target: JudgeTarget,
        unit: Unit,
        showings: list[Showing],
        questions: list[JudgeQuestion],
    ) -> JudgeRequest:
        study, version = self.study, target.version
        if study.plan_is_stale and study.edition != self._searched_edition:
            find_own_names(study)
            self._searched_edition = study.edition
        kind = Kind.COMPARE if target.is_pair else Kind.RATE
        answers = list(showings[0]) if target.is_pair else [answer for (answer,) in showings]
        with translation.override("en"):
            page = blind_in_full(unit, study, kind, answers)
            material = Material.of(page)
            prompt = judge_prompt(
                questions,
                material,
                guidelines=study.guidelines,
                pair_question=page.pair_question,
                instructions=version.instructions,
            )
        usual = {} if "temperature" in version.judge.omit else {"temperature": 0}
        parameters = {"model": version.model, **usual, **version.parameters}
        messages = [{"role": "user", "content": prompt}]
        return JudgeRequest(unit, messages, parameters, questions, questions, material)


def first_of_each_kind(targets: Sequence[JudgeTarget]) -> list[JudgeTarget]:
    """The first for an answer and the first for a pair, whose prompts a preview shows."""
    firsts = {target.is_pair: target for target in reversed(targets)}
    return [firsts[is_pair] for is_pair in sorted(firsts)]


def obstacle(judge: Judge) -> str:
    """Say why the judge can't be called, if it can't."""
    if not judge.endpoint_id:
        return _("%s has no endpoint, so its values are loaded from a file.") % quoted(judge.name)
    if judge.min is not None or judge.max is not None or judge.better:
        cause = _("%s has a scale of its own, so its values are loaded from a file.")
        return cause % quoted(judge.name)
    return ""


def _failure(lacking: Collection[JudgeQuestion], *, is_cut: bool, is_quoted: bool) -> str:
    if is_cut:
        return _("the token limit cut the judge’s reply off. Raise it")
    if is_quoted:
        return _("the judge’s verdict may only be quoted from what it read")
    names = dict.fromkeys(q.type.criterion.name if q.type else q.name for q in lacking)
    return _("the judge gave no valid verdict on %s") % listed(names, _NAMES_SHOWN)
