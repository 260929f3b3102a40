"""A message to sign or verify: any bytes, read a piece at a time so that any size fits."""

import contextlib
import io
import itertools
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from kemsoc.support.errors import UsageError

PIECE_BYTES = 2**20


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Iterator[bytes]]:
    """The pieces of a file or a pipe. All but the last have PIECE_BYTES."""
    with _explained(path):
        file = path.open("rb")
    with file:
        yield _pieces(path, file)


def check_read_once(inputs: Sequence[Path]) -> None:
    """Refuse two inputs from one pipe, because the second would be read as empty."""
    for first, second in itertools.combinations(inputs, 2):
        with contextlib.suppress(OSError):
            if not first.is_file() and not first.is_dir() and first.samefile(second):
                raise UsageError(f"two inputs come from {second}, which can be read only once")


def _pieces(path: Path, file: io.BufferedReader) -> Iterator[bytes]:
    with _explained(path):
        may_be_endless = stat.S_ISCHR(os.fstat(file.fileno()).st_mode)
        while len(piece := file.read(PIECE_BYTES)) == PIECE_BYTES:
            if may_be_endless:
                raise UsageError(
                    f"message {path} is a device that may never end: such a message must be "
                    f"shorter than {PIECE_BYTES:,} bytes"
                )
            yield piece
        yield piece


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot read message {path}: {error.strerror}") from None
