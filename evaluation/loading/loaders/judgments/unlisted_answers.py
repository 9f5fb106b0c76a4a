"""The answers that a file of error spans leaves out: free of errors, or not rated."""

from collections import defaultdict
from collections.abc import Collection

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.loaders.judgments.rating_writer import Key
from evaluation.loading.questions import CLEAN, UNRATED, Offer
from evaluation.loading.source import SourceFile
from evaluation.models import Answer, Study, Unit
from evaluation.text import quoted


class UnlistedAnswers:
    def __init__(self, study: Study, listed: Collection[Key], stored: Collection[Key]) -> None:
        answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
        rows = answers.order_by("id").values_list("id", "unit__key", "system__name", "setup")
        self._answers = {pk: (unit, system, setup) for pk, unit, system, setup in rows}
        rivals = defaultdict(list)
        for pk, (unit, _system, setup) in self._answers.items():
            rivals[unit, setup].append(pk)
        own = [(*self._answers[key[0]], *key[1:3]) for key in listed if key[0] in self._answers]
        seen = dict.fromkeys((unit, setup, who, c) for unit, _system, setup, who, c in own)
        known = {*listed, *stored}
        #: The ratings that are lacking if an assessor saw all the answers of a unit that they list.
        self.keys: list[Key] = [
            key
            for unit, setup, assessor, criterion in seen
            for pk in rivals[unit, setup]
            if (key := (pk, assessor, criterion, "")) not in known
        ]
        rated = {(key[0], key[2]) for key in known}
        systems = {system for _unit, system, *_rest in own}
        #: Those that nobody has rated, and whose systems would get a wrong mean.
        self._holes = [
            pk
            for pk, _assessor, criterion, _part in self.keys
            if (pk, criterion) not in rated and self._answers[pk][1] in systems
        ]
        rated |= {(key[0], key[2]) for key in self.keys}
        measures = {(setup, criterion) for _unit, setup, _assessor, criterion in seen}
        self._in_other_units = [
            pk
            for pk, (_unit, _system, its_setup) in self._answers.items()
            if any(setup == its_setup and (pk, c) not in rated for setup, c in measures)
        ]

    def ask(self, source: SourceFile) -> None:
        if not self._holes:
            return
        cause = _(
            "no row says that an answer has no error, and some answers of these units have no row, "
            "such as that of %(system)s to unit %(unit)s. Say whether a unit’s assessors found no "
            "error in the answers that they don’t list, or didn’t rate them"
        )
        flag = f"--unlisted {CLEAN}, or --unlisted {UNRATED}"
        offers = [
            Offer(_("They have no errors"), "unlisted", CLEAN),
            Offer(_("They were not rated"), "unlisted", UNRATED),
        ]
        source.ask(InputError(cause % self._example(self._holes[0]), flag=flag), offers)
        source.check()

    def warnings(self, *, are_filled: bool) -> list[str]:
        left = [*([] if are_filled else (key[0] for key in self.keys)), *self._in_other_units]
        warning = _(
            "Warning: an answer with no row, such as that of %(system)s to unit %(unit)s, counts "
            "as not rated. If it has no error, the penalties are too high until it has a row with "
            "no severity."
        )
        return [warning % self._example(left[0])] if left else []

    def _example(self, answer: int) -> dict[str, str]:
        unit, system, _setup = self._answers[answer]
        return {"system": quoted(system), "unit": quoted(unit)}
