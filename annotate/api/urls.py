"""The API's routes."""

from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from annotate.api import design, downloads, drafting, errors, retiring, runs, studies, tables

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
    path(f"{_STUDY}check/", studies.CheckView.as_view()),
    path(f"{_STUDY}check/mend/", studies.MendView.as_view()),
    path(f"{_STUDY}invitations/", studies.InvitationsView.as_view()),
    path(f"{_STUDY}design/", design.DesignView.as_view()),
    path(f"{_STUDY}design.toml", design.DesignFileView.as_view()),
    path(f"{_STUDY}grid/", design.GridView.as_view()),
    path(f"{_STUDY}removals/", design.RemovalsView.as_view()),
    path(f"{_STUDY}retirements/", retiring.RetirementsView.as_view()),
    path(f"{_STUDY}tables/", tables.TableListView.as_view()),
    path(f"{_STUDY}tables/<slug:table>/", tables.TableRowsView.as_view()),
    path(f"{_STUDY}tables/<slug:table>.<slug:ending>", tables.TableFileView.as_view()),
    path(f"{_STUDY}report.<slug:ending>", downloads.ReportView.as_view()),
    path(f"{_STUDY}plots/", downloads.PlotListView.as_view()),
    path(f"{_STUDY}plots/<str:name>.<slug:ending>", downloads.PlotView.as_view()),
    path(f"{_STUDY}bundle/", downloads.BundleView.as_view()),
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
