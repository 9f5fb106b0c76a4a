"""The backups that the tests keep, and ways to look into one or spoil it."""

import gzip
import hashlib
import json
import zipfile

from django.apps import apps

from tests.support.studies import ROOT

KEPT = sorted(path.parent for path in (ROOT / "tests/annotate/backups").glob("*/backup.zip"))
SAMPLE = KEPT[0] / "backup.zip"


def expected(folder):
    return json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))


def stored():
    """Every row in the database, read without the backup's code."""
    return {
        model._meta.db_table: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }


def rows_in(path):
    with zipfile.ZipFile(path) as archive:
        return {
            name: [
                dict(zip(table["columns"], json.loads(line), strict=True))
                for line in archive.read(f"tables/{name}.jsonl").splitlines()
            ]
            for name, table in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def altered(source, target, member, old, new, *, reseal=False):
    """A sound ZIP file with one change. Resealed, its manifest agrees with the change."""
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    before, members[member] = members[member], members[member].replace(old, new, 1)
    if reseal:
        sums = (hashlib.sha256(data).hexdigest().encode() for data in (before, members[member]))
        members["manifest.json"] = members["manifest.json"].replace(*sums)
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return target
