"""The documents that a system retrieved."""

from typing import Any

from evaluation.loading.messages.parts import Said, as_list, as_text, first_of, with_parts
from evaluation.text import clean_text

_DOCUMENT_TEXTS = ("text", "page_content", "pageContent", "content", "contents", "passage", "body")


def read_documents(value: object) -> Any:
    """The documents in the stored form. What isn't one is left for `check_documents` to name."""
    return [_document(document) for document in value] if isinstance(value, list) else value


def _document(document: object) -> object:
    if isinstance(document, list) and len(document) == 2:
        # A document with its score, or a title with its text or its sentences.
        first, second = document
        is_scored = isinstance(first, dict) or isinstance(second, int | float)
        document = first if is_scored else {"title": first, "text": second}
    if isinstance(document, str):
        document = {"text": document}
    if not isinstance(document, dict):
        return document
    # LangChain and LlamaIndex wrap it.
    if isinstance(inner := first_of(document, "kwargs", "node"), dict):
        document = inner
    about = first_of(document, "metadata", "meta")
    names = (about if isinstance(about, dict) else {}) | document
    title = next(filter(None, map(names.get, ("title", "source", "file_name", "url"))), "")
    if (text := first_of(document, *_DOCUMENT_TEXTS, "snippet")) is None:
        return None
    text = "\n".join(said.text for said in with_parts(Said("tool"), as_list(text)))
    return {"title": clean_text(as_text(title)), "text": clean_text(text)}
