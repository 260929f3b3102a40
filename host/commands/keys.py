"""`kemsoc keygen`, `encaps`, `decaps`, `encrypt` and `decrypt`."""

import argparse
from collections.abc import Container
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kemsoc.firmware.catalogue import find_scheme
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.host import options as shared
from kemsoc.host.formats import key_files
from kemsoc.host.formats.key_files import NAMES
from kemsoc.host.serial import ports
from kemsoc.host.terminal import progress
from kemsoc.sim.job import INPUTS, OUTPUTS, RECOVERED
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError

_KEYS = ("pk", "sk")
_SECRET = ("sk", "ss", "msg")


class _Operation(NamedTuple):
    name: str
    summary: str
    kinds: tuple[Kind, ...]

    @property
    def reads(self) -> tuple[str, ...]:
        return INPUTS[self.name]

    @property
    def writes(self) -> list[str]:
        return [RECOVERED.get(name, name) for name in OUTPUTS[self.name]]

    def option(self, field: str) -> str:
        if field in _KEYS or Kind.KEM in self.kinds:
            return f"--{field}"
        return "--in" if field in self.reads else "--out"


_OPERATIONS = (
    _Operation("keygen", "make a key pair", (Kind.KEM, Kind.ENCRYPTION)),
    _Operation("encaps", "make a ciphertext and its shared secret", (Kind.KEM,)),
    _Operation("decaps", "recover the shared secret of a ciphertext", (Kind.KEM,)),
    _Operation("encrypt", "encrypt a short message", (Kind.ENCRYPTION,)),
    _Operation("decrypt", "decrypt a message", (Kind.ENCRYPTION,)),
)


def register(commands: shared.Commands) -> None:
    for operation in _OPERATIONS:
        summary = f"{operation.summary}, on the simulated SoC or a board"
        parser = shared.add_command(commands, operation.name, summary, partial(_operate, operation))
        parser.add_argument("scheme", metavar="SCHEME")
        for verb, fields in (("read", operation.reads), ("write", operation.writes)):
            for field in fields:
                is_ml_kem_key = field in _KEYS and Kind.KEM in operation.kinds
                others = "; for ML-KEM also as PEM or DER" if is_ml_kem_key else ""
                if others and verb == "read":
                    others += ", or its certificate" if field == "pk" else ", or its 64-byte seed"
                text = f"the {NAMES[field]} to {verb}, as raw bytes{others}"
                parser.add_argument(
                    operation.option(field),
                    dest=field,
                    type=Path if verb == "read" else files.output_path,
                    required=True,
                    metavar="FILE",
                    help=text,
                )
        text = "replace existing files that hold something else"
        parser.add_argument("--force", action="store_true", help=text)
        if operation.name == "keygen":
            _add_keygen_options(parser)
        shared.add_design(parser)
        ports.add_port(parser)


def _add_keygen_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=key_files.FORMATS,
        help="of ML-KEM's keys (default: as a file's suffix .pem or .der says, or else raw)",
    )
    parser.add_argument(
        "--sk-form",
        choices=key_files.SECRET_FORMS,
        help="what a secret key in PEM or DER holds (default: both the seed and the expanded key)",
    )


def _operate(operation: _Operation, options: argparse.Namespace) -> None:
    name = operation.name
    scheme, design = find_scheme(options.scheme, *operation.kinds), shared.chosen_design(options)
    sources = {field: getattr(options, field) for field in operation.reads}
    targets = {field: getattr(options, field) for field in operation.writes}
    inputs = {field: key_files.read_input(path, scheme, field) for field, path in sources.items()}
    formats = _key_formats(options, scheme) if name == "keygen" else {}
    for path in targets.values():
        files.check_writable(path)
    files.check_distinct(list(targets.values()), list(sources.values()))
    if not options.force:
        for path in targets.values():
            files.check_vacant(path, _repeatable_sizes(scheme, name))

    with ports.open_target(options, design, [scheme]) as target:
        outcome = target.operate(scheme, name, inputs)
    if key := outcome.invalid_key:
        cause = key_files.failed_check(scheme, key, inputs[key])
        raise UsageError(f"{NAMES[key]} {sources[key]} is not valid for {scheme.name}: {cause}")
    if outcome.rejected:
        # Which check failed would say something about the key.
        what = NAMES[operation.writes[0]]
        raise RunError(f"{scheme.name} rejected the ciphertext; no {what} was written")
    made = {RECOVERED.get(field, field): data for field, data in outcome.outputs.items()}
    for field, file_format in formats.items():
        seed, form = outcome.key_seed or b"", options.sk_form or "both"
        made[field] = key_files.format_key(scheme, field, made[field], file_format, seed, form)
    outputs = [files.Output(path, made[field], field in _SECRET) for field, path in targets.items()]
    files.write_all(outputs, force=options.force)
    progress.say(f"{scheme.name} {name} on {target.label}: {outcome.cycles[name]:,} {target.unit}")


def _repeatable_sizes(scheme: Scheme, operation: str) -> Container[int]:
    """The sizes of a file that may hold the output already. Random outputs never repeat."""
    if operation == "decaps":
        return [scheme.sizes["ss"]]
    return range(scheme.sizes["msg"] + 1) if operation == "decrypt" else ()


def _key_formats(options: argparse.Namespace, scheme: Scheme) -> dict[str, str]:
    paths = {field: getattr(options, field) for field in _KEYS}
    formats = {f: options.format or key_files.suggested_format(path) for f, path in paths.items()}
    if scheme.name not in key_files.ML_KEM and set(formats.values()) != {"raw"}:
        only = f"PEM and DER are only for ML-KEM, and not for {scheme.name}"
        if options.format:
            raise UsageError(only)
        progress.say(f"{only}: its keys are written as raw bytes")
        formats = dict.fromkeys(_KEYS, "raw")
    if options.sk_form and formats["sk"] == "raw":
        raise UsageError(f"--sk-form goes with PEM or DER, and {paths['sk']} would be raw bytes")
    return formats
