"""The stored form of a unit's history, and of an answer's steps and documents.

A message is in OpenAI's form: a `role` and a text as its `content`. An assistant's may have
`tool_calls`, each with an `id` and a `function` of a `name` and `arguments`, all texts. A tool's
has the `tool_call_id` that it answers. A document has a `title`, which may be empty, and a `text`.
"""

from typing import Any

from django.utils.translation import gettext as _

Message = dict[str, Any]

ROLES = ("system", "user", "assistant", "tool")
#: Steps come between a question and its answer, so no user speaks in them.
STEP_ROLES = ("assistant", "tool")
MOST_MESSAGES = 10_000
MOST_DOCUMENTS = 10_000


def check_messages(messages: object, roles: tuple[str, ...] = ROLES) -> None:
    """Raise ValueError unless these are messages in the stored form."""
    if not isinstance(messages, list):
        raise ValueError(_('must be a list of messages, as in [{"role": "user", "content": "Hi"}]'))
    if len(messages) > MOST_MESSAGES:
        raise ValueError(_("has more than %s messages") % f"{MOST_MESSAGES:,}")
    for number, message in enumerate(messages, start=1):
        if not isinstance(message, dict) or not isinstance(message.get("content"), str):
            raise ValueError(_("message %s needs a role, and a text as its content") % number)
        if message.get("role") not in roles:
            cause = _("the role of message %(number)s must be one of %(roles)s")
            raise ValueError(cause % {"number": number, "roles": ", ".join(roles)})
        calls = message.get("tool_calls", [])
        if not isinstance(calls, list) or not all(map(_is_call, calls)):
            raise ValueError(_("message %s has a tool call with no name or arguments") % number)
        if not isinstance(message.get("tool_call_id", ""), str):
            raise ValueError(_("the tool_call_id of message %s must be a text") % number)


def _is_call(call: object) -> bool:
    return (
        isinstance(call, dict)
        and isinstance(call.get("id"), str)
        and isinstance(function := call.get("function"), dict)
        and all(isinstance(function.get(key), str) for key in ("name", "arguments"))
    )


def check_documents(documents: object) -> None:
    """Raise ValueError unless these are documents in the stored form."""
    if not isinstance(documents, list) or not all(
        isinstance(document, dict)
        and all(isinstance(document.get(k), str) for k in ("title", "text"))
        for document in documents
    ):
        raise ValueError(_("must be a list of texts, or of objects with a title and a text"))
    if len(documents) > MOST_DOCUMENTS:
        raise ValueError(_("has more than %s documents") % f"{MOST_DOCUMENTS:,}")
