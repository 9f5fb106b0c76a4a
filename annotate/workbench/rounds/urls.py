"""The routes of rounds, under a study's address."""

from django.urls import path

from annotate.workbench.rounds import history, starting

urlpatterns = [
    path("rounds/", history.rounds, name="rounds"),
    path("rounds/new/", starting.new_round, name="new_round"),
]
