"""examples/freertos/, which fetches the kernel."""

import ctypes
import hashlib
import shutil
import subprocess
import sys

import pytest
from kyber_py.ml_kem import ML_KEM_768

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from running.library_steps import GeneratorModel
from running.on_soc import CHECKOUT

# The deadline is 50,000 cycles. This allows for the engine's bound of 1,000, and a task switch.
WORST_LATENCY = 2500


def sntrup761_public_keys(count):
    """From the native build, on the bytes that the example's generator must give."""
    scheme, generator = SCHEMES["sntrup761"], GeneratorModel()
    generator.mix(b"\x42" * 64)
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[name]) for name in ("pk", "sk"))
    for _ in range(count):
        coins = b"".join(map(generator.take, scheme.draws["keygen"]))
        with native.library_of(scheme) as library:
            library.random_supply(coins, ctypes.c_size_t(len(coins)))
            assert library.sntrup761_crypto_kem_keypair(pk, sk) == 0
        yield pk.raw


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cargo"), reason="needs cargo, to fetch FreeRTOS")
def test_two_tasks_share_the_engine_and_a_third_keeps_its_deadline():
    command = [sys.executable, CHECKOUT / "examples" / "freertos" / "run.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    printed = dict(line.split(": ") for line in done.stdout.splitlines())

    keys = b"".join(sntrup761_public_keys(2))
    assert printed["sntrup761 keys"] == hashlib.sha3_256(keys).hexdigest()
    coins = b"\1".ljust(64, b"\0")
    secret, _ = ML_KEM_768._encaps_internal(ML_KEM_768.key_derive(coins)[0], coins[:32])
    assert printed["ml-kem-768 secret"] == secret.hex()

    assert int(printed["exchanges"]) > 0 and int(printed["idle turns"]) > 500
    assert int(printed["deadlines"]) > 20
    assert 0 < int(printed["worst latency in cycles"]) < WORST_LATENCY
