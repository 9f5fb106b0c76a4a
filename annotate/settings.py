"""Nunchi's settings all follow from NUNCHI_HOME, NUNCHI_URL and DATABASE_URL."""

import hashlib
import re
from pathlib import Path

from django.utils.functional import lazy
from django.utils.module_loading import import_string

from annotate.hosting import environment

_package = Path(__file__).resolve().parent
# A wheel has templates, static and fixtures inside the package. A checkout has them beside it.
ASSETS = _package if (_package / "templates").is_dir() else _package.parent

NUNCHI_HOME = environment.home_folder()
DATABASES = {"default": environment.database(NUNCHI_HOME)}
SECRET_KEY = lazy(lambda: import_string("annotate.accounts.secret_key.secret_key")(), str)()

# Never on: Django's debug page would show an assessor the rows behind their page.
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
_url = environment.public_url()
NUNCHI_URL = _url.geturl()
FORCE_SCRIPT_NAME = _url.path or None
if NUNCHI_URL:
    ALLOWED_HOSTS.append(re.sub(r":\d+$", "", _url.netloc))
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"]
    SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_url.path}/"
if _url.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = [f"^{re.escape(f'{_url.path}/static/'[1:])}"]
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
# These two ask for HSTS on every subdomain and in browsers' own lists. That binds other people's
# sites, so it is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# An address may be a credential. "no-referrer" would blank the Origin that the CSRF check needs.
SECURE_REFERRER_POLICY = "strict-origin"

INSTALLED_APPS = [
    "annotate",
    "annotate.accounts",
    "evaluation",
    # The routes import the admin's pages, which most commands don't need.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_tasks_db",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "annotate.hosting.head_requests.drop_head_bodies",
    "annotate.hosting.policy.browser_policy",
    "annotate.hosting.proxy.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotate.hosting.reading.ReadingMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "annotate.middleware.refuse_large_bodies",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {
                "controls": "annotate.desk.controls",
                "items": "annotate.desk.items",
                "prose": "annotate.prose.filters",
                "durations": "annotate.workbench.durations",
                "grids": "annotate.workbench.results.grid_rows",
                "standing": "annotate.workbench.standing",
            },
        },
    }
]
ROOT_URLCONF = "annotate.urls"
WSGI_APPLICATION = "annotate.wsgi.application"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["annotate.accounts.throttle.ThrottledBackend"]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# Browsers share cookies between ports, so two installations on one host need two names.
_installation = NUNCHI_URL or str([DATABASES["default"].get(k) for k in ("HOST", "PORT", "NAME")])
SESSION_COOKIE_NAME = f"nunchi_{hashlib.sha256(_installation.encode()).hexdigest()[:8]}"
SESSION_ENGINE = "annotate.accounts.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
CSRF_COOKIE_NAME = "nunchi_csrf"
CSRF_FAILURE_VIEW = "annotate.hosting.error_pages.csrf_failure"
# The plain form has a field for each answer and criterion.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

STATIC_URL = f"{_url.path}/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotate.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "annotate.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotate.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Nunchi",
    "VERSION": "1",
    "DESCRIPTION": "Design a study, load it, generate answers, invite people and read every table.",
    "OAS_VERSION": "3.1.0",
    "SERVERS": [{"url": _url.path}] if _url.path else [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["annotate.api.schema.add_errors", "annotate.api.schema.add_bare_rows"],
    "SERVE_INCLUDE_SCHEMA": False,
    # The page comes from this server alone, and sends the schema to no validator.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

FIXTURE_DIRS = [ASSETS / "fixtures"]
SERIALIZATION_MODULES = {"json": "evaluation.studies.django_fixtures.merging"}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ko", "한국어")]
LOCALE_PATHS = [_package / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"secrets": {"()": "annotate.hosting.logs.HideSecrets"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "filters": ["secrets"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # The 400 page says what to do, and a traceback for every stray request helps nobody.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # It warns whenever a request waits for a thread.
        "waitress.queue": {"level": "ERROR"},
    },
}
