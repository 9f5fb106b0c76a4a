"""The routes under a study's results."""

from django.urls import path

from annotate.workbench.results import downloads, evidence, report, trust

urlpatterns = [
    path("", report.results, name="results"),
    path("of/<str:name>/", report.section, name="results_section"),
    path("methods/", report.methods, name="results_methods"),
    path("downloads/", downloads.downloads, name="results_downloads"),
    path("evidence/", evidence.evidence, name="evidence"),
    path("trust/", trust.trust, name="trust"),
    path("units/", evidence.units, name="unit_results"),
    path("units/<int:pk>/", evidence.unit, name="unit_results"),
]
