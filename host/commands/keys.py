"""`kemsoc keygen`, `encaps` and `decaps`."""

import argparse
import secrets
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kemsoc.bench import campaign
from kemsoc.firmware.catalogue import equipped, find_scheme
from kemsoc.host import options as shared
from kemsoc.host import progress
from kemsoc.host.key_files import read_key
from kemsoc.sim import machines
from kemsoc.sim.job import Job, run_job
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError

_FILES = {"pk": "public key", "sk": "secret key", "ct": "ciphertext", "ss": "shared secret"}
_SECRET = ("sk", "ss")


class _Operation(NamedTuple):
    summary: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]


_OPERATIONS = {
    "keygen": _Operation("make a key pair", (), ("pk", "sk")),
    "encaps": _Operation("make a ciphertext and its shared secret", ("pk",), ("ct", "ss")),
    "decaps": _Operation("recover the shared secret of a ciphertext", ("sk", "ct"), ("ss",)),
}


def register(commands: shared.Commands) -> None:
    for name, operation in _OPERATIONS.items():
        summary = f"{operation.summary}, on the simulated SoC"
        parser = shared.add_command(commands, name, summary, partial(_operate, name))
        parser.add_argument("scheme", metavar="SCHEME")
        for verb, fields in (("read", operation.reads), ("write", operation.writes)):
            for field in fields:
                text = f"the {_FILES[field]} to {verb}, as raw bytes"
                parser.add_argument(
                    f"--{field}", type=Path, required=True, metavar="FILE", help=text
                )
        if name == "keygen":
            parser.add_argument("--force", action="store_true", help="overwrite existing keys")
        shared.add_design(parser)


def _operate(name: str, options: argparse.Namespace) -> None:
    operation = _OPERATIONS[name]
    scheme, design = find_scheme(options.scheme), shared.chosen_design(options)
    sources = {field: getattr(options, field) for field in operation.reads}
    targets = {field: getattr(options, field) for field in operation.writes}
    inputs = {
        field: read_key(path, _FILES[field], scheme.name, scheme.sizes[field])
        for field, path in sources.items()
    }
    for path in targets.values():
        files.check_writable(path)
        if name == "keygen" and not options.force and path.is_file() and path.stat().st_size:
            raise UsageError(f"{path} exists; a lost key cannot be made again, so give --force")
    files.check_distinct(list(targets.values()), list(sources.values()))

    if scheme.coin_bytes(name):
        inputs[f"{name}_coins"] = secrets.token_bytes(scheme.coin_bytes(name))
    campaign.build_simulators([equipped(design, scheme)], progress.observer())
    outcome = run_job(design, scheme, Job([name], inputs))
    if outcome.rejected:
        # Which check failed would say something about the key.
        raise RunError(f"{scheme.name} rejected the ciphertext; no shared secret was written")
    made = outcome.outputs | ({"ss": outcome.outputs["decapsulated"]} if name == "decaps" else {})
    files.write_all([files.Output(path, made[f], f in _SECRET) for f, path in targets.items()])
    work = f"{outcome.calls[name].cycles:,} {machines.unit(design)}"
    progress.say(f"{scheme.name} {name} on {design.label}: {work}")
