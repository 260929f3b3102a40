"""Bounded reads of the user's files, and writes that happen whole or not at all."""

import contextlib
import errno
import fcntl
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kemsoc.support.errors import UsageError

# The wide encodings need a byte-order mark or zero bytes, so a plain file is always UTF-8.
_ENCODINGS = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
_SAMPLE_CHARACTERS = 2**16
_LOCK_PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Output:
    """A file to write. Only its owner may read a secret one."""

    path: Path
    data: bytes = field(repr=False)
    secret: bool = False


def write_whole(path: Path, data: bytes, *, secret: bool = False) -> None:
    """Write a file atomically. Links are followed; devices and pipes are written in place."""
    write_all([Output(path, data, secret)])


def write_all(outputs: Sequence[Output], *, force: bool = True) -> None:
    """Write every output, or leave every file as it was.

    Without `force`, an output replaces only a file that is empty or has the same bytes.
    """
    for output in outputs:
        check_writable(output.path)
    _refuse_repeats([output.path for output in outputs])
    streams = [output for output in outputs if is_stream(output.path)]
    files = [output for output in outputs if output not in streams]
    # All writers take their files in one order, so one of two rivals gets all that they share.
    files.sort(key=lambda output: _target(output.path))

    with contextlib.ExitStack() as scratch, contextlib.ExitStack() as undo:
        staged = [_stage(output, scratch) for output in files]
        if len(outputs) > 1 or not force:
            for folder in sorted({temporary.parent for temporary in staged}):
                _lock(folder, scratch)
        for output, temporary in zip(files, staged, strict=True):
            with _explained(output.path):
                target = _target(output.path)
                if not force:
                    if _create(temporary, target):
                        undo.callback(_restore, target, None)
                        continue
                    check_no_loss(output.path, output.data)
                if len(outputs) > 1:
                    undo.callback(_restore, target, _back_up(target, scratch))
                os.replace(temporary, target)
        # Streams come last, because what they have taken cannot be taken back.
        for output in streams:
            _write_stream(output)
        undo.pop_all()


def output_path(text: str) -> Path:
    """The `type` of an option that names a file to write. `Path` alone drops a final slash."""
    if text.endswith(("/", "/.")):
        raise UsageError(f"cannot write {text}: it names a folder, and a file is needed")
    return Path(text)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from None


def check_writable(path: Path) -> None:
    """Raise now the error that writing `path` would raise after a long run."""
    with _explained(path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            folder = _target(path).parent
            if not folder.is_dir():
                raise UsageError(f"cannot write {path}: there is no folder {folder}") from None
        else:
            if stat.S_ISDIR(mode):
                raise UsageError(f"cannot write {path}: it is a folder")
            if _standard_descriptor(path) is None and not os.access(path, os.W_OK):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if not is_stream(path):
            with contextlib.ExitStack() as scratch:
                _scratch_file(_target(path), 0o600, scratch)


def check_no_loss(path: Path, data: bytes) -> None:
    """Refuse a file whose contents would be lost if `data` replaced them."""
    check_vacant(path, [len(data)])
    if _size_at_stake(path) and read_limited(path, len(data), "the existing file") != data:
        raise _occupied(path)


def check_vacant(path: Path, possible_sizes: Container[int] = ()) -> None:
    """As `check_no_loss`, before the data is known. A file of a possible size may still match."""
    size = _size_at_stake(path)
    if size and size not in possible_sizes:
        raise _occupied(path)


def check_distinct(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse outputs that would overwrite one another, or an input."""
    _refuse_repeats(outputs)
    for output in outputs:
        if output.is_file() and any(output.samefile(source) for source in inputs):
            raise UsageError(f"{output} is an input, and would be overwritten")


def read_limited(path: Path, limit: int, what: str) -> bytes:
    """Read a file or pipe of at most `limit` bytes. `what` names it in errors: "public key"."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {what} {path}: {error.strerror}") from None
    if len(data) > limit:
        raise UsageError(f"{what} {path} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int, what: str) -> str:
    """Read text however an editor saved it. The result has no byte-order mark, and LF line ends."""
    return decode_text(read_limited(path, limit, what), path, what)


def decode_text(data: bytes, path: Path, what: str) -> str:
    """As `read_text`, for what has been read already."""
    # Imported here, because it is slow to load and most commands read no text.
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    text = data.decode(found["encoding"] or "utf-8", "replace")
    # Comments in an older code page have a few undecodable bytes, and binary data has many.
    if "\0" in text or text.count("\ufffd", 0, _SAMPLE_CHARACTERS) > _SAMPLE_CHARACTERS // 4:
        raise UsageError(f"{what} {path} is not text")
    # Files joined end to end have marks in the middle, and DOS's `copy` appends a Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _size_at_stake(path: Path) -> int:
    """How many bytes a write would replace. Devices and pipes keep none."""
    with _explained(path), contextlib.suppress(FileNotFoundError):
        return 0 if is_stream(path) else path.stat().st_size
    return 0


def _occupied(path: Path) -> UsageError:
    return UsageError(f"{path} exists, and what it holds would be lost; give --force to replace it")


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}") from None


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _refuse_repeats(paths: Sequence[Path]) -> None:
    seen: set[Path] = set()
    for path in paths:
        target = _target(path)
        if target in seen and target != Path(os.devnull):
            raise UsageError(f"two outputs would go to the same file, {path}")
        seen.add(target)


def _standard_descriptor(path: Path) -> int | None:
    """1 or 2 if `path` is this process's standard output or error, even when that is a file."""
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def is_stream(path: Path) -> bool:
    return path.exists() and (not path.is_file() or _standard_descriptor(path) is not None)


def _write_stream(output: Output) -> None:
    descriptor = _standard_descriptor(output.path)
    with _explained(output.path):
        # Opening /dev/stdout afresh would truncate a file that the shell appends to.
        sys.stdout.flush()
        with open(descriptor or output.path, "wb", closefd=descriptor is None) as stream:
            stream.write(output.data)


def _scratch_file(target: Path, mode: int, scratch: contextlib.ExitStack) -> Path:
    """An empty file beside `target`, since a rename is atomic only within one file system."""
    path = target.with_name(f".kemsoc-{secrets.token_hex(8)}")
    path.touch(mode, exist_ok=False)
    scratch.callback(path.unlink, missing_ok=True)
    return path


def _stage(output: Output, scratch: contextlib.ExitStack) -> Path:
    with _explained(output.path):
        target = _target(output.path)
        temporary = _scratch_file(target, 0o600 if output.secret else 0o666, scratch)
        if target.exists() and not output.secret:
            shutil.copymode(target, temporary)
        with temporary.open("wb") as file:
            file.write(output.data)
            file.flush()
            os.fsync(file.fileno())
        return temporary


def _lock(folder: Path, scratch: contextlib.ExitStack) -> None:
    """Keep other writers out of a folder, so that the outputs of two commands do not mix.

    Some file systems have no locks, and another program may hold this one for long. The write
    then goes ahead, and `_create` still keeps it from replacing a file.
    """
    deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        scratch.callback(os.close, descriptor)
        while time.monotonic() < deadline:
            with contextlib.suppress(BlockingIOError):
                return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(0.01)


def _create(temporary: Path, target: Path) -> bool:
    """Take a free name atomically. False if it is taken, or the file system has no hard links."""
    try:
        os.link(temporary, target)
    except OSError:
        return False
    temporary.unlink()
    return True


def _back_up(target: Path, scratch: contextlib.ExitStack) -> Path | None:
    if not target.exists():
        return None
    return Path(shutil.copy2(target, _scratch_file(target, 0o600, scratch)))


def _restore(target: Path, backup: Path | None) -> None:
    # The error to report is the one that caused the roll-back.
    with contextlib.suppress(OSError):
        if backup:
            os.replace(backup, target)
        else:
            target.unlink()
