#!/usr/bin/env python3
"""Build the SoC for a board, as a LiteX target does. The same as `kemsoc build`."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    arguments = ["build", *sys.argv[1:]]
    try:
        from kemsoc.host.cli import main
    except ModuleNotFoundError:
        # Not installed in this Python: the set-up script has an environment of its own.
        script = str(Path(__file__).resolve().with_name("kemsoc"))
        os.execv(script, [script, *arguments])
    sys.exit(main(arguments))
