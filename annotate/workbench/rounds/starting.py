"""The form that starts a study's next round."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import lead_name, study_or_404
from annotate.accounts.models import User
from annotate.accounts.rounds import start_round_with_team
from annotate.forms import Line
from annotate.pages import form_page, show_errors, submitted
from annotate.workbench.page import render_page
from evaluation.loading.checks.round_offer import answering_systems
from evaluation.models import Stopping, Study
from evaluation.studies.rounds.gaps import answer_gaps
from evaluation.studies.rounds.proposal import next_slug, next_title, proposed_systems


class RoundForm(forms.Form):
    keep = forms.MultipleChoiceField(
        label=gettext_lazy("Systems to keep"),
        help_text=gettext_lazy("Their answers are rated again, side by side with the new ones."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    baseline = forms.ChoiceField(label=gettext_lazy("Baseline"), required=False)
    title = Line(
        label=gettext_lazy("Title"),
        help_text=gettext_lazy("Assessors see this, so name no system in it."),
    )
    slug = Line(
        label=gettext_lazy("Short name"),
        help_text=gettext_lazy("For addresses and scripts. Assessors don’t see it."),
    )

    def __init__(self, data: QueryDict | None, *, study: Study) -> None:
        initial = {"title": next_title(study), "slug": next_slug(study)}
        super().__init__(data, initial=initial | {"keep": proposed_systems(study)})
        systems = [(name, name) for name in sorted(answering_systems(study))]
        fields: dict[str, Any] = self.fields
        fields["keep"].choices = systems
        if (stopping := Stopping.of(study)) and stopping.baseline:
            usual = _("%s if it is kept, or else the one that is") % stopping.baseline
            fields["baseline"].choices = [("", usual), *systems]
        else:
            del fields["baseline"]


@form_page
def new_round(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    form = RoundForm(submitted(request), study=study)
    if form.is_valid():
        with show_errors(form):
            new = start_from_page(request, study, **form.cleaned_data)
            done = _("This is the new round. Rating begins when the new answers are in.")
            messages.success(request, done)
            return redirect("study", slug=new.slug)
    context = {"form": form, "gaps": list(answer_gaps(study))}
    return render_page(request, study, "rounds/new", context, tab="rounds")


def start_from_page(
    request: HttpRequest, study: Study, *, slug: str, keep: Collection[str], **options: str
) -> Study:
    user = request.user if isinstance(request.user, User) else None
    by = lead_name(request, study)
    new = start_round_with_team(study, slug, keep=keep, by=by, user=user, **options)
    for gap in answer_gaps(new):
        messages.warning(request, gap)
    return new
