"""The routes under a study's results."""

from django.urls import path

from annotate.workbench.results import evidence, report, trust

urlpatterns = [
    path("", report.results, name="results"),
    path("evidence/", evidence.evidence, name="evidence"),
    path("trust/", trust.trust, name="trust"),
    path("units/", evidence.units, name="unit_results"),
    path("units/<int:pk>/", evidence.unit, name="unit_results"),
]
