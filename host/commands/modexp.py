"""`kemsoc modexp`."""

import argparse
from pathlib import Path

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.modexp.kind import (
    BYTE_STEP,
    DEFAULT_METHOD,
    METHODS,
    MOST_BYTES,
    PREPARATION,
)
from kemsoc.firmware.kinds.modexp.workload import Operands
from kemsoc.host import options as shared
from kemsoc.host.formats import key_files
from kemsoc.host.formats.hex_numbers import file_named_by, read_number
from kemsoc.host.serial import ports
from kemsoc.host.terminal import progress
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError, choose
from kemsoc.support.parallel import Task, run_tasks

# Every rsa- scheme takes every size, and this one has the shortest self-test.
_SCHEME = SCHEMES["rsa-512"]
_NUMBERS = ("modulus", "exponent", "base")


def register(commands: shared.Commands) -> None:
    summary = "a modular exponentiation, as in raw RSA, on the simulated SoC or a board"
    parser = shared.add_command(commands, "modexp", summary, _modexp)
    parser.epilog = (
        f"Give --key, or --modulus and --exponent; and --base or --in. The modulus is odd and has "
        f"at most {8 * MOST_BYTES:,} bits. HEX may be @FILE, which keeps a secret out of the "
        "list of processes."
    )
    for name in _NUMBERS:
        parser.add_argument(f"--{name}", metavar="HEX", help=f"the {name}, in hexadecimal")
    text = "an RSA key or certificate as PEM or DER; a private key gives its private exponent"
    parser.add_argument("--key", type=Path, metavar="FILE", help=text)
    parser.add_argument("--public", action="store_true", help="use the key's public exponent")
    text = "the base as raw big-endian bytes, as many as the modulus has"
    parser.add_argument("--in", dest="source", type=Path, metavar="FILE", help=text)
    text = "write the result as such bytes, instead of printing it in hexadecimal"
    parser.add_argument("--out", type=files.output_path, metavar="FILE", help=text)
    text = "replace an existing --out that holds something else"
    parser.add_argument("--force", action="store_true", help=text)
    text = f"{', '.join(METHODS)} (default: {DEFAULT_METHOD}, the only one in constant time)"
    parser.add_argument("--method", default=DEFAULT_METHOD, help=text)
    shared.add_design(parser)
    ports.add_port(parser)


def _modexp(options: argparse.Namespace) -> None:
    method, design = choose("method", options.method, METHODS), shared.chosen_design(options)
    operands, length = _read_operands(options)
    if options.out:
        files.check_writable(options.out)
        numbers = (file_named_by(getattr(options, name) or "") for name in _NUMBERS)
        inputs = [path for path in (*numbers, options.key, options.source) if path]
        files.check_distinct([options.out], inputs)
        if not options.force:
            files.check_no_loss(options.out, operands.expected()[-length:])
    elif options.force:
        raise UsageError("--force goes with --out")

    with ports.open_target(options, design, [_SCHEME]) as target:
        task = Task(method, lambda: target.test(_SCHEME, operands.job([method])))
        [answer] = run_tasks(f"Running on {target.label}", [task], progress.observer())
    if answer.refusal:
        raise RunError(f"{target.label} refused the numbers: {answer.refusal.reason}")
    # A faulty private operation can give the key away, so no result leaves unchecked.
    if answer.outputs[method] != operands.expected():
        raise RunError(f"wrong answer from {target.label}: it is not that of Python's pow")

    result = answer.outputs[method][-length:]
    if options.out:
        files.write_all([files.Output(options.out, result, secret=True)], force=options.force)
    else:
        print(result.hex())
    timing = "constant" if method == DEFAULT_METHOD else "variable"
    progress.say(
        f"modexp of {8 * len(operands.modulus):,} bits by {method} ({timing} time) "
        f"on {target.label}: {answer.cycles[method]:,} {target.unit}, "
        f"after {answer.cycles[PREPARATION]:,} for the modulus's constants"
    )


def _read_operands(options: argparse.Namespace) -> tuple[Operands, int]:
    """The numbers, padded to a size that the firmware takes, and the modulus's own length."""
    if (options.base is None) == (options.source is None):
        raise UsageError("give the base once: with --base HEX, or with --in FILE")
    modulus, exponent, exponent_length = _read_key(options)
    if modulus.bit_length() > 8 * MOST_BYTES:
        raise UsageError(
            f"unsupported size: the modulus has {modulus.bit_length():,} bits, and the most is "
            f"{8 * MOST_BYTES:,}"
        )
    if modulus % 2 == 0:
        raise UsageError("the modulus is even, and Montgomery multiplication needs an odd one")
    length = _bytes_of(modulus)
    size = length + -length % BYTE_STEP
    if exponent.bit_length() > 8 * size:
        raise UsageError(
            f"the exponent is out of range: it has {exponent.bit_length():,} bits, and this "
            f"modulus allows {8 * size:,}"
        )

    if options.source:
        base = int.from_bytes(key_files.read_raw(options.source, "base", "this modulus", length))
    else:
        base = int.from_bytes(read_number(options.base, "base"))
    if base >= modulus:
        raise UsageError("the base is out of range: it must be below the modulus")
    return Operands.of(modulus, base, exponent, size, min(exponent_length, size)), length


def _read_key(options: argparse.Namespace) -> tuple[int, int, int]:
    """The modulus, the exponent, and the exponent's length in bytes, which the timing shows."""
    numbers = options.modulus, options.exponent
    if options.key is None:
        if None in numbers:
            raise UsageError("give --key FILE, or both --modulus HEX and --exponent HEX")
        if options.public:
            raise UsageError("--public goes with --key")
        if options.exponent == "65537":
            progress.say("--exponent is hexadecimal: the usual public exponent is 10001")
        modulus, exponent = map(read_number, numbers, ("modulus", "exponent"))
        return int.from_bytes(modulus), int.from_bytes(exponent), len(exponent)
    if numbers != (None, None):
        raise UsageError("--key gives the modulus and the exponent: leave out the other two")
    # Imported here, because the ASN.1 modules are slow to load.
    from kemsoc.host.formats import rsa_keys

    key = rsa_keys.read_key(options.key)
    if options.public or key.private_exponent is None:
        return key.modulus, key.public_exponent, _bytes_of(key.public_exponent)
    return key.modulus, key.private_exponent, MOST_BYTES


def _bytes_of(number: int) -> int:
    return -(-number.bit_length() // 8)
