"""Measure from Python: what each offload level gains for one scheme.

Run it with:

    .venv/bin/python examples/measure.py ml-kem-512
"""

import sys

from kemsoc import api

try:
    records = api.compare(sys.argv[1:] or "ml-kem-512", coupling="si", progress=True)
except api.KemsocError as error:
    sys.exit(str(error))

for record in records:
    if record["operation"] == "decaps":
        print("{scheme} {offload:>4}: {cycles:>9,} cycles, {speedup:5.1f}x".format(**record))
