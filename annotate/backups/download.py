"""The page on which an admin downloads a backup."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotate.accounts.access import admin_or_404
from annotate.backups.writing import back_up
from annotate.pages import show_errors


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def backup(request: HttpRequest) -> HttpResponseBase:
    admin_or_404(request)
    if request.method == "POST":
        with show_errors(request), TemporaryDirectory() as folder:
            back_up(path := Path(folder, f"nunchi-{timezone.now():%Y-%m-%d}.zip"))
            # An open file outlives its folder.
            return FileResponse(path.open("rb"), as_attachment=True)
    return render(request, "workbench/backup.html")
