"""The response that sends a file as a download."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from evaluation.reports.plots import PLOT_FORMATS
from evaluation.tables.writing import FORMATS

_MEDIA_TYPES = {
    **{name: format.media_type for name, format in FORMATS.items()},
    **PLOT_FORMATS,
    "html": "text/html; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "toml": "application/toml",
    "zip": "application/zip",
}


def attachment(pieces: Iterable[bytes], stem: str, format: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        pieces,
        content_type=_MEDIA_TYPES[format],
        headers={"Content-Disposition": str(content_disposition_header(True, f"{stem}.{format}"))},
    )
