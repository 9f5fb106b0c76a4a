from django.contrib import admin
from django.urls import path
from django.views.i18n import set_language

from annotate.accounts import views as accounts
from annotate.desk import saving
from annotate.desk import views as desk
from annotate.workbench import disagreements, results, review, team

urlpatterns = [
    path("", accounts.home, name="home"),
    path("link/<str:token>/", accounts.open_link, name="link"),
    path("language/", set_language, name="language"),
    path("desk/<slug:desk>/", desk.resume, name="desk"),
    path("desk/<slug:desk>/save/", saving.save, name="save"),
    path("desk/<slug:desk>/units/", desk.units, name="units"),
    path("desk/<slug:desk>/tasks/<slug:token>/", desk.task, name="task"),
    path("desk/<slug:desk>/<slug:kind>/", desk.resume, name="desk"),
    path("desk/<slug:desk>/<slug:kind>/ahead/", desk.ahead, name="ahead"),
    path("studies/<str:slug>/", results.study, name="study"),
    path("studies/<str:slug>/tables/<slug:table>.<slug:format>", results.download, name="table"),
    path("studies/<str:slug>/team/", team.team, name="team"),
    path("studies/<str:slug>/disagreements/", disagreements.queue, name="disagreements"),
    path("studies/<str:slug>/review/", review.review, name="review"),
    path("admin/", admin.site.urls),
]
