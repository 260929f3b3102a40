"""What API calls leave behind: whatever differs after two runs that differ in their secrets."""

import functools
import hashlib
import itertools
import random
import re
from dataclasses import replace
from typing import NamedTuple

from kemsoc.firmware import native
from kemsoc.firmware.kinds.agreement.kind import AGREEMENT
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.kinds.modexp.kind import (
    MODEXP,
    MOST_BYTES,
)
from kemsoc.firmware.kinds.modexp.workload import known_operands
from kemsoc.firmware.kinds.signature.fips204 import K_IN_SK, TR_IN_SK, attempts, mu_of, pure_prefix
from kemsoc.firmware.kinds.signature.kind import INVALID_SK, MU_BYTES, RND_BYTES, SIGNATURE
from kemsoc.firmware.kinds.signature.workload import signature
from kemsoc.isa import table
from kemsoc.isa.encoding import Flow
from kemsoc.soc.memory_map import RAM_BASE
from running import api_calls
from running.api_calls import Call, Script
from samples.damage import flipped

# As calls.c keeps them.
REGISTERS = (*(f"t{n}" for n in range(7)), *(f"a{n}" for n in range(1, 8)))
_MESSAGE_BYTES, _EXPONENT_BYTES = 32, 3
# From the end of an ML-KEM secret key, where it keeps the hash of its public key.
_KEY_HASH = -64
QUEUE = re.compile(r"\.Cfu\.(storage(_dat\d)?$|datapath_dispatcher_(.*fifo|..port|source))")


class Pair(NamedTuple):
    """Two scripts that make the same calls, and get the same statuses."""

    first: Script
    second: Script
    status: int = 0


def _coins(number, length):
    return random.Random(number).randbytes(length)


def _kem_pairs(scheme):
    records = [kem.exchange(scheme, native.kat_seed(count)) for count in (0, 1)]
    # Round5 leaves the expansion of its public seed, so both keys get the same seed.
    seed = records[0]["pk"][: scheme.draws["keygen"][0]] if scheme.family == "round5" else b""
    if seed:
        own = records[1]["pk"][: len(seed)]
        records[1] = {name: value.replace(own, seed) for name, value in records[1].items()}
    damaged = [record | {"ct": flipped(record["ct"], 9)} for record in records]
    blank = {name: bytes(size) for name, size in scheme.sizes.items()}
    coin_bytes = max(map(scheme.coin_bytes, ("keygen", "encaps")))

    def pair(function, outputs, inputs, sources=records, status=0):
        call = Call(f"{scheme.identifier}_crypto_kem_{function}", (*outputs, *inputs))
        scripts = []
        for number, record in enumerate(sources):
            given = {name: record[name] for name in ("pk", *inputs) if name in record}
            given["coins"] = seed * (function == "keypair") + _coins(number, coin_bytes)
            scripts.append(Script([call], blank | given | {name: blank[name] for name in outputs}))
        return Pair(*scripts, status)

    decapsulation = functools.partial(pair, "dec", ["ss"], ["ct", "sk"])
    pairs = {
        "keygen": pair("keypair", ["pk", "sk"], []),
        "encaps": pair("enc", ["ct", "ss"], ["pk"]),
    }
    if scheme.explicit_rejection:
        pairs |= {"decaps": decapsulation(), "rejection": decapsulation(damaged, -1)}
    else:
        # The verdict is a secret too.
        pairs["decaps"] = decapsulation([records[0], damaged[1]])
    if scheme.derandomised:
        unreduced = [record | {"pk": b"\xff\xff" + record["pk"][2:]} for record in records]
        pairs |= {
            "keygen on given coins": pair("keypair_derand", ["pk", "sk"], ["coins"]),
            "encaps on given coins": pair("enc_derand", ["ct", "ss"], ["pk", "coins"]),
            "invalid public key": pair("enc", ["ct", "ss"], ["pk"], unreduced, -4),
        }
    if scheme.family == "ml_kem":
        stale = [record | {"sk": flipped(record["sk"], _KEY_HASH)} for record in records]
        pairs["invalid secret key"] = decapsulation(stale, -5)
    return pairs


def _encryption_pairs(scheme):
    records = [native.record(scheme, count) for count in (0, 1)]
    damaged = [record | {"ct": flipped(record["ct"], 9)} for record in records]
    blank = {name: bytes(size) for name, size in scheme.sizes.items()} | {"length": bytes(8)}
    coin_bytes = max(map(scheme.coin_bytes, ("keygen", "encrypt")))

    def pair(function, outputs, inputs, sources=records, status=0):
        call = Call(f"{scheme.identifier}_crypto_{function}", (*outputs, *inputs))
        scripts = []
        for number, record in enumerate(sources):
            given = {name: record[name] for name in ("pk", "sk", "ct") if name not in outputs}
            given["coins"] = _coins(number, coin_bytes)
            given["secret message"] = _coins(2 + number, _MESSAGE_BYTES)
            scripts.append(Script([call], blank | given))
        return Pair(*scripts, status)

    # A length has 64 bits, and so takes two arguments.
    opening = ("encrypt_open", ["msg", "length"], ["ct", scheme.sizes["ct"], 0, "sk"])
    return {
        "keygen": pair("encrypt_keypair", ["pk", "sk"], []),
        "encrypt": pair("encrypt", ["ct", "length"], ["secret message", _MESSAGE_BYTES, 0, "pk"]),
        "decrypt": pair(*opening),
        "rejection": pair(*opening, damaged, -1),
    }


def _exponentiation_pairs(scheme):
    """The modulus is a secret too. Only the fixed window may have a secret exponent."""
    first, second = (known_operands(scheme, count, _EXPONENT_BYTES) for count in (0, 1))
    length = scheme.sizes["modulus"]
    prepare = Call("modexp_prepare", ["prepared", "modulus", length])
    blank = {"prepared": bytes(8 + 2 * MOST_BYTES), "out": bytes(length)}

    def pair(functions, other):
        arguments = ["out", "base", "exponent", _EXPONENT_BYTES, "prepared"]
        calls = [prepare, *(Call(function, arguments) for function in functions)]
        return Pair(*(Script(calls, blank | vars(power)) for power in (first, other)))

    pairs = {"prepare": pair([], second), "fixed": pair(["modexp"], second)}
    for method in scheme.operations[:-1]:
        pairs[method] = pair([f"modexp_{method}_vartime"], replace(second, exponent=first.exponent))
    return pairs


def _signature_pairs(scheme):
    """Both keys have one matrix, and pass at their second attempt. Verifying has no secret."""
    first, second = (native.record(scheme, count)["sk"] for count in (0, 1))
    keys = [first, first[: K_IN_SK.start] + second[K_IN_SK.start :]]
    invalid = [sk[: TR_IN_SK.stop] + b"\xff" + sk[TR_IN_SK.stop + 1 :] for sk in keys]
    blank = {name: bytes(size) for name, size in scheme.sizes.items()} | {"length": bytes(4)}
    message = bytes(MU_BYTES)

    def coins_for(sk, mu):
        tried = (_coins(number, RND_BYTES) for number in itertools.count(sk[-1]))
        signed = ((rnd, signature(scheme, sk, mu, rnd)) for rnd in tried)
        return next(rnd for rnd, sig in signed if attempts(scheme.name, sk, mu, rnd, sig) == 2)

    def pair(function, arguments, sources=keys, status=0):
        call, scripts = Call(f"{scheme.identifier}_crypto_sign_{function}", arguments), []
        for valid, sk in zip(keys, sources, strict=True):
            mu = message if "mu" in arguments else mu_of(sk[TR_IN_SK], [pure_prefix(b""), message])
            given = {"msg": message, "mu": message, "coins": coins_for(valid, mu)}
            scripts.append(
                Script([call], blank | given | ({} if "pk" in arguments else {"sk": sk}))
            )
        return Pair(*scripts, status)

    signing = functools.partial(pair, "signature", ["sig", "length", "msg", len(message), "sk"])
    return {
        "keygen": pair("keypair", ["pk", "sk"]),
        "keygen on a given seed": pair("keypair_internal", ["pk", "sk", "coins"]),
        "sign": signing(),
        "sign mu": pair("signature_extmu", ["sig", "length", "mu", "sk"]),
        "invalid secret key": signing(invalid, INVALID_SK.status),
    }


def _agreement_pairs(scheme):
    """The peer is the same in both runs."""
    records = [native.record(scheme, count) for count in (0, 1)]
    blank = {name: bytes(size) for name, size in scheme.sizes.items()}

    def pair(function, outputs, inputs, peer=records[0]["peer"], status=0):
        call = Call(f"{scheme.identifier}_crypto_dh_{function}", (*outputs, *inputs))
        given = ({"peer": peer, "sk": record["sk"], "coins": record["sk"]} for record in records)
        written = {name: blank[name] for name in outputs}
        return Pair(*(Script([call], blank | own | written) for own in given), status)

    return {
        "keygen": pair("keypair", ["pk", "sk"], []),
        "public key": pair("public_key", ["pk"], ["sk"]),
        "derive": pair("derive", ["ss"], ["peer", "sk"]),
        "small order": pair("derive", ["ss"], ["peer", "sk"], blank["pk"], -40),
    }


_PAIRS = {
    AGREEMENT: _agreement_pairs,
    SIGNATURE: _signature_pairs,
    KEM: _kem_pairs,
    ENCRYPTION: _encryption_pairs,
    MODEXP: _exponentiation_pairs,
}


@functools.cache
def pairs_of(scheme):
    """By name, a pair for each API function and each way in which it ends."""
    return _PAIRS[scheme.kind](scheme)


def pair_to_interrupt(scheme):
    """That of the last operation with a secret. Round5 has fields of the public key and the
    ciphertext in commands, which a reset leaves in the queue, so its runs differ in the secret key
    alone."""
    pairs = pairs_of(scheme)
    first, second, _ = pair = pairs[[name for name in scheme.operations if name in pairs][-1]]
    if scheme.family != "round5":
        return pair
    pk = first.buffers["pk"]
    sk = second.buffers["sk"][: -len(pk)] + pk
    return Pair(first, replace(first, buffers=first.buffers | {"sk": sk}))


def firmware(chosen, scheme, *extra_sources, **options):
    calls = (call for pair in pairs_of(scheme).values() for call in pair.first.calls)
    functions = sorted({call.function for call in calls})
    return api_calls.firmware(chosen, scheme, functions, *extra_sources, **options)


def run_pair(chosen, scheme, image, pair, inspect=False, **options):
    options |= {"inspect": inspect, "log_commands": inspect}
    endings = [api_calls.perform(chosen, scheme, image, script, **options) for script in pair[:2]]
    for ending in endings:
        ending.run.checked()
    assert endings[0].buffers != endings[1].buffers
    return endings


def _public_bytes(ending):
    """Copies of these are no residue."""
    pk, ct = (ending.buffers.get(name, b"") for name in ("pk", "ct"))
    # A matrix's seed lies at one end of the key, and the compiler spills it a byte to a word.
    spilled = b"".join(byte.to_bytes(4, "little") for byte in pk[:32] + pk[-32:])
    key_hash = hashlib.sha3_256(pk).digest()
    # The second is what the invalid secret key holds.
    return pk + ct + key_hash + flipped(key_hash, 0) + spilled


def _secret_words(endings, blocks):
    """The offsets of the words that differ, but for those from one place in the public bytes."""
    first, second = map(_public_bytes, endings)

    def is_public(ours, theirs):
        # A later variable may have overwritten the low half of a copy.
        if ours[:2] == theirs[:2] and ours[2] != theirs[2] and ours[3] != theirs[3]:
            ours, theirs = ours[2:], theirs[2:]
        place = first.find(ours)
        while place >= 0 and second[place : place + len(theirs)] != theirs:
            place = first.find(ours, place + 1)
        return place >= 0

    pages = (
        range(start, min(start + 1024, len(blocks[0])), 4)
        for start in range(0, len(blocks[0]), 1024)
        if blocks[0][start : start + 1024] != blocks[1][start : start + 1024]
    )
    words = ((at, *(block[at : at + 4] for block in blocks)) for page in pages for at in page)
    return [at for at, ours, theirs in words if ours != theirs and not is_public(ours, theirs)]


def in_ram(endings):
    """Addresses by the variable that they lie in, or under "stack". The mailbox is the caller's."""
    image, found = endings[0].run.image, {}
    mailbox = range(image.address("bss_end"), image.address("stack_limit"))
    for offset in _secret_words(endings, [ending.run.ram for ending in endings]):
        if (address := RAM_BASE + offset) not in mailbox:
            names = (name for name, (at, size) in image.symbols.items() if 0 <= address - at < size)
            found.setdefault(next(names, "stack"), []).append(hex(address))
    return found


def in_registers(endings):
    blocks = [ending.run.read("registers") for ending in endings]
    return [REGISTERS[offset // 4] for offset in _secret_words(endings, blocks)]


def _queued(ending):
    numbers = (item.function_id for item in ending.run.commands)
    return [number for number in numbers if table.lookup(number).flow is Flow.QUEUED]


def in_hardware(endings):
    """The signals and memories of an inspected run, outside the CPU and its RAM.

    The queue keeps old commands. It does not count if a retry has made the runs issue other ones.
    """
    first, second = (ending.run.state for ending in endings)
    assert any(name.endswith("Cfu.registers.bank0") for name in first)
    differing = (name for name in first if first[name] != second[name])
    found = [name for name in differing if "VexRiscv" not in name and name != "TOP.soc.main_ram"]
    same_commands = _queued(endings[0]) == _queued(endings[1])
    return [name for name in found if same_commands or not QUEUE.search(name)]
