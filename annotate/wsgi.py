"""The WSGI entry point."""

import os

from django.core.wsgi import get_wsgi_application

from annotate.hosting.logs import filter_server_logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotate.settings")

application = get_wsgi_application()
filter_server_logs()
