"""Clear errors for standard streams that are closed, full, or have lost their reader."""

import contextlib
import errno
import os
import select
import signal
import sys
from collections.abc import Iterator
from typing import Any, TextIO

from kemsoc.support.errors import RunError


class ReaderGoneError(RunError):
    """Its exit status is that of a program that SIGPIPE has ended."""

    exit_status = 128 + signal.SIGPIPE


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Turn each failure of standard output into an error that names it.

    If the output is already closed, this raises at once, and not after a long run.
    """
    _fill_closed_descriptors()
    if sys.stdout is None:
        raise RunError("standard output is closed; to discard it, redirect it to /dev/null")
    output = _Output(sys.stdout)
    output.check_reader()
    with contextlib.redirect_stdout(output):
        try:
            yield
        finally:
            # This keeps the results before any error, where both streams go to one log.
            output.flush()


def complain(text: str) -> None:
    """Print an error. If standard error is broken too, only the exit status reports it."""
    try:
        print(f"kemsoc: {text}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


class _Output:
    """Wraps a stream or its `buffer`, and turns a failed write into an error that names it."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._stream, name)
        return _Output(value) if name == "buffer" else value

    def write(self, data: Any) -> Any:
        with self._explained():
            return self._stream.write(data)

    def flush(self) -> None:
        with self._explained():
            self._stream.flush()

    def check_reader(self) -> None:
        try:
            descriptor = self._stream.fileno()
        except OSError:  # a stream in memory
            return
        poller = select.poll()
        poller.register(descriptor, select.POLLOUT)
        with self._explained():
            if any(events & (select.POLLERR | select.POLLHUP) for _, events in poller.poll(0)):
                raise OSError(errno.EPIPE, os.strerror(errno.EPIPE))

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            _discard(self._stream)
            if isinstance(error, BrokenPipeError):
                raise ReaderGoneError("standard output was closed by its reader") from None
            raise RunError(f"cannot write standard output: {error.strerror}") from None


def _discard(stream: TextIO) -> None:
    """Point the stream at /dev/null, or Python would fail again when it flushes it at exit."""
    with open(os.devnull, "wb") as nothing:
        os.dup2(nothing.fileno(), stream.fileno())


def _fill_closed_descriptors() -> None:
    """Open /dev/null in place of closed streams, so that no file takes over their numbers."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    if sys.stderr is None:
        sys.stderr = os.fdopen(2, "w")
