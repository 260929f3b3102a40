"""call/hooks.h. tests/project/test_freertos.py has them under a real scheduler."""

import ctypes
import random

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from running.on_soc import ENGINE_COUPLINGS, case, run_firmware

SCHEME = SCHEMES["ntruhps2048509"]


@pytest.mark.parametrize("coupling", [case(c, quick=c == "si-mem") for c in ENGINE_COUPLINGS])
def test_a_call_locks_yields_and_unlocks_and_gives_the_same_key(coupling):
    coins = random.Random(0).randbytes(SCHEME.coin_bytes("keygen"))
    pk, sk = (ctypes.create_string_buffer(SCHEME.sizes[name]) for name in ("pk", "sk"))
    with native.library_of(SCHEME) as library:
        library.random_supply(coins, ctypes.c_size_t(len(coins)))
        library.ntruhps2048509_crypto_kem_keypair(pk, sk)

    run = run_firmware(
        "library/hooks.c", coupling=coupling, scheme=SCHEME.name, memory={"coins": coins}
    )
    assert (run.read("pk_as_read"), run.read("sk")) == (pk.raw, sk.raw)
    names = ("locks", "unlocks", "yields", "refusals")
    locks, unlocks, yields, refusals = (int.from_bytes(run.read(n), "little") for n in names)
    assert locks == unlocks == 1 + yields
    assert refusals == 2 * yields > 100
