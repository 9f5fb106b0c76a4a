from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from annotate.api import design, downloads, drafting, errors, retiring, runs, studies, tables

app_name = "api"
_STUDY = "studies/<str:slug>/"
_RUN = f"{_STUDY}runs/<int:id>/"

urlpatterns = [
    path("", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("endpoints/", studies.Endpoints.as_view()),
    path("studies/", studies.Studies.as_view()),
    path(_STUDY, studies.OneStudy.as_view()),
    path(f"{_STUDY}copy/", studies.Copy.as_view()),
    path(f"{_STUDY}check/", studies.Check.as_view()),
    path(f"{_STUDY}check/mend/", studies.Mend.as_view()),
    path(f"{_STUDY}invitations/", studies.Invitations.as_view()),
    path(f"{_STUDY}design/", design.Design.as_view()),
    path(f"{_STUDY}design.toml", design.DesignFile.as_view()),
    path(f"{_STUDY}grid/", design.Grid.as_view()),
    path(f"{_STUDY}removals/", design.Removals.as_view()),
    path(f"{_STUDY}retirements/", retiring.Retirements.as_view()),
    path(f"{_STUDY}tables/", tables.Tables.as_view()),
    path(f"{_STUDY}tables/<slug:table>/", tables.Rows.as_view()),
    path(f"{_STUDY}tables/<slug:table>.<slug:ending>", tables.File.as_view()),
    path(f"{_STUDY}report.<slug:ending>", downloads.Report.as_view()),
    path(f"{_STUDY}plots/", downloads.Plots.as_view()),
    path(f"{_STUDY}plots/<str:name>.<slug:ending>", downloads.Plot.as_view()),
    path(f"{_STUDY}bundle/", downloads.Bundle.as_view()),
    path(f"{_STUDY}plan/", runs.Plan.as_view()),
    path(f"{_STUDY}runs/", runs.Runs.as_view()),
    path(f"{_STUDY}readings/rules/", runs.ReadByRules.as_view()),
    path(f"{_STUDY}readings/model/", runs.ReadByModel.as_view()),
    path(f"{_STUDY}drafting/", drafting.Standing.as_view()),
    path(f"{_STUDY}drafting/runs/", drafting.Runs.as_view()),
    path(f"{_STUDY}drafting/submissions/", drafting.Submissions.as_view()),
    path(_RUN, runs.OneRun.as_view()),
    path(f"{_RUN}stop/", runs.Stop.as_view()),
    path(f"{_RUN}resume/", runs.Resume.as_view()),
    re_path("", errors.not_found),
]
