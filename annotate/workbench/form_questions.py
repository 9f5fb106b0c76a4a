"""A question that a form asks before it saves, and the lead's answer to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from annotate.accounts.access import lead_name
from annotate.forms import EditForm
from annotate.pages import posted, show_errors
from annotate.workbench.data.upload_options import button_value
from evaluation.loading.questions import CONFIRMATIONS, Confirmations, QuestionError
from evaluation.models import Study


def posted_confirmations(request: HttpRequest, study: Study) -> Confirmations:
    pressed = posted(request, "answer").partition(":")[0]
    return Confirmations(
        **{name: name == pressed for name in CONFIRMATIONS}, by=lead_name(request, study)
    )


@contextmanager
def show_questions(form: EditForm, context: dict[str, Any]) -> Iterator[None]:
    """Put a question in the context for load_questions.html, or a refusal on the form."""
    with show_errors(form):
        try:
            yield
        except QuestionError as question:
            offers = [(button_value(offer), offer) for offer in question.offers]
            context["questions"] = [(question.problems[0], offers)]
        except ValidationError as error:
            form.refuse(error)
