"""Keys of ml-dsa-44, and signatures of messages that are formatted here, as FIPS 204 says."""

import functools
import hashlib

from Crypto import Hash
from Crypto.Hash import SHA512, SHAKE128, SHAKE256
from Crypto.Util.asn1 import DerObjectId

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.signature import workload
from reference.drbg import Drbg, kat_seed

NAME = "ml-dsa-44"
SCHEME = SCHEMES[NAME]
# The key of the first known answer grows from this.
SEED = Drbg(kat_seed(0)).generate(32)
ZEROS = bytes(32)
# By ACVP's names, in the order in which mldsa-native numbers them.
HASHES = (
    *("SHA2-224", "SHA2-256", "SHA2-384", "SHA2-512", "SHA2-512/224", "SHA2-512/256"),
    *("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE-128", "SHAKE-256"),
)


@functools.cache
def keys():
    record = known_answers.verified_answer(SCHEME)
    return record["pk"], record["sk"]


def prehashed(name, message):
    """The function's identifier in DER, and the digest, both from PyCryptodome."""
    if name.startswith("SHAKE"):
        shake, length = (SHAKE128, 32) if name.endswith("128") else (SHAKE256, 64)
        state = shake.new(message)
        return DerObjectId(state.oid).encode(), state.read(length)
    if "/" in name:
        state = SHA512.new(message, truncate=name[-3:])
    else:
        state = Hash.new(name.replace("SHA2-", "SHA")).new(message)
    return DerObjectId(state.oid).encode(), state.digest()


def formatted(message, context=b"", prehash=None):
    """M' of section 5."""
    if prehash:
        message = b"".join(prehashed(prehash, message))
    return bytes([bool(prehash), len(context)]) + context + message


def mu_of(m_prime):
    return hashlib.shake_256(hashlib.shake_256(keys()[0]).digest(64) + m_prime).digest(64)


def signature_of(m_prime, rnd=ZEROS):
    """By the native build's external mu, which the stored known answers check."""
    return workload.signature(SCHEME, keys()[1], mu_of(m_prime), rnd)
