"""Outputs that overlap inputs give the answer of separate buffers, or a status and no write."""

import ctypes
import random

import pytest

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.kinds.modexp.kind import (
    MOST_BYTES,
)
from kemsoc.firmware.kinds.modexp.workload import known_operands
from kemsoc.soc.design import design
from running import api_calls, residue
from running.arena import ELSEWHERE, MOST_COPIED_BYTES, OVERLAP, Arena
from running.on_soc import ENGINE_COUPLINGS, label

ENCRYPTING = [scheme for scheme in SCHEMES.values() if scheme.kind is ENCRYPTION]
every_kem = pytest.mark.parametrize("scheme", KEMS.values(), ids=label)


@every_kem
def test_a_shared_secret_may_replace_part_of_an_input(scheme):
    record, arena = known_answers.verified_answer(scheme), Arena(scheme)
    last = scheme.sizes["sk"] - 1
    for ss in (0, 5, last, ELSEWHERE, ELSEWHERE - 3):
        inputs = arena.at(ELSEWHERE, record["ct"]), arena.at(0, record["sk"])
        assert arena.call("crypto_kem_dec", arena.at(ss), *inputs) == 0
        assert arena.read(ss, "ss") == record["ss"]


@every_kem
def test_an_encapsulation_in_place(scheme):
    pk, seed, arena = known_answers.verified_answer(scheme)["pk"], native.kat_seed(1), Arena(scheme)
    expected = kem.encapsulate(scheme, pk, seed)
    can_copy = min(scheme.sizes["pk"], scheme.sizes["ct"]) <= MOST_COPIED_BYTES
    for ct, ss in ((ELSEWHERE, 103), (100, ELSEWHERE), (99, ELSEWHERE), (200, ELSEWHERE)):
        arena.library[scheme.generator.seeder](seed)
        status = arena.call("crypto_kem_enc", arena.at(ct), arena.at(ss), arena.at(100, pk))
        if can_copy or ct == ELSEWHERE:
            assert (status, arena.read(ct, "ct"), arena.read(ss, "ss")) == (0, *expected)
        else:
            assert status == OVERLAP


@every_kem
def test_a_ciphertext_that_overlaps_its_secret_is_refused(scheme):
    arena = Arena(scheme)
    outputs = arena.at(ELSEWHERE), arena.at(ELSEWHERE + scheme.sizes["ct"] - 1)
    assert arena.call("crypto_kem_enc", *outputs, arena.at(0)) == OVERLAP


@pytest.mark.parametrize(
    "scheme", [s for s in SCHEMES.values() if "keygen" in s.kind.operations], ids=label
)
def test_the_keys_of_a_pair_may_be_neighbours_and_no_closer(scheme):
    arena, size = Arena(scheme), scheme.sizes
    function, record = scheme.kind.operations["keygen"].function, native.record(scheme, 0)
    arena.library[scheme.generator.seeder](native.kat_seed(0, scheme.generator))
    assert arena.call(function, arena.at(0), arena.at(size["pk"] - 1)) == OVERLAP
    assert arena.call(function, arena.at(size["sk"] - 1), arena.at(0)) == OVERLAP
    assert arena.call(function, arena.at(0), arena.at(size["pk"])) == 0
    assert (arena.read(0, "pk"), arena.read(size["pk"], "sk")) == (record["pk"], record["sk"])


@pytest.mark.parametrize("name", ["ml-kem-768", "saber", "kyber512-r2", "ntru-kem-443"])
def test_supplied_coins_may_lie_in_a_key_and_are_not_used_again(name):
    scheme, arena = SCHEMES[name], Arena(SCHEMES[name])
    coins, keys = random.Random(1).randbytes(scheme.coin_bytes("keygen") + 32), []
    for place in (ELSEWHERE, 0):
        arena.library.random_supply(arena.at(place, coins), ctypes.c_size_t(len(coins)))
        assert arena.call("crypto_kem_keypair", arena.at(8192), arena.at(0)) == 0
        keys.append(arena.read(0, "sk"))
    assert keys[0] == keys[1]
    arena.library.random_take_supplied(ctypes.c_size_t(1))
    assert arena.library.random_supply_fell_short() & 1


@pytest.mark.parametrize("scheme", ENCRYPTING, ids=label)
def test_encryption_and_decryption_in_place(scheme):
    record, arena, length = native.record(scheme, 0), Arena(scheme), ctypes.c_ulonglong()
    arena.library.random_supply(record["b"], ctypes.c_size_t(len(record["b"])))
    message = arena.at(0, record["msg"]), ctypes.c_ulonglong(len(record["msg"]))
    written = arena.at(0), ctypes.byref(length)
    assert arena.call("crypto_encrypt", *written, *message, record["pk"]) == 0
    assert arena.read(0, "ct") == record["ct"]
    assert arena.call("crypto_encrypt_open", *written, arena.at(0), length, record["sk"]) == 0
    assert arena.read(0, "msg")[: length.value] == record["msg"]


def test_a_modulus_may_be_prepared_in_place():
    scheme = SCHEMES["rsa-512"]
    power, arena = known_operands(scheme, 0, 3), Arena(scheme)
    assert len(power.modulus) < MOST_BYTES
    modulus = arena.at(16, power.modulus), ctypes.c_size_t(len(power.modulus))
    assert arena.library.modexp_prepare(arena.at(0), *modulus) == 0
    exponent = power.exponent, ctypes.c_size_t(len(power.exponent))
    assert arena.library.modexp(arena.at(8), power.base, *exponent, arena.at(0)) == 0
    assert arena.read(8, "result")[: len(power.modulus)] == power.expected()


@pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)
def test_a_seed_expands_in_place_on_the_soc_and_its_copy_is_erased(coupling):
    chosen, scheme = design(coupling), SCHEMES["ml-kem-512"]
    call = api_calls.Call(f"{scheme.identifier}_crypto_kem_keypair_derand", ["pk", "sk", "sk"])
    seeds = [random.Random(number).randbytes(64) for number in (1, 2)]
    blank = bytes(scheme.sizes["pk"])
    scripts = (
        api_calls.Script([call], {"pk": blank, "sk": seed.ljust(scheme.sizes["sk"])})
        for seed in seeds
    )
    image = residue.firmware(chosen, scheme)
    endings = residue.run_pair(chosen, scheme, image, residue.Pair(*scripts))
    for seed, ending in zip(seeds, endings, strict=True):
        assert (ending.buffers["pk"], ending.buffers["sk"]) == kem.keypair_from_coins(scheme, seed)
    assert (residue.in_ram(endings), residue.in_registers(endings)) == ({}, [])
