"""The routes under a study's address."""

from django.urls import path

from annotate.workbench import activity, studies
from annotate.workbench.data import (
    answers,
    choices,
    drafting,
    flags,
    generating,
    pasting,
    retiring,
    transcripts,
    unit_rubrics,
    units,
    uploading,
)
from annotate.workbench.design import design_pages, planner
from annotate.workbench.people import survey, team
from annotate.workbench.results import disagreements, downloads, evidence, report

urlpatterns = [
    path("", studies.home, name="study"),
    path("copy/", studies.copy, name="copy"),
    path("delete/", studies.delete, name="delete"),
    path("design/", design_pages.design, name="design"),
    path("design/study.toml", design_pages.study_file, name="study_file"),
    path("design/pairwise/", design_pages.pairwise, name="pairwise"),
    path("design/reader/", design_pages.edit_section, {"section": "reader"}, name="reader"),
    path("design/survey/", design_pages.edit_section, {"section": "survey"}, name="survey_design"),
    path("design/crowd/", design_pages.edit_section, {"section": "crowd"}, name="crowd"),
    path("design/<slug:section>/new/", design_pages.edit_part, name="part"),
    path("design/<slug:section>/<int:pk>/", design_pages.edit_part, name="part"),
    path("upload/", uploading.upload, name="upload"),
    path("upload/<slug:token>/", uploading.preview, name="upload"),
    path("templates/<slug:table>.<slug:format>", uploading.download_template, name="template"),
    path("units/", units.units, name="units"),
    path("drafting/", drafting.drafting, name="drafting"),
    path("drafting/settings/", drafting.settings, name="drafting_settings"),
    path("units/new/", units.unit, name="unit"),
    path("units/<int:pk>/", units.unit, name="unit"),
    path("units/<int:pk>/retire/", retiring.retire, name="retire"),
    path("units/<int:pk>/rubric/", unit_rubrics.rubric_item, name="rubric_item"),
    path("systems/", design_pages.systems, name="systems"),
    path("systems/<int:pk>/paste/", pasting.paste, name="paste"),
    path("answers/", answers.answers, name="answers"),
    path("answers/<int:pk>/", answers.answer, name="answer"),
    path("fold/", transcripts.fold, name="fold"),
    path("choices/", choices.read_replies, name="choices"),
    path("generate/", generating.generate, name="generate"),
    path("runs/<int:pk>/", generating.run, name="run"),
    path("team/", team.team, name="team"),
    path("survey/", survey.survey_status, name="survey"),
    path("results/questions/", survey.questions, name="questions"),
    path("check/", team.check, name="check"),
    path("results/", report.results, name="results"),
    path("results/evidence/", evidence.evidence, name="evidence"),
    path("results/units/", evidence.units, name="unit_results"),
    path("results/units/<int:pk>/", evidence.unit, name="unit_results"),
    path("planner/", planner.planner, name="planner"),
    path("tables/<slug:table>.<slug:format>", downloads.download, name="table"),
    path("disagreements/", disagreements.disagreements, name="disagreements"),
    path("disagreements/fold/", disagreements.fold, name="disagreement_fold"),
    path("review/", flags.flags, name="flags"),
    path("activity/", activity.activity, name="activity"),
    path("report.<slug:format>", downloads.report_file, name="report_file"),
    path("plots/<str:name>.<slug:format>", downloads.plot, name="plot"),
]
