"""The "How much is enough?" page: what a design can detect, and at what cost."""

import math
from itertools import combinations
from typing import TYPE_CHECKING, Any, cast

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import study_or_404
from annotate.pages import asked, form_page, show_errors
from annotate.workbench.page import render_page, set_design, show_success
from evaluation.assessing.forecast import seconds_a_rating
from evaluation.criteria import type_of
from evaluation.models import Criterion, Preference, Rating, Setup, Study
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.formatting import figure, translated
from evaluation.text import plain_number

if TYPE_CHECKING:
    from evaluation.reports.ratings.planner import Planner

_LONGEST_SECONDS = 3600
#: By type of criterion, where they differ from a scale's: the help for the difference, and what the
#: defaults rest on.
_WORDS = {
    "yes_no": (
        _("In percentage points of the share of yes."),
        _(
            "The defaults are a guess: that an assessor answers differently for two systems on a "
            "quarter of the units. Where nearly all get the same answer, the deviation is smaller."
        ),
    ),
    "rubric": (
        _("In points from 0 to 100, which are percent of a rubric’s positive points."),
        _("The defaults are a guess. Rubrics with few items vary more than long ones."),
    ),
    "spans": (
        _("In penalty points for an answer."),
        _(
            "The default deviation follows the public MQM ratings of TED translations, where it is "
            "3.3 for a sentence and a major error costs 5. Longer answers vary more. The "
            "assessors’ share is a guess."
        ),
    ),
}


class PlannerForm(forms.Form):
    measure = forms.ChoiceField(label=_("Measure"))
    pair = forms.ChoiceField(
        label=_("Pair of systems"),
        required=False,
        help_text=_("Once there are ratings, a chosen pair is planned from its own variance."),
    )
    share = forms.FloatField(
        label=_("Assumed share from assessors, %"),
        min_value=0,
        max_value=100,
        help_text=_("The part of the variance that comes from assessors disagreeing."),
    )
    seconds = forms.FloatField(
        label=_("Assumed seconds for a rating"), min_value=1, max_value=_LONGEST_SECONDS
    )

    def __init__(self, request: HttpRequest, study: Study) -> None:
        # Imported here, because pandas and SciPy would slow every command's start.
        from evaluation.reports.ratings.planner import guess_for

        self.measures, self.pairs = _measures(study), _pairs(study)
        guesses = {key: guess_for(criterion) for key, (_setup, criterion) in self.measures.items()}
        first = next(iter(self.measures), "")
        self.chosen = key if (key := asked(request, "measure")) in guesses else first
        #: Whether the page must say which measure its figures were typed for.
        self.is_mixed = len(set(guesses.values())) > 1
        guess = guesses.get(self.chosen) or guess_for(Criterion())
        figures = {name: getattr(guess, name) for name in ("difference", "deviation", "share")}
        seconds = min(math.ceil(seconds_a_rating(study)), _LONGEST_SECONDS)
        self._defaults = figures | {"measure": first, "pair": "", "seconds": seconds}
        typed = {name: asked(request, name) or value for name, value in self._defaults.items()}
        is_for_another = guesses.get(asked(request, "typed_for"), guess) != guess
        super().__init__(typed | figures if is_for_another else typed)
        self.fields["difference"] = forms.FloatField(
            label=_("Difference to detect"),
            min_value=guess.most / 1000,
            max_value=guess.most,
            help_text=_("In points from 0 to 100. One step on a scale from 1 to 5 is 25 points."),
        )
        self.fields["deviation"] = forms.FloatField(
            label=_("Assumed standard deviation"),
            min_value=plain_number(guess.most / 100),
            max_value=guess.most,
            help_text=_("Of one assessor’s difference between two systems on a unit, in points."),
        )
        several = len({setup for setup, _criterion in self.measures.values()}) > 1
        cast(forms.ChoiceField, self.fields["measure"]).choices = [
            (key, f"{criterion.caption} · {setup_caption(setup)}" if several else criterion.caption)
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


class AdviceForm(forms.Form):
    """What a button sends to take the planner's advice."""

    units_to_rate = forms.IntegerField(min_value=1)
    assessors_per_unit = forms.IntegerField(min_value=1, required=False)
    overlap = forms.FloatField(min_value=0, max_value=1, required=False)


def _measures(study: Study) -> dict[str, tuple[str, Criterion]]:
    """What has ratings, and then what is to get them. Labels come last."""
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
    wanted.sort(key=lambda m: (not type_of(m[1]).has_score, (m[0].pk, m[1].pk) not in rated))
    return {f"{setup.pk}-{criterion.pk}": (setup.name, criterion) for setup, criterion in wanted}


def _pairs(study: Study) -> dict[str, tuple[str, ...]]:
    systems = sorted(study.systems.values_list("name", "pk"))
    return {f"{a[1]}-{b[1]}": (a[0], b[0]) for a, b in combinations(systems, 2)}


@form_page
def planner(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.ratings.planner import Assumptions, Planner

    study = study_or_404(request, slug)
    if request.method == "POST":
        return _take_advice(request, study)
    form = PlannerForm(request, study)
    has_votes = Preference.objects.filter(assessor__study=study).exists()
    context: dict[str, Any] = {"form": form, "has_votes": has_votes}
    if form.measures:
        values = form.values()
        setup, criterion = form.measures[values["measure"]]
        assumptions = Assumptions(values["deviation"], values["share"] / 100, values["seconds"])
        pair = context["pair"] = form.pairs.get(values["pair"], ())
        plan = Planner(study, setup=setup, criterion=criterion, assumptions=assumptions, pair=pair)
        its_type = type_of(criterion)
        has_rubric = any(type_of(c).has_parts for _setup, c in form.measures.values())
        context |= {"plan": plan, "type": its_type, "has_rubric": has_rubric}
        if its_type.has_score:
            context |= _figures(plan, values["difference"]) | _basis(plan)
        if criterion.type in _WORDS:
            form["difference"].help_text, context["defaults_note"] = _WORDS[criterion.type]
        if plan.has_conversations:
            form["deviation"].help_text = _(
                "Of one assessor’s difference between two systems over a conversation, in points."
            )
    return render_page(request, study, "planner", context, tab="results")


def _take_advice(request: HttpRequest, study: Study) -> HttpResponse:
    form = AdviceForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    with show_errors(request):
        values = {name: value for name, value in form.cleaned_data.items() if value is not None}
        summary = set_design(request, study, **values)
        done = _("The budget, in units: %s.") % f"{values['units_to_rate']:,}"
        show_success(request, [done, *summary.warnings])
    return redirect(request.get_full_path())


def _points(plan: "Planner", difference: float | None) -> str:
    """Empty where even the whole scale would not be enough."""
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.ratings.power import possible

    found = possible(difference, plan.criterion)
    return "" if found is None else figure(found)


def _figures(plan: "Planner", difference: float) -> dict[str, Any]:
    tests = (True, False) if plan.layout.pairs > 1 else (True,)
    return {
        "difference": f"{difference:g}",
        "so_far": [_points(plan, plan.so_far(corrected=test)) for test in tests],
        "finished": [_points(plan, plan.when_finished(corrected=test)) for test in tests],
        "needs": [plan.needed(difference, corrected=test) for test in tests],
        "saving": plan.judge_saving(difference),
        "budget": plan.budget(difference),
        "advice": plan.advice(difference),
        "equal_cost": [(cost, _points(plan, found)) for cost, found in plan.of_equal_cost()],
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
        "noisiest": found and _points(plan, found.detectable(corrected=True, noisiest=True)),
    }
