"""The routes under a study's address."""

from django.urls import path

from annotate.workbench import (
    activity,
    answers,
    design,
    disagreements,
    generating,
    pasting,
    results,
    review,
    studies,
    team,
    units,
    uploading,
)

urlpatterns = [
    path("", studies.home, name="study"),
    path("copy/", studies.copy, name="copy"),
    path("delete/", studies.delete, name="delete"),
    path("design/", design.design, name="design"),
    path("design/study.toml", design.study_file, name="study_file"),
    path("design/pairwise/", design.pairwise, name="pairwise"),
    path("design/<slug:section>/new/", design.part, name="part"),
    path("design/<slug:section>/<int:pk>/", design.part, name="part"),
    path("upload/", uploading.upload, name="upload"),
    path("upload/<slug:token>/", uploading.preview, name="upload"),
    path("templates/<slug:table>.<slug:format>", uploading.download_template, name="template"),
    path("units/", units.units, name="units"),
    path("units/new/", units.unit, name="unit"),
    path("units/<int:pk>/", units.unit, name="unit"),
    path("systems/", design.systems, name="systems"),
    path("systems/<int:pk>/paste/", pasting.paste, name="paste"),
    path("answers/", answers.answers, name="answers"),
    path("answers/<int:pk>/", answers.answer, name="answer"),
    path("generate/", generating.generate, name="generate"),
    path("runs/<int:pk>/", generating.run, name="run"),
    path("team/", team.team, name="team"),
    path("check/", team.check, name="check"),
    path("results/", results.results, name="results"),
    path("tables/<slug:table>.<slug:format>", results.download, name="table"),
    path("disagreements/", disagreements.queue, name="disagreements"),
    path("review/", review.review, name="review"),
    path("activity/", activity.activity, name="activity"),
]
