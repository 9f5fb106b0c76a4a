"""The site's routes."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, include, path, reverse_lazy
from django.views.i18n import set_language

from annotate.accounts import account, people
from annotate.accounts import views as accounts
from annotate.backups import download
from annotate.desk import joining, saving
from annotate.desk import views as desk
from annotate.workbench import studies
from annotate.workbench.design import endpoints
from annotate.workbench.people import desk_preview


def _desk(views: ModuleType, save: Callable[..., Any]) -> tuple[list[URLPattern], str]:
    """The desk's routes. A lead's preview has them too, so it can share the templates."""
    routes = [
        path("", views.resume, name="resume"),
        path("save/", save, name="save"),
        path("units/", views.units, name="units"),
        path("tasks/<slug:token>/", views.task, name="task"),
        path("tasks/<slug:token>/fold/", views.fold, name="fold"),
        path("<slug:kind>/", views.resume, name="resume"),
        path("<slug:kind>/ahead/", views.ahead, name="ahead"),
    ]
    return routes, "desk"


admin.autodiscover()
urlpatterns = [
    # First, because most requests are for these.
    path("desk/<slug:desk>/withdraw/", joining.withdraw, name="withdraw"),
    path("desk/<slug:desk>/", include(_desk(desk, saving.save), namespace="desk")),
    path("", accounts.home, name="home"),
    path("link/<str:token>/", accounts.open_link, name="link"),
    path("welcome/<str:secret>/", accounts.welcome, name="welcome"),
    path("sign-in/", accounts.sign_in, name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", account.account, name="account"),
    path("people/", people.people, name="people"),
    path("backup/", download.backup, name="backup"),
    path("language/", set_language, name="language"),
    path("endpoints/", endpoints.endpoints, name="endpoints"),
    path("endpoints/<int:pk>/", endpoints.endpoint, name="endpoint"),
    path("new-study/", studies.new, name="new_study"),
    path("join/<slug:token>/", joining.join, name="join"),
    path(
        "studies/<str:desk>/preview/",
        include(_desk(desk_preview, desk_preview.save), namespace="preview"),
    ),
    path("studies/<str:slug>/", include("annotate.workbench.urls")),
    path("api/v1/", include("annotate.api.urls")),
    path("admin/", admin.site.urls),
]
admin.site.site_url = reverse_lazy("home")  # type: ignore[assignment]
handler400 = "annotate.hosting.error_pages.bad_request"
handler404 = "annotate.accounts.leading_on.not_found"
handler500 = "annotate.hosting.error_pages.server_error"
