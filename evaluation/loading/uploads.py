"""Keeping a file from its preview until its load."""

import zlib
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import Study, Upload
from evaluation.text import repair_text

_KEPT = timedelta(days=1)
# PostgreSQL sends a value as hex, and no message may pass 1 GB.
_MOST_COMPRESSED_MB = 400


def keep_upload(study: Study | None, *, table: str, name: str, data: bytes) -> Upload:
    compressed = zlib.compress(data, level=1)
    if len(compressed) > _MOST_COMPRESSED_MB * 10**6:
        cause = _("Even compressed, the file is over %s MB. Split it into several.")
        raise InputError(cause % _MOST_COMPRESSED_MB)
    Upload.objects.filter(created_at__lt=timezone.now() - _KEPT).delete()
    return Upload.objects.create(
        study=study, table=table, name=repair_text(name), compressed=compressed
    )


def uploaded_data(upload: Upload) -> bytes:
    return zlib.decompress(upload.compressed)
