"""Bounded reads of the user's files, and writes that happen whole or not at all."""

import codecs
import contextlib
import errno
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kemsoc.support.errors import UsageError


@dataclass(frozen=True)
class Output:
    """A file to write. Only its owner may read a secret one."""

    path: Path
    data: bytes = field(repr=False)
    secret: bool = False


def write_whole(path: Path, data: bytes, *, secret: bool = False) -> None:
    """Write a file atomically. Links are followed; devices and pipes are written in place."""
    write_all([Output(path, data, secret)])


def write_all(outputs: Sequence[Output]) -> None:
    """Write every output, or leave every file as it was."""
    for output in outputs:
        check_writable(output.path)
    _refuse_repeats([output.path for output in outputs])
    streams = [output for output in outputs if _is_stream(output.path)]
    files = [output for output in outputs if output not in streams]

    with contextlib.ExitStack() as scratch, contextlib.ExitStack() as undo:
        staged = [_stage(output, scratch) for output in files]
        for output, temporary in zip(files, staged, strict=True):
            with _explained(output.path):
                target = _target(output.path)
                if len(outputs) > 1:
                    _prepare_undo(target, scratch, undo)
                os.replace(temporary, target)
        # Streams come last, because what they have taken cannot be taken back.
        for output in streams:
            _write_stream(output)
        undo.pop_all()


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
        if not _is_stream(path):
            with contextlib.ExitStack() as scratch:
                _scratch_file(_target(path), 0o600, scratch)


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
    encoding = _encoding(data)
    try:
        text = data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError:
        raise UsageError(f"{what} {path} is not text, or is damaged {encoding.upper()}") from None
    if "\0" in text:
        raise UsageError(f"{what} {path} is not text")
    # A byte that is not UTF-8 was escaped to U+DC00 plus its value: read it as Latin-1.
    text = re.sub("[\udc80-\udcff]", lambda match: chr(ord(match[0]) - 0xDC00), text)
    # Files joined end to end have marks in the middle, and DOS's `copy` appends a Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    # UTF-32 goes first: its little-endian mark begins with UTF-16's.
    wide = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    for encoding in wide:
        if data.startswith(codecs.encode("\ufeff", encoding)):
            return encoding
    # With no mark, the right encoding is the one in which the text is mostly ASCII.
    if b"\0" in data:
        for encoding in wide:
            sample = data[:4096].decode(encoding, "replace")
            if 2 * sum("\0" < character < "\x80" for character in sample) > len(sample):
                return encoding
    return "utf-8"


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


def _is_stream(path: Path) -> bool:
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


def _prepare_undo(target: Path, scratch: contextlib.ExitStack, undo: contextlib.ExitStack) -> None:
    backup = None
    if target.exists():
        backup = _scratch_file(target, 0o600, scratch)
        shutil.copy2(target, backup)

    def restore() -> None:
        # The error to report is the one that caused the roll-back.
        with contextlib.suppress(OSError):
            if backup:
                os.replace(backup, target)
            else:
                target.unlink()

    undo.callback(restore)
