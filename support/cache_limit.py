"""Keeping the cache within its size limit, least recently used entries first.

A process claims each entry that it looks up, until it ends. A claim is a shared lock on one byte
of one file, which the entry's name chooses. So thousands of claims take one file descriptor, and
a killed process leaves none behind.
"""

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import threading
from pathlib import Path

from kemsoc.support.errors import UsageError

VARIABLE = "KEMSOC_CACHE_LIMIT"
DEFAULT = "4G"
# This file marks a folder as an entry.
MANIFEST = ".manifest.json"
# A folder with this in its name is being built or removed.
STAGING = ".staging-"

_CLAIMS_FILE = "claims.lock"
_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}

# Locks belong to the process, so it must remember its own claims and keep its threads apart.
_mutex = threading.Lock()
_claimed: set[int] = set()
# By cache and limit, the bytes that this process may add before it sizes the cache again. Other
# processes add entries too, so it counts on only a share of the limit.
_known_room: dict[tuple[Path, int], int] = {}
_SHARES = 64
_descriptors: dict[tuple[int, int], int] = {}


def limit_bytes() -> int:
    text = os.environ.get(VARIABLE) or DEFAULT
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([KMGT])I?)?B?", text.strip().upper(), re.ASCII)
    if not size:
        raise UsageError(f"${VARIABLE} is {text!r}, and must be a size such as 500M or 4G")
    return int(float(size[1]) * _UNITS[size[2] or ""])


def claim(root: Path, entry: Path) -> None:
    """Keep an entry, which need not exist yet, from eviction, and count it as used now."""
    # A cache that cannot be written can still be read.
    with _mutex, contextlib.suppress(OSError):
        _claimed.add(_byte_of(entry))
        fcntl.lockf(_claims_descriptor(root), fcntl.LOCK_SH, 1, _byte_of(entry))
        os.utime(entry)


def make_room(root: Path, limit: int, added: Path) -> None:
    """Keep to the limit after adding an entry.

    Sizing a large cache takes longer than many builds, so it is skipped while there is surely room.
    """
    room = _known_room.get((root, limit), 0) - _size(added)
    _known_room[root, limit] = room if room >= 0 else min(_evict(root, limit), limit // _SHARES)


def _evict(root: Path, limit: int) -> int:
    """Remove unclaimed entries until the rest fit, and return the bytes that are then free.

    Other files under `root` are left alone.
    """
    entries = []
    for manifest in root.glob(f"*/*/{MANIFEST}"):
        # Another process may be evicting too.
        with contextlib.suppress(OSError):
            entry = manifest.parent
            if STAGING not in entry.name and _lock_file(entry).exists():
                entries.append((entry.stat().st_mtime_ns, _size(entry), entry))
    excess = sum(size for _, size, _ in entries) - limit
    for _, size, entry in sorted(entries):
        if excess <= 0:
            break
        if _remove_unless_claimed(root, entry):
            excess -= size
    return -excess


def _remove_unless_claimed(root: Path, entry: Path) -> bool:
    byte = _byte_of(entry)
    with _mutex, contextlib.suppress(OSError):
        if byte not in _claimed:
            descriptor = _claims_descriptor(root)
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
            try:
                # Under this name, a later build sweeps up what an interruption leaves of it.
                doomed = entry.rename(f"{entry}{STAGING}evicted")
                shutil.rmtree(doomed, ignore_errors=True)
                _lock_file(entry).unlink(missing_ok=True)
            finally:
                fcntl.lockf(descriptor, fcntl.LOCK_UN, 1, byte)
            return True
    return False


def _claims_descriptor(root: Path) -> int:
    """The claims file stays open: closing any descriptor of it would drop the process's locks."""
    path = root / _CLAIMS_FILE
    with contextlib.suppress(FileNotFoundError, KeyError):
        return _descriptors[_identity(path.stat())]
    root.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    _descriptors[_identity(os.fstat(descriptor))] = descriptor
    return descriptor


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _byte_of(entry: Path) -> int:
    name = os.fsencode(f"{entry.parent.name}/{entry.name}")
    return int.from_bytes(hashlib.sha256(name).digest()[:7])


def _lock_file(entry: Path) -> Path:
    """The lock that the entry was built under."""
    return Path(f"{entry}.lock")


def _size(entry: Path) -> int:
    paths = (os.path.join(folder, name) for folder, _, names in os.walk(entry) for name in names)
    return sum(os.lstat(path).st_size for path in paths)
