from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from evaluation.tables.writing import FORMATS

_MEDIA_TYPES = {"toml": "application/toml", "html": "text/html; charset=utf-8"}


def attachment(pieces: Iterable[bytes], stem: str, format: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        pieces,
        content_type=_MEDIA_TYPES.get(format) or FORMATS[format].media_type,
        headers={"Content-Disposition": str(content_disposition_header(True, f"{stem}.{format}"))},
    )
