"""The health check, for containers and load balancers."""

import logging

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from annotate.accounts.models import User

_log = logging.getLogger(__name__)


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        # A table, because SQLite answers SELECT 1 without reading its file.
        User.objects.exists()
    except Error as error:
        _log.error("The health check can't read the database: %s", error)
        return JsonResponse({"status": "unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
