"""Signing and verifying a message of any size, on the simulated SoC or a board."""

import itertools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kemsoc.firmware.kinds.jobs import Job, Result
from kemsoc.firmware.kinds.signature import fips204
from kemsoc.firmware.kinds.signature.kind import MOST_CONTEXT_BYTES, MOST_MESSAGE_BYTES
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.target import Target
from kemsoc.support.errors import UsageError, choose


class Message(NamedTuple):
    """A message as the SoC takes it. `form` is its operations' suffix: "_mu" for `sign_mu`."""

    form: str
    inputs: Mapping[str, bytes]


def checked_context(context: bytes) -> bytes:
    if len(context) > MOST_CONTEXT_BYTES:
        raise UsageError(
            f"the context is too long: it has {len(context):,} bytes, and may have at most "
            f"{MOST_CONTEXT_BYTES}"
        )
    return context


def find_prehash(name: str | None) -> fips204.Prehash | None:
    if name is None:
        return None
    return fips204.PREHASHES[choose("pre-hash function", name.lower(), fips204.PREHASHES)]


def prepared(
    pieces: Iterable[bytes], tr: bytes, context: bytes | None, prehash: fips204.Prehash | None
) -> Message:
    """A message that is too long for the SoC is hashed into mu here, with the same result.

    `tr` is the hash of the public key. A context of None stands for the internal interface.
    """
    if prehash:
        digest = {"prehash": bytes([prehash.number]), "digest": prehash.digest(pieces)}
        return Message("_digest", {"context": context or b"", **digest})
    start, rest = b"", iter(pieces)
    for piece in rest:
        if len(start) + len(piece) > MOST_MESSAGE_BYTES:
            prefix = b"" if context is None else fips204.pure_prefix(context)
            mu = fips204.mu_of(tr, itertools.chain([prefix, start, piece], rest))
            return Message("_mu", {"mu": mu})
        start += piece
    if context is None:
        return Message("_internal", {"msg": start})
    return Message("", {"context": context, "msg": start})


def sign(
    target: Target, scheme: Scheme, sk: bytes, message: Message, rnd: bytes | None, key_name: str
) -> Result:
    """Without `rnd`, the signature is hedged with fresh random bytes. `key_name` is for errors."""
    operation, inputs = f"sign{message.form}", {"sk": sk, **message.inputs}
    if rnd is None:
        result = target.operate(scheme, operation, inputs)
    else:
        result = target.test(scheme, Job([operation], inputs | {f"{operation}_coins": rnd}))
    if result.refusal:
        raise UsageError(f"{key_name} is not valid for {scheme.name}: {result.refusal.reason}")
    return result


def verify(target: Target, scheme: Scheme, pk: bytes, sig: bytes, message: Message) -> Result:
    """The key and the signature must have the scheme's lengths."""
    inputs = {"pk": pk, "sig": sig, **message.inputs}
    result = target.test(scheme, Job([f"verify{message.form}"], inputs))
    # These inputs should never be refused. If they are, the signature must not count as valid.
    return Result(rejected=True) if result.refusal else result
