"""Nunchi's settings all follow from NUNCHI_HOME, NUNCHI_URL and DATABASE_URL."""

import hashlib
from pathlib import Path

from annotate import environment

_package = Path(__file__).resolve().parent
# A wheel has templates, static and fixtures inside the package. A checkout has them beside it.
ASSETS = _package if (_package / "templates").is_dir() else _package.parent

NUNCHI_HOME = environment.home_folder()
SECRET_KEY = environment.secret_key(NUNCHI_HOME)
DATABASES = {"default": environment.database(NUNCHI_HOME)}

# Never on: Django's debug page would show an assessor the rows behind their page.
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
NUNCHI_URL = ""
if _url := environment.public_url():
    NUNCHI_URL = _url.geturl()
    ALLOWED_HOSTS.append(f"[{_url.hostname}]" if "[" in _url.netloc else str(_url.hostname))
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _url.scheme == "https"
    SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_url.path}/"
    FORCE_SCRIPT_NAME = _url.path or None

INSTALLED_APPS = [
    "annotate",
    "annotate.accounts",
    "evaluation",
    "django.contrib.admin",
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
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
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
            "libraries": {"prose": "annotate.prose.filters"},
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
SESSION_COOKIE_NAME = f"nunchi_{hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]}"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
CSRF_COOKIE_NAME = "nunchi_csrf"
# The plain form has a field for each answer and criterion.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

STATIC_URL = "static/"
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
    "DEFAULT_PAGINATION_CLASS": "annotate.api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotate.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Nunchi",
    "VERSION": "1",
    "DESCRIPTION": "Design a study, load it, generate answers, invite people and read every table.",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["annotate.api.schema.add_errors"],
    "SERVE_INCLUDE_SCHEMA": False,
    # The page comes from this server alone, and sends the schema to no validator.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

FIXTURE_DIRS = [ASSETS / "fixtures"]
SERIALIZATION_MODULES = {"json": "evaluation.loading.fixtures"}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ko", "한국어")]
LOCALE_PATHS = [_package / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR"},
        # The 400 page says what to do, and a traceback for every stray request helps nobody.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
