"""Which setup each of a file's answers belongs to."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.loading.cells import Row, cached_by_cell
from evaluation.loading.names import NameIndex
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.usual_texts import setup_caption, setup_name
from evaluation.text import listed, quoted


class SetupFinder:
    """Finds the setup that a row names, or else the only one of the format that it implies."""

    def __init__(
        self, study: Study, source: SourceFile, summary: Summary, *, file_units: Sequence[Unit]
    ) -> None:
        self._setups = NameIndex(study.setups, "setups", summary)
        is_choice = _has_only_choices(source, file_units)
        if is_choice and all(setup.is_default for setup in self._setups.known.values()):
            setup = self._setups.get(Setup.Format.CHOICE.value)
            setup.format = Setup.Format.CHOICE
            setup.save()
        setups = list(self._setups.known.values())
        offers_choice = is_choice and any(setup.is_choice for setup in setups)
        self._format = Setup.Format.CHOICE if offers_choice else Setup.Format.OPEN
        self._may_choose = source.has("option_order", "method")
        #: For a row that names none: by the format that it implies.
        self._usual_setups = {f: _usual_setup(setups, f) for f in Setup.Format.values}
        self._by_name = cached_by_cell("setup", lambda row: self._search(row, None))

    def find(self, row: Row, unit: Unit | None) -> Setup:
        return self._search(row, unit) if self._may_choose else self._by_name(row)

    def _search(self, row: Row, unit: Unit | None) -> Setup:
        name, is_choice = row.name("setup"), self._may_choose and _says_choice(row)
        name = setup_name(name, self._setups.known)
        is_new = name not in self._setups.known
        format = _implied_format(row, unit) if is_choice else self._format
        setup = self._setups.get(name) if name else self._usual_setups[format]
        if setup is None:
            cause = _("must say which setup is meant: %(names)s")
            raise row.error(
                "setup", cause % {"names": listed(list(map(setup_caption, self._setups.known)))}
            )
        if is_choice and name and is_new:
            setup.format = format
            setup.save()
        if is_choice and not has_options(setup):
            cause = _("%(name)s is not a choice setup, but this row has an order or a reading")
            raise row.error("setup", cause % {"name": quoted(setup.caption)})
        return setup


def _says_choice(row: Row) -> bool:
    return bool(
        row.text("option_order").strip() or row.text("method").strip() in Answer.Method.values
    )


def _implied_format(row: Row, unit: Unit | None) -> str:
    """The format of a row that says it is a choice: agree, if there is nothing to choose from."""
    if unit and not unit.options and not row.text("option_order").strip():
        return Setup.Format.AGREE
    return Setup.Format.CHOICE


def _has_only_choices(source: SourceFile, units: Sequence[Unit]) -> bool:
    """Whether the file names no setup, and puts each reply beside one question and its options."""
    if source.has("setup", "prompt_to_copy") or not source.has("correct", "options", "option_1"):
        return False
    return bool(units) and all(u.options and not (u.question and u.choice_question) for u in units)


def _usual_setup(setups: list[Setup], format: str) -> Setup | None:
    candidates = [setup for setup in setups if setup.format == format] or setups
    return candidates[0] if len(candidates) == 1 else None
