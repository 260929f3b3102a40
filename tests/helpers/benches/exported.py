"""The files of `kemsoc export`, used away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

from running.on_soc import kemsoc


def export(folder, *options):
    kemsoc("export", "--config", "small", "--output-dir", folder / "first", *options)
    return (folder / "first").rename(folder / "moved")


def run(*command, cwd):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": cwd, "env": os.environ | {"PATH": path}, "text": True}
    done = subprocess.run(list(map(str, command)), capture_output=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout
