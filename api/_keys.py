"""`keygen`, `derive`, `sign` and `verify` as functions, on bytes in place of output files."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from kemsoc.api import _arguments as given
from kemsoc.api._arguments import File
from kemsoc.api._calls import chosen_design, in_turn, observer, warn_of_idle
from kemsoc.firmware.catalogue import KINDS, find_scheme
from kemsoc.firmware.kinds.agreement.kind import AGREEMENT
from kemsoc.firmware.kinds.signature import fips204
from kemsoc.firmware.kinds.signature.kind import RND_BYTES, SIGNATURE
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import signing
from kemsoc.host.formats import key_files, messages
from kemsoc.host.target import Simulator, key_pair
from kemsoc.soc.design import TUNED
from kemsoc.support.errors import UsageError, choose

Bytes = bytes | bytearray | memoryview


@dataclass(frozen=True)
class KeyPair:
    """The contents of the two files that `kemsoc keygen` writes. It unpacks as `pk, sk`."""

    pk: bytes
    sk: bytes = field(repr=False)

    def __iter__(self) -> Iterator[bytes]:
        return iter((self.pk, self.sk))


@in_turn()
def keygen(
    scheme: str,
    *,
    seed: Bytes | File | None = None,
    format: str = "raw",
    sk_form: str | None = None,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    progress: bool = False,
) -> KeyPair:
    """Make a key pair on the simulated SoC."""
    found = find_scheme(
        given.text("scheme", scheme), *(k for k in KINDS if "keygen" in k.operations)
    )
    key_files.check_format(found, choose("format", given.text("format", format), key_files.FORMATS))
    if sk_form is not None:
        choose("sk_form", given.text("sk_form", sk_form), key_files.SECRET_FORMS)
        if format == "raw" or found.name not in key_files.SEEDED:
            raise UsageError("sk_form goes with PEM or DER of ML-KEM or ML-DSA")
    if isinstance(seed, Bytes):
        seed = key_files.checked_seed(bytes(seed), "the seed", found)
    elif seed is not None:
        seed = key_files.read_seed(given.path("seed", seed), found)
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline, driver)
    warn_of_idle(locals(), [chosen], [found])

    target = Simulator(chosen, [found], observer(progress))
    made = (key_pair(target, found, seed) if seed else target.operate(found, "keygen", {})).outputs
    coins, form = made["keygen_coins"], sk_form or "both"
    return KeyPair(
        *(key_files.format_key(found, key, made[key], format, coins, form) for key in ("pk", "sk"))
    )


@in_turn()
def derive(
    scheme: str,
    sk: Bytes | File,
    pk: Bytes | File,
    *,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    progress: bool = False,
) -> bytes:
    """The secret that `sk` shares with the other side's `pk`, derived on the simulated SoC."""
    found = find_scheme(given.text("scheme", scheme), AGREEMENT)
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline, driver)
    warn_of_idle(locals(), [chosen], [found])
    keys = {"sk": _key(found, "sk", sk), "peer": _key(found, "pk", pk)}
    result = Simulator(chosen, [found], observer(progress)).operate(found, "derive", keys)
    if result.refusal:
        raise UsageError(f"the public key is not valid for {found.name}: {result.refusal.reason}")
    return result.outputs["ss"]


@in_turn()
def sign(
    scheme: str,
    sk: Bytes | File,
    message: Bytes | os.PathLike[str],
    *,
    context: Bytes | str = b"",
    deterministic: bool = False,
    prehash: str | None = None,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    progress: bool = False,
) -> bytes:
    """Sign on the simulated SoC, and return the signature."""
    found = find_scheme(given.text("scheme", scheme), SIGNATURE)
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline, driver)
    warn_of_idle(locals(), [chosen], [found])
    key = _key(found, "sk", sk)
    prepared = _prepared(message, key[fips204.TR_IN_SK], context, prehash)
    target, rnd = Simulator(chosen, [found], observer(progress)), bytes(RND_BYTES)
    result = signing.sign(
        target, found, key, prepared, rnd if deterministic else None, "the secret key"
    )
    return result.outputs["sig"]


@in_turn()
def verify(
    scheme: str,
    pk: Bytes | File,
    message: Bytes | os.PathLike[str],
    signature: Bytes | File,
    *,
    context: Bytes | str = b"",
    prehash: str | None = None,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    progress: bool = False,
) -> bool:
    """Whether the simulated SoC finds the signature valid. One of a wrong length is not."""
    found = find_scheme(given.text("scheme", scheme), SIGNATURE)
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline, driver)
    warn_of_idle(locals(), [chosen], [found])
    key = _key(found, "pk", pk)
    prepared = _prepared(message, fips204.tr_of(key), context, prehash)
    if not isinstance(signature, Bytes):
        try:
            signature = key_files.read_input(given.path("signature", signature), found, "sig")
        except key_files.LengthError:
            return False
    if len(sig := bytes(signature)) != found.sizes["sig"]:
        return False
    target = Simulator(chosen, [found], observer(progress))
    return not signing.verify(target, found, key, sig, prepared).rejected


def _key(scheme: Scheme, name: str, value: Any) -> bytes:
    noun = scheme.kind.buffers[name].noun
    if isinstance(value, Bytes):
        return key_files.key_in(bytes(value), f"the {noun}", scheme, name)
    # If PEM were taken for a file's name, the error would print the key.
    if isinstance(value, str) and "-----BEGIN" in value:
        return key_files.key_in(value.encode(errors="replace"), f"the {noun}", scheme, name)
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name} must be bytes or a file's path, not {type(value).__name__}")
    return key_files.read_input(given.path(name, value), scheme, name)


def _prepared(message: Any, tr: bytes, context: Any, prehash: Any) -> signing.Message:
    if not isinstance(context, Bytes | str):
        raise UsageError(f"context must be bytes or a string, not {type(context).__name__}")
    context = os.fsencode(context) if isinstance(context, str) else bytes(context)
    signing.checked_context(context)
    function = signing.find_prehash(None if prehash is None else given.text("prehash", prehash))
    with _pieces(message) as pieces:
        return signing.prepared(pieces, tr, context, function)


def _pieces(message: Any) -> contextlib.AbstractContextManager[Iterable[bytes]]:
    """A string is refused, because it could be either the message or its file's name."""
    if isinstance(message, Bytes):
        return contextlib.nullcontext([bytes(message)])
    if not isinstance(message, os.PathLike):
        raise UsageError(f"message must be bytes or a pathlib.Path, not {type(message).__name__}")
    return messages.opened(given.path("message", message))
