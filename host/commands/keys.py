"""One command for each operation on files, such as `kemsoc keygen`, `encaps` and `decrypt`.

The kinds in firmware/kinds/ describe these operations, and so their options.
"""

import argparse
from collections.abc import Container, Sequence
from functools import partial
from pathlib import Path

from kemsoc.firmware.catalogue import KINDS, SCHEMES, find_scheme
from kemsoc.firmware.kinds.description import Kind, Length
from kemsoc.firmware.kinds.kem.kind import KEYS
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import options as shared
from kemsoc.host.formats import key_files, messages
from kemsoc.host.serial import ports
from kemsoc.host.target import key_pair
from kemsoc.host.terminal import progress
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError


def register(commands: shared.Commands) -> None:
    offering: dict[str, list[Kind]] = {}
    for kind in KINDS:
        for name in (name for name, operation in kind.operations.items() if operation.summary):
            offering.setdefault(name, []).append(kind)
    for name, kinds in offering.items():
        _register(commands, name, kinds)


def _register(commands: shared.Commands, name: str, kinds: Sequence[Kind]) -> None:
    """Kinds that share an operation's name, as all do for keygen, share its buffers too."""
    kind, operation = kinds[0], kinds[0].operations[name]
    summary = f"{operation.summary}, on the simulated SoC or a board"
    parser = shared.add_command(commands, name, summary, partial(_operate, name, kinds))
    parser.add_argument("scheme", metavar="SCHEME")
    for verb, buffers in (("read", kind.in_order(operation.inputs)), ("write", operation.outputs)):
        for buffer in buffers:
            others = _other_formats(
                kinds, kind.buffers[buffer].holds or buffer, is_read=verb == "read"
            )
            parser.add_argument(
                operation.options.get(buffer, f"--{kind.field_of(buffer)}"),
                dest=buffer,
                type=Path if verb == "read" else files.output_path,
                required=True,
                metavar="FILE",
                help=f"the {kind.buffers[buffer].noun} to {verb}, as raw bytes{others}",
            )
    text = "replace existing files that hold something else"
    parser.add_argument("--force", action="store_true", help=text)
    if name == "keygen":
        _add_keygen_options(parser)
    shared.add_design(parser)
    ports.add_port(parser)


def _other_formats(kinds: Sequence[Kind], buffer: str, is_read: bool) -> str:
    """The end of an option's help."""
    encoded = [s for s in SCHEMES.values() if s.kind in kinds and s.name in key_files.ENCODED]
    if buffer not in KEYS or not encoded:
        return ""
    titles = dict.fromkeys(scheme.name.rsplit("-", 1)[0].upper() for scheme in encoded)
    text = f"; for {', '.join(titles)} also as PEM or DER"
    if is_read and buffer == "pk":
        return f"{text}, or its certificate"
    if is_read and encoded[0].name in key_files.SEEDED:
        return f"{text}, or its {encoded[0].coin_bytes('keygen')}-byte seed"
    return text


def _add_keygen_options(parser: argparse.ArgumentParser) -> None:
    text = "make the key pair of this raw seed, of 64 bytes for ML-KEM or 32 for ML-DSA"
    parser.add_argument("--seed", type=Path, metavar="FILE", help=text)
    parser.add_argument(
        "--format",
        choices=key_files.FORMATS,
        help="of the keys (default: as a file's suffix .pem or .der says, or else raw)",
    )
    parser.add_argument(
        "--sk-form",
        choices=key_files.SECRET_FORMS,
        help="what a secret key in PEM or DER holds (default: both the seed and the expanded key)",
    )


def _operate(name: str, kinds: Sequence[Kind], options: argparse.Namespace) -> None:
    scheme, design = find_scheme(options.scheme, *kinds), shared.chosen_design(options)
    operation, buffers = scheme.kind.operations[name], scheme.kind.buffers
    sources = {field: getattr(options, field) for field in scheme.kind.in_order(operation.inputs)}
    targets = {field: getattr(options, field) for field in operation.outputs}
    messages.check_read_once(list(sources.values()))
    inputs = {field: key_files.read_input(path, scheme, field) for field, path in sources.items()}
    formats = _key_formats(options, scheme) if name == "keygen" else {}
    seed = None
    if name == "keygen" and options.seed:
        sources["seed"], seed = options.seed, key_files.read_seed(options.seed, scheme)
    for path in targets.values():
        files.check_writable(path)
    files.check_distinct(list(targets.values()), list(sources.values()))
    # With a seed, the files may already hold this very key pair, so `write_all` compares them.
    if not options.force and not seed:
        for field, path in targets.items():
            files.check_vacant(path, () if operation.draws else _possible_sizes(scheme, field))

    with ports.open_target(options, design, [scheme]) as target:
        result = key_pair(target, scheme, seed) if seed else target.operate(scheme, name, inputs)
    if result.refusal:
        field = result.refusal.buffer
        if field not in inputs:
            raise RunError(f"{scheme.name} {name} on {target.label}: {result.refusal.reason}")
        cause = key_files.failed_check(scheme, result.refusal, inputs[field])
        what = f"{buffers[field].noun} {sources[field]}"
        raise UsageError(f"{what} is not valid for {scheme.name}: {cause}")
    if result.rejected:
        # The error is always the same, because the failed check would say something of the key.
        unwritten = "".join(f"; no {buffers[field].noun} was written" for field in targets)
        raise RunError(f"{scheme.name} rejected the {buffers[operation.rejects].noun}{unwritten}")
    made = dict(result.outputs)
    for field, file_format in formats.items():
        coins, form = made.get("keygen_coins", b""), options.sk_form or "both"
        made[field] = key_files.format_key(scheme, field, made[field], file_format, coins, form)
    outputs = [files.Output(path, made[f], buffers[f].is_secret) for f, path in targets.items()]
    files.write_all(outputs, force=options.force)
    progress.say(f"{scheme.name} {name} on {target.label}: {result.cycles[name]:,} {target.unit}")


def _possible_sizes(scheme: Scheme, buffer: str) -> Container[int]:
    """The sizes of an existing file that may hold this very output, from an earlier run."""
    size = scheme.kind.size(scheme, buffer)
    return [size] if scheme.kind.buffers[buffer].length is Length.FIXED else range(size + 1)


def _key_formats(options: argparse.Namespace, scheme: Scheme) -> dict[str, str]:
    paths = {field: getattr(options, field) for field in KEYS}
    formats = {f: options.format or key_files.suggested_format(path) for f, path in paths.items()}
    try:
        for file_format in formats.values():
            key_files.check_format(scheme, file_format)
    except UsageError as error:
        if options.format:
            raise
        progress.say(f"{error}: its keys are written as raw bytes")
        formats = dict.fromkeys(KEYS, "raw")
    if options.sk_form and formats["sk"] == "raw":
        raise UsageError(f"--sk-form goes with PEM or DER, and {paths['sk']} would be raw bytes")
    if options.sk_form and scheme.name not in key_files.SEEDED:
        raise UsageError(f"a secret key of {scheme.name} has one form, so it takes no --sk-form")
    return formats
