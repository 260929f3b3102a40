"""Fetch / from a TLS 1.3 server, with wolfSSL on the simulated SoC.

The reply goes to standard output, and all else to standard error. The exit status is 0 for a
whole reply, 1 if the connection, the handshake or the reply fails, 2 for bad arguments, and 141 if
the reader of standard output has gone.
"""

import argparse
import contextlib
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

import arguments
import build
import cycle_profile
from bridge import Bridge, Connection

from kemsoc import api
from kemsoc.host.terminal import standard_streams

COUPLINGS = ("si", "si-mem", "mmio", "dma", "sw")
# With these, a server could rewrite what a terminal shows.
CONTROLS = re.compile(rb"[^\t\n\x20-\x7e]")


def parse_options(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", metavar="HOST:PORT", help="an IPv6 address goes in brackets")
    text = "the certificates to trust: one or more in PEM, or one in DER"
    parser.add_argument("--ca", type=Path, required=True, metavar="FILE", help=text)
    text = "how the engine is attached; sw has none (default: si)"
    parser.add_argument("--coupling", choices=COUPLINGS, default="si", help=text)
    text = "the longest wait for the handshake, and for each part of the reply (default: 10)"
    parser.add_argument("--timeout", type=float, default=10, metavar="SECONDS", help=text)
    text = "afterwards, replay the handshake and print where its cycles go"
    parser.add_argument("--profile", action="store_true", help=text)
    options = parser.parse_args(words)
    if not 0 < options.timeout <= 86400:
        parser.error("--timeout must be above 0, and at most 86400")
    return options


@contextlib.contextmanager
def board(coupling: str) -> Iterator[subprocess.Popen[bytes]]:
    """The simulated board with the client in its RAM. Its UART is the process's two pipes."""
    sources, include_dirs = build.firmware()
    command = [str(Path(sysconfig.get_path("scripts"), "kemsoc")), "serve", *build.SCHEMES]
    command += ["--coupling", coupling, "--integrated-main-ram-size", str(build.RAM_BYTES)]
    command += [f"-D{build.DEFINE}", *(f"-I{folder}" for folder in include_dirs)]
    command += ["--firmware", *map(str, sources)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        except BaseException:
            process.terminate()
            raise
        finally:
            process.communicate()


def fetch(options: argparse.Namespace) -> None:
    peer, authorities = arguments.peer(options.server), arguments.authorities(options.ca)
    connection = Connection(peer, options.timeout)
    output_error = None
    with contextlib.closing(connection), board(options.coupling) as soc:
        assert soc.stdout and soc.stdin
        bridge = Bridge(connection, authorities)
        for item in bridge.carry(soc.stdout, soc.stdin):
            if isinstance(item, str):
                print(item, file=sys.stderr)
                continue
            try:
                show(item)
            except api.RunError as error:
                # Once we hang up, the firmware ends by itself. A signal would make it complain.
                output_error = error
                connection.close()
    if output_error:
        raise output_error
    if bridge.failure:
        raise api.RunError(bridge.failure)
    if options.profile:
        functions = cycle_profile.replayed(bridge.answers, options.coupling)
        print(*cycle_profile.report(functions), sep="\n", file=sys.stderr)


def show(reply: bytes) -> None:
    if sys.stdout.isatty():
        reply = CONTROLS.sub(lambda byte: b"\\x%02x" % byte[0][0], reply.replace(b"\r", b""))
    sys.stdout.buffer.write(reply)
    sys.stdout.buffer.flush()


def main(words: Sequence[str]) -> int:
    options = parse_options(words)
    try:
        with standard_streams.guarded():
            fetch(options)
    except standard_streams.ReaderGoneError as error:
        return error.exit_status
    except api.KemsocError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status
    return 0
