"""Telling a full disk from other failures. Tools often report only what follows from one."""

import errno
import os
import shutil
from pathlib import Path

# A write that is refused whole leaves a full disk with a little room.
_NEARLY_FULL_BYTES = 2**20
_COMPLAINTS = tuple(os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT))


def is_full(folder: Path) -> bool:
    return _free_bytes(folder) < _NEARLY_FULL_BYTES


def shortage(folder: Path | None, complaint: str) -> str | None:
    """The cause and its remedy, if work in `folder` failed for lack of room.

    `complaint` is the failure's text. The temporary folder is checked too, since compilers use it.
    """
    temporary = Path(os.environ.get("TMPDIR") or "/tmp")
    fullest = min(filter(None, (temporary, folder)), key=_free_bytes)
    says_so = any(text in complaint for text in _COMPLAINTS)
    if not (says_so or _free_bytes(fullest) == 0):
        return None
    if fullest == temporary:
        return f"the temporary folder {temporary} is full: make room, or set TMPDIR to another"
    return f"the disk that holds {fullest} is full"


def _free_bytes(folder: Path) -> float:
    try:
        usage = shutil.disk_usage(folder)
    except OSError:
        return float("inf")
    # Some file systems give no sizes at all.
    return usage.free if usage.total else float("inf")
