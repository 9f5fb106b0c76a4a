"""The "How much is enough?" page: what a design can detect, and at what cost."""

import math
from itertools import combinations
from typing import TYPE_CHECKING, Any, cast

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import study_or_404
from annotate.pages import asked, page
from annotate.workbench.page import render_page
from evaluation.assessing.forecast import forecast
from evaluation.models import Criterion, Kind, Preference, Rating, Setup, Study
from evaluation.reports.formatting import figure, translated

if TYPE_CHECKING:
    from evaluation.reports.ratings.planner import Planner

#: benchmarks/README.md says where these come from.
_DEFAULTS = {"difference": 5, "deviation": 25, "share": 80}
_SECONDS_WITHOUT_ANSWERS = 20


class PlannerForm(forms.Form):
    measure = forms.ChoiceField(label=_("Measure"))
    pair = forms.ChoiceField(
        label=_("Pair of systems"),
        required=False,
        help_text=_("Once there are ratings, a chosen pair is planned from its own variance."),
    )
    difference = forms.FloatField(
        label=_("Difference to detect"),
        min_value=0.1,
        max_value=100,
        help_text=_("In points from 0 to 100. One step on a scale from 1 to 5 is 25 points."),
    )
    deviation = forms.FloatField(
        label=_("Assumed standard deviation"),
        min_value=1,
        max_value=100,
        help_text=_("Of one assessor’s difference between two systems on a unit, in points."),
    )
    share = forms.FloatField(
        label=_("Assumed share from assessors, %"),
        min_value=0,
        max_value=100,
        help_text=_("The part of the variance that comes from assessors disagreeing."),
    )
    seconds = forms.FloatField(label=_("Assumed seconds for a rating"), min_value=1, max_value=3600)

    def __init__(self, request: HttpRequest, study: Study) -> None:
        self.measures, self.pairs = _measures(study), _pairs(study)
        self._defaults = _DEFAULTS | {
            "measure": next(iter(self.measures), ""),
            "pair": "",
            "seconds": _forecast_seconds(study),
        }
        super().__init__({name: asked(request, name) or v for name, v in self._defaults.items()})
        several = len({setup for setup, _criterion in self.measures.values()}) > 1
        cast(forms.ChoiceField, self.fields["measure"]).choices = [
            (key, f"{criterion.name} · {setup}" if several else criterion.name)
            for key, (setup, criterion) in self.measures.items()
        ]
        cast(forms.ChoiceField, self.fields["pair"]).choices = [
            ("", _("A typical pair")),
            *((key, " – ".join(names)) for key, names in self.pairs.items()),
        ]

    def values(self) -> dict[str, Any]:
        """A refused value shows its error, and the default stands in."""
        self.is_valid()
        return self._defaults | self.cleaned_data


def _measures(study: Study) -> dict[str, tuple[str, Criterion]]:
    """What has ratings, and then what is to get them."""
    ratings = Rating.objects.filter(criterion__study=study)
    rated = set(ratings.order_by().values_list("answer__setup", "criterion").distinct())
    criteria = list(study.criteria.all())
    wanted = [
        (setup, criterion)
        for setup in study.setups.all()
        for criterion in criteria
        if (setup.pk, criterion.pk) in rated
        or (study.assessors_per_unit and setup.format == Setup.Format.OPEN and setup.rated)
    ]
    wanted.sort(key=lambda measure: (measure[0].pk, measure[1].pk) not in rated)
    return {f"{setup.pk}-{criterion.pk}": (setup.name, criterion) for setup, criterion in wanted}


def _pairs(study: Study) -> dict[str, tuple[str, ...]]:
    systems = sorted(study.systems.values_list("name", "pk"))
    return {f"{a[1]}-{b[1]}": (a[0], b[0]) for a, b in combinations(systems, 2)}


def _forecast_seconds(study: Study) -> int:
    """The pace that the check before inviting assumes, from the length of the texts."""
    shares = [s for s in forecast(study, team=1).shares if s.kind == Kind.RATE and s.decisions]
    if not shares:
        return _SECONDS_WITHOUT_ANSWERS
    return min(math.ceil(60 * shares[0].minutes / shares[0].decisions), 3600)


@page
def planner(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.ratings.planner import Assumptions, Planner

    study = study_or_404(request, slug)
    form = PlannerForm(request, study)
    has_votes = Preference.objects.filter(assessor__study=study).exists()
    context: dict[str, Any] = {"form": form, "has_votes": has_votes}
    if form.measures:
        values = form.values()
        setup, criterion = form.measures[values["measure"]]
        assumptions = Assumptions(values["deviation"], values["share"] / 100, values["seconds"])
        pair = context["pair"] = form.pairs.get(values["pair"], ())
        plan = Planner(study, setup=setup, criterion=criterion, assumptions=assumptions, pair=pair)
        context |= _figures(plan, values["difference"]) | _basis(plan)
        if plan.has_conversations:
            form.fields["deviation"].help_text = _(
                "Of one assessor’s difference between two systems over a conversation, in points."
            )
    return render_page(request, study, "planner", context, tab="results")


def _points(difference: float | None) -> str:
    """Empty where even the whole scale would not be enough."""
    return figure(difference) if difference is not None and difference <= 100 else ""


def _figures(plan: "Planner", difference: float) -> dict[str, Any]:
    tests = (True, False) if plan.layout.pairs > 1 else (True,)
    return {
        "plan": plan,
        "difference": f"{difference:g}",
        "so_far": [_points(plan.so_far(corrected=test)) for test in tests],
        "finished": [_points(plan.when_finished(corrected=test)) for test in tests],
        "needs": [plan.needed(difference, corrected=test) for test in tests],
        "advice": plan.advice(difference),
        "equal_cost": [(cost, _points(found)) for cost, found in plan.of_equal_cost()],
    }


def _basis(plan: "Planner") -> dict[str, Any]:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.conversation_notes import of_conversations

    found = plan.evidence
    note = found.note if found else ""
    return {
        "single_variance": plan.variance.at(1),
        "own_total": found and found.spread,
        "own_split": found and found.variance,
        "note": translated(of_conversations(note) if plan.has_conversations else note),
        "noisiest": found and _points(found.detectable(corrected=True, noisiest=True)),
    }
