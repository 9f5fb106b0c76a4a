"""The members of another tool's ZIP file, packed with Deflate or Zstandard, within the limits."""

import io
import sys
import zlib

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.text import quoted

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

# Logs repeat their messages, and pack up to about 100 to 1. A small one may do better.
_MOST_PACKING, _HARMLESS_BYTES = 500, 100 * 10**6
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_DAMAGE = (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, OSError, RuntimeError, ValueError)


def check_unpacked(size: int, *, packed: int) -> None:
    most = min(limits.UNPACKED_BYTES, max(_HARMLESS_BYTES, _MOST_PACKING * packed))
    if size > most:
        raise InputError(_("the file unpacks to more than %s MB") % f"{most // 10**6:,}")


class Archive:
    def __init__(self, data: bytes) -> None:
        limits.check_file_size(len(data))
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (*_DAMAGE, OverflowError):
            raise InputError(_("this is no ZIP file, or it is cut short. Get a new copy")) from None
        #: Of members with the same name, the last counts.
        self.members = {member.filename: member for member in self._zip.infolist()}
        limits.check_rows(len(self.members))
        check_unpacked(sum(m.file_size for m in self.members.values()), packed=len(data))

    def read(self, name: str) -> bytes:
        """A member, of which no more is unpacked than it declares."""
        member = self.members[name]
        try:
            if member.compress_type in _METHODS:
                with self._zip.open(member) as file:
                    return bytes(file.read(member.file_size + 1))
        except (*_DAMAGE, OverflowError):
            pass
        raise InputError.at(quoted(name), "", _("is damaged. Get a new copy"))
