"""The language of an assessor's pages."""

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation

from evaluation.models import Study


def use_language_of(request: HttpRequest, study: Study, *, is_crowd: bool) -> None:
    """Answer in the study's language, unless the person has chosen one.

    A team often rates English as a foreign language, so there English leaves it to the browser.
    A crowd's scale must be in the language of its questions.
    """
    language = study.language.partition("-")[0].lower()
    if settings.LANGUAGE_COOKIE_NAME in request.COOKIES or language not in dict(settings.LANGUAGES):
        return
    if is_crowd or language != settings.LANGUAGE_CODE:
        translation.activate(language)
