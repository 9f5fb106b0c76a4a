"""The grid of setups with 0, 1 and 4 examples, with and without reasoning."""

from itertools import product

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.summary import Summary
from evaluation.models import Setup, Study
from evaluation.studies.design.configure import change_design
from evaluation.studies.design.current_design import design_of
from evaluation.text import listed, quoted

SHOTS = (0, 1, 4)


def add_grid(study: Study, base: str = "", *, by: str) -> Summary:
    """Add the cells that the study lacks, each otherwise like the base.

    The base is by default the first choice setup, or else a new one called choice.
    """
    setups = design_of(study)["setups"]
    if base and base not in setups:
        refusal = _("The study has no setup %(name)s. It has %(known)s")
        raise InputError(refusal % {"name": quoted(base), "known": listed(setups)})
    if base and setups[base]["format"] == Setup.Format.AGREE:
        refusal = _("%s is an agree setup, which takes no examples. Choose another base.")
        raise InputError(refusal % quoted(base))
    choices = (name for name, setup in setups.items() if setup["format"] == Setup.Format.CHOICE)
    base = base or next(choices, "")
    shared = setups[base] if base else {"format": Setup.Format.CHOICE.value}
    # Named again, since the setup that a study starts with would go once it has others.
    cells: dict[str, dict[str, object]] = {name: {} for name in setups}
    for reasoning, shots in product((False, True), SHOTS):
        cell = shared | {"shots": shots, "reasoning": reasoning}
        suffix = (f"-{shots}shot" if shots else "") + ("-cot" if reasoning else "")
        name = base + (suffix or "-0shot") if base else f"choice{suffix}"
        if cell in setups.values():
            continue
        if name in setups:
            raise InputError(_("The study has another setup called %s.") % quoted(name))
        cells[name] = cell
    return change_design(study, {"setups": cells}, by=by)
