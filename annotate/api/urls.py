"""The API's routes."""

from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from annotate.api import (
    design,
    downloads,
    drafting,
    errors,
    judging,
    retiring,
    rounds,
    runs,
    stopping,
    studies,
    tables,
)

app_name = "api"
_STUDY = "studies/<str:slug>/"
_RUN = f"{_STUDY}runs/<int:id>/"

urlpatterns = [
    path("", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("endpoints/", studies.EndpointListView.as_view()),
    path("studies/", studies.StudyListView.as_view()),
    path(_STUDY, studies.StudyDetailView.as_view()),
    path(f"{_STUDY}copy/", studies.CopyView.as_view()),
    path(f"{_STUDY}rounds/", rounds.RoundsView.as_view()),
    path(f"{_STUDY}verdict/", stopping.VerdictView.as_view()),
    path(f"{_STUDY}check/", studies.CheckView.as_view()),
    path(f"{_STUDY}check/mend/", studies.MendView.as_view()),
    path(f"{_STUDY}invitations/", studies.InvitationsView.as_view()),
    path(f"{_STUDY}design/", design.DesignView.as_view()),
    path(f"{_STUDY}design.toml", design.DesignFileView.as_view()),
    path(f"{_STUDY}design/choices/", stopping.DesignChoicesView.as_view()),
    path(f"{_STUDY}grid/", design.GridView.as_view()),
    path(f"{_STUDY}removals/", design.RemovalsView.as_view()),
    path(f"{_STUDY}renamings/", design.RenamingsView.as_view()),
    path(f"{_STUDY}retirements/", retiring.RetirementsView.as_view()),
    path(f"{_STUDY}tables/", tables.TableListView.as_view()),
    path(f"{_STUDY}tables/<slug:table>/", tables.TableRowsView.as_view()),
    path(f"{_STUDY}tables/<slug:table>.<slug:ending>", tables.TableFileView.as_view()),
    path(f"{_STUDY}report.<slug:ending>", downloads.ReportView.as_view()),
    path(f"{_STUDY}plots/", downloads.PlotListView.as_view()),
    path(f"{_STUDY}plots/<str:name>.<slug:ending>", downloads.PlotView.as_view()),
    path(f"{_STUDY}bundle/", downloads.BundleView.as_view()),
    path(f"{_STUDY}plan/", runs.PlanView.as_view()),
    path(f"{_STUDY}runs/", runs.RunListView.as_view()),
    path(f"{_STUDY}readings/rules/", runs.ReadByRulesView.as_view()),
    path(f"{_STUDY}readings/model/", runs.ReadByModelView.as_view()),
    path(f"{_STUDY}drafting/", drafting.DraftingView.as_view()),
    path(f"{_STUDY}drafting/runs/", drafting.DraftingRunsView.as_view()),
    path(f"{_STUDY}drafting/submissions/", drafting.SubmissionsView.as_view()),
    path(f"{_STUDY}judging/plan/", judging.JudgingPlanView.as_view()),
    path(f"{_STUDY}judging/runs/", judging.JudgingRunsView.as_view()),
    path(_RUN, runs.RunDetailView.as_view()),
    path(f"{_RUN}stop/", runs.StopView.as_view()),
    path(f"{_RUN}resume/", runs.ResumeView.as_view()),
    re_path("", errors.not_found),
]
