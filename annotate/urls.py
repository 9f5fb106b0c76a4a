from django.contrib import admin
from django.urls import path

from annotate.accounts import views as accounts
from annotate.desk import views as desk
from annotate.workbench import views as workbench

urlpatterns = [
    path("", accounts.home, name="home"),
    path("link/<str:token>/", accounts.open_link, name="link"),
    path("desk/<slug:desk>/", desk.resume, name="desk"),
    path("desk/<slug:desk>/tasks/<slug:token>/", desk.task, name="task"),
    path("desk/<slug:desk>/<slug:kind>/", desk.resume, name="desk"),
    path("studies/<str:slug>/", workbench.study, name="study"),
    path("studies/<str:slug>/tables/<slug:table>.<slug:format>", workbench.download, name="table"),
    path("admin/", admin.site.urls),
]
