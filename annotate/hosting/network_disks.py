"""Telling whether a path is on a network file system."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_MOUNTS = Path("/proc/self/mounts")
_NETWORK = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afs", "afpfs", "ncpfs", "webdav", "davfs"),
    *("beegfs", "ceph", "ceph-fuse", "gfs2", "glusterfs", "gpfs", "lustre", "ocfs2", "panfs"),
    *("wekafs", "blobfuse", "blobfuse2", "gcsfuse", "juicefs", "rclone", "s3fs", "sshfs"),
}


def network_file_system(path: Path) -> str:
    """Return its kind, such as nfs4, or nothing for a local disk. The path need not exist."""
    path = path.resolve()
    # Resolving turns a mapped drive of Windows into its share.
    if path.drive.startswith("\\\\"):
        return "a Windows share"
    # The later of two mounts in one place hides the earlier.
    kinds = {Path(place): kind.removeprefix("fuse.") for place, kind in _mounts()}
    kind = next((kinds[place] for place in (path, *path.parents) if place in kinds), "")
    return kind if kind in _NETWORK else ""


def _mounts() -> list[tuple[str, str]]:
    """Return each mount's place and kind."""
    with suppress(OSError):
        if sys.platform == "darwin":
            listed = subprocess.run("/sbin/mount", capture_output=True, errors="replace").stdout
            return re.findall(r" on (/.*) \((\w+)", listed)
        listed = _MOUNTS.read_text(errors="surrogateescape")
        return [
            (re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), place), kind)
            for place, kind in re.findall(r"^\S* (\S+) (\S+)", listed, re.MULTILINE | re.ASCII)
        ]
    return []
