"""A release bundle's container: a ZIP file with a format version and checksums."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from hashlib import sha256

from evaluation.errors import InputError, Problem
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.text import quoted

#: Rises when a bundle would no longer load in the release before.
VERSION = 2
#: How each format that loads holds its raw tables.
_RAW_ENDINGS = {1: "csv", 2: "jsonl"}
BUNDLE = "bundle"
STUDY_FILE, MANIFEST, SUMS = "study.toml", "bundle.json", "SHA256SUMS"

_MOST_FILES = 1000
# Tables of judgments pack about 30 to 1. A small file may do better, and does no harm.
_MOST_PACKING, _HARMLESS_BYTES = 500, 200 * 10**6
_SUM = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def raw_path(table: str, version: int = VERSION) -> str:
    return f"raw/{table}.{_RAW_ENDINGS[version]}"


def format_version(files: Mapping[str, bytes]) -> int:
    """The format of a bundle that `read_bundle` accepted."""
    return int(json.loads(files[MANIFEST])["format"])


def write_bundle(files: Mapping[str, bytes], *, nunchi: str) -> bytes:
    manifest = {"format": VERSION, "nunchi": nunchi, "files": list(files)}
    listed = {**files, MANIFEST: json.dumps(manifest, indent=2).encode() + b"\n"}
    sums = "".join(f"{sha256(data).hexdigest()}  {name}\n" for name, data in listed.items())
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in {**listed, SUMS: sums.encode()}.items():
            # This has no date, so the same study gives the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def read_bundle(data: bytes) -> dict[str, bytes]:
    """The files by name, once all are found as they were written. Nothing touches the disk."""
    limits.check_file_size(len(data))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        raise InputError(_("this is no ZIP file, or it is cut short. Get a new copy")) from None
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    _check_entries(entries, packed=len(data))
    files = {entry.filename: _unpack(archive, entry) for entry in entries}
    if problems := list(_alterations(files)):
        raise InputError.listing(problems)
    _check_manifest(files)
    return files


def _check_entries(entries: list[zipfile.ZipInfo], *, packed: int) -> None:
    if len(entries) > _MOST_FILES:
        raise InputError(_("the bundle holds more than %s files") % f"{_MOST_FILES:,}")
    most = min(limits.UNPACKED_BYTES, max(_HARMLESS_BYTES, _MOST_PACKING * packed))
    if sum(entry.file_size for entry in entries) > most:
        raise InputError(_("the bundle unpacks to more than %s MB") % f"{most // 10**6:,}")
    names = [entry.filename for entry in entries]
    for name in (SUMS, MANIFEST):
        if name not in names:
            raise InputError(_("this is no bundle from Nunchi: it has no %s at its top") % name)
    for entry in entries:
        if names.count(entry.filename) > 1:
            raise InputError.at(quoted(entry.filename), "", _("is in the bundle twice"))
        # Python unpacks the other methods without regard to the size that the entry declares.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError.at(quoted(entry.filename), "", _("is not packed with Deflate"))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _DAMAGE:
        raise InputError.at(quoted(entry.filename), "", _("is damaged. Get a new copy")) from None


def _alterations(files: Mapping[str, bytes]) -> Iterator[Problem]:
    lines = [_SUM.fullmatch(line) for line in files[SUMS].decode(errors="replace").splitlines()]
    if not all(lines):
        yield Problem(SUMS, "", _("is damaged. Get a new copy"))
        return
    sums = {found[2]: found[1] for found in lines if found}
    for name in sorted((sums.keys() | files.keys()) - {SUMS}):
        if name not in files:
            yield Problem(quoted(name), "", _("is missing from the bundle"))
        elif name not in sums:
            yield Problem(quoted(name), "", _("has no checksum, so it was added later"))
        elif sha256(files[name]).hexdigest() != sums[name]:
            yield Problem(quoted(name), "", _("doesn't match its checksum, so it was altered"))


def _check_manifest(files: Mapping[str, bytes]) -> None:
    try:
        manifest = json.loads(files[MANIFEST])
        if (version := manifest["format"]) not in _RAW_ENDINGS:
            cause = _(
                "the bundle has format %(found)s, and this Nunchi reads %(known)s. Upgrade it"
            )
            raise InputError(cause % {"found": quoted(str(version)), "known": VERSION})
        lost = [str(name) for name in (STUDY_FILE, *manifest["files"]) if name not in files]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError.at(MANIFEST, "", _("is damaged. Get a new copy")) from None
    if lost:
        raise InputError.at(quoted(lost[0]), "", _("is missing from the bundle"))
