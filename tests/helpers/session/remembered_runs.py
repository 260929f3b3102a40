"""A simulation that a session has already made is not made again.

A simulator's output follows from its program, its arguments and the RAM alone. Tests of commands
repeat runs often, for example to print one measurement in three formats. The source lines of
an image, which take longer to read than many runs do, are remembered too.
"""

import functools
import pickle
import time
import zlib
from pathlib import Path

import filelock

from kemsoc.firmware.toolchain import image
from kemsoc.support import cache, tools

# A quicker run is not worth its place on the disk.
_WORTH_KEEPING_SECONDS = 0.1
_PIPE, _SOURCE_LINES = tools.pipe, image._source_lines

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

    tools.pipe, image._source_lines = pipe, _source_lines


@functools.lru_cache(maxsize=32)
def _source_lines(elf):
    kept = folder / cache.digest("lines", elf)
    with filelock.FileLock(kept.with_suffix(".lock")):
        if not kept.exists():
            kept.write_bytes(pickle.dumps(_SOURCE_LINES(elf)))
        return pickle.loads(kept.read_bytes())
