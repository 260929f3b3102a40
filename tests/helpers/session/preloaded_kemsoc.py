"""The `kemsoc` command, forked from a process that has already imported it.

The imports take a second, which is most of the time of most commands under test. The fork is still
a process of its own, with its own folder, environment, output and exit status.

Run as a program, this file is that parent. It reads requests from a socket on its standard input.
"""

import atexit
import functools
import gc
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from session import remembered_runs

# Python and its libraries read these before the fork, so a test that changes one needs a new start.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TMPDIR", "HOME")
_LARGEST_REQUEST = 1 << 17
_ENVIRONMENT = dict(os.environ)


def can_run(cwd=None, env=None, **other_options):
    """Whether these options of `subprocess.run` would make no difference to a fork."""

    def read_at_start(variables):
        return {name: text for name, text in variables.items() if name.startswith(_READ_AT_START)}

    return (
        not other_options
        and threading.current_thread() is threading.main_thread()
        and read_at_start(os.environ if env is None else env) == read_at_start(_ENVIRONMENT)
    )


def run(command, cwd=None, env=None):
    """As `subprocess.run` with `capture_output` and `text`."""
    variables = {
        name: os.fspath(text) for name, text in (os.environ if env is None else env).items()
    }
    request = json.dumps([command, os.path.abspath(cwd or "."), variables]).encode()
    assert len(request) <= _LARGEST_REQUEST
    connection, (reader, writer) = _connection(), os.pipe()
    with open(reader) as output, tempfile.TemporaryFile("w+") as errors:
        socket.send_fds(connection, [request], [writer, errors.fileno()])
        os.close(writer)
        try:
            text = output.read()
        finally:
            status = int(connection.recv(16))
        errors.seek(0)
        return subprocess.CompletedProcess(command, status, text, errors.read())


@functools.cache
def _connection():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-m", __name__, remembered_runs.folder]
        helpers = Path(__file__).parents[1]
        parent = subprocess.Popen(command, stdin=theirs, cwd=helpers, env=_ENVIRONMENT)
    atexit.register(parent.wait)
    atexit.register(ours.close)
    return ours


def _next_fork(connection):
    """Returns only in a fork, with its request and its two outputs."""
    while True:
        request, outputs, _, _ = socket.recv_fds(connection, _LARGEST_REQUEST, 2)
        if not request:
            sys.exit()
        if (child := os.fork()) == 0:
            return json.loads(request), outputs
        for output in outputs:
            os.close(output)
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _warm_up():
    """Do once what every command would, and what depends on nothing but the checkout."""
    from kemsoc.firmware.catalogue import DEFAULT_SCHEME, SCHEMES
    from kemsoc.firmware.toolchain import generated, source_tree
    from kemsoc.sim.gateware import gateware_digest

    source_tree.sources_digest()
    gateware_digest()
    generated.files([SCHEMES[DEFAULT_SCHEME]])


def _serve():
    gc.set_threshold(100_000)
    from kemsoc.host import cli

    for module in cli._COMMAND_MODULES:
        __import__(f"kemsoc.host.commands.{module}")
    # The commands import these only when they need them.
    for module in ("chardet", "kemsoc.host.formats.ml_kem_keys", "kemsoc.host.formats.rsa_keys"):
        __import__(module)
    _warm_up()
    remembered_runs.keep_in(sys.argv[1])
    # Or the garbage collector would touch, and so copy, every page in every fork.
    gc.freeze()

    with socket.socket(fileno=os.dup(0)) as connection:
        (command, folder, variables), outputs = _next_fork(connection)
    for number, stream in enumerate([os.open(os.devnull, os.O_RDONLY), *outputs]):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = command
    sys.exit(cli.main())


if __name__ == "__main__":
    _serve()
