"""A simulation that a session has already made is not made again.

A simulator's output follows from its program, its arguments and the RAM alone. Tests of commands
repeat runs often, for example to print one measurement in three formats.
"""

import time
import zlib
from pathlib import Path

import filelock

from kemsoc.support import cache, tools

# A quicker run is not worth its place on the disk.
_WORTH_KEEPING_SECONDS = 0.3
_PIPE = tools.pipe

# Shared by the session's workers, and by the commands that they fork.
folder = None


def keep_in(path):
    """From now on, for the simulators of the present cache. A test's own cache is left alone."""
    global folder
    folder, root = Path(path), cache.cache_root()

    def pipe(command, data, **options):
        # A run with a folder of its own writes a trace there.
        if options.get("cwd") or not Path(command[0]).is_relative_to(root):
            return _PIPE(command, data, **options)
        kept = folder / cache.digest(repr((command, options.get("env"))), bytes(data))
        with filelock.FileLock(kept.with_suffix(".lock")):
            if kept.exists():
                return zlib.decompress(kept.read_bytes())
            start = time.monotonic()
            output = _PIPE(command, data, **options)
            if time.monotonic() - start > _WORTH_KEEPING_SECONDS:
                kept.write_bytes(zlib.compress(output, 1))
            return output

    tools.pipe = pipe
