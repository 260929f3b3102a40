"""The hybrid key exchanges of TLS and SSH, on the SoC."""

import struct

import pytest

from reference.hybrids import SMALL_ORDER
from running import residue
from running.combiners import HYBRIDS, MARK, SSH_ML_KEM, SSH_SNTRUP, TLS
from running.on_soc import CHECKOUT, case, kemsoc, label
from samples.damage import flipped

INVALID_PUBLIC_KEY, RANDOM_FAILED, OVERLAP = -4, -8, -9
SMALL_ORDER_STATUS, WRONG_LENGTH, NOT_STARTED = -40, -41, -42
every_hybrid = pytest.mark.parametrize(
    "hybrid", [case(hybrid, quick=hybrid is not SSH_SNTRUP) for hybrid in HYBRIDS], ids=label
)


def is_blank(data):
    return data in (MARK * len(data), bytes(len(data)))


def exchange(hybrid, seed=0):
    """The client's coins and the server's, the two shares and the secret."""
    client_coins, server_coins = hybrid.coins(seed), hybrid.coins(seed + 100)
    client = hybrid.client_share(client_coins)
    return client_coins, server_coins, client, *hybrid.response(client, server_coins)


@every_hybrid
def test_the_client_finds_the_secret_and_keeps_nothing(hybrid):
    endings = []
    for seed in (0, 1):
        coins, _, client, server, secret = exchange(hybrid, seed)
        calls = [hybrid.start(), hybrid.finish(), hybrid.finish()]
        endings.append(ending := hybrid.run(calls, coins=coins, server=server))
        assert ending.statuses == [0, 0, NOT_STARTED]
        assert (ending.buffers["client"], ending.buffers["secret"]) == (client, secret)
        assert not any(ending.buffers["state"])
        ending.buffers.update(pk=client, ct=server)
    assert (residue.in_ram(endings), residue.in_registers(endings)) == ({}, [])


@every_hybrid
def test_the_server_answers_in_place_and_keeps_nothing(hybrid):
    endings = []
    for seed in (0, 1):
        _, coins, client, server, secret = exchange(hybrid, seed)
        endings.append(
            ending := hybrid.run([hybrid.respond(share="client")], coins=coins, client=client)
        )
        assert ending.statuses == [0]
        assert ending.buffers["client"].startswith(server) and ending.buffers["secret"] == secret
        ending.buffers.update(pk=client, ct=server)
    assert (residue.in_ram(endings), residue.in_registers(endings)) == ({}, [])


@pytest.mark.slow
@pytest.mark.parametrize("coupling", ["sw", "mmio", "dma", "si-mem"])
def test_the_other_couplings(coupling):
    coins, _, client, _, _ = exchange(SSH_ML_KEM)
    calls = [SSH_ML_KEM.start(), SSH_ML_KEM.respond(secret="theirs"), SSH_ML_KEM.finish()]
    ending = SSH_ML_KEM.run(calls, coupling, coins=coins, theirs=bytes(32))
    _, secret = SSH_ML_KEM.response(client, coins[32 + 64 :])
    assert ending.buffers["secret"] == ending.buffers["theirs"] == secret


@every_hybrid
def test_a_server_refuses_a_bad_share(hybrid):
    _, coins, client, _, _ = exchange(hybrid)
    lengths = [hybrid.respond(length) for length in (0, len(client) - 1, len(client) + 1)]
    calls = [*lengths, hybrid.respond(secret="client"), hybrid.respond()]
    ending = hybrid.run(calls, coins=coins, client=client[:-32] + SMALL_ORDER[5])
    assert ending.statuses == [*[WRONG_LENGTH] * 3, OVERLAP, SMALL_ORDER_STATUS]
    assert is_blank(ending.buffers["server"]) and is_blank(ending.buffers["secret"])


def test_a_server_checks_ml_kems_key():
    _, coins, client, _, _ = exchange(TLS)
    ending = TLS.run([TLS.respond()], coins=coins, client=b"\xff\xff" + client[2:])
    assert ending.statuses == [INVALID_PUBLIC_KEY]
    assert is_blank(ending.buffers["server"]) and is_blank(ending.buffers["secret"])


@pytest.mark.parametrize(
    ("finish", "status"),
    [
        (TLS.finish(), SMALL_ORDER_STATUS),
        (TLS.finish(1119), WRONG_LENGTH),
        (SSH_ML_KEM.finish(), NOT_STARTED),
    ],
)
def test_a_client_refuses_a_bad_share_and_erases_its_keys(finish, status):
    coins, _, _, server, _ = exchange(TLS)
    ending = TLS.run([TLS.start(), finish], coins=coins, server=server[:-32] + SMALL_ORDER[2])
    assert ending.statuses == [0, status]
    assert is_blank(ending.buffers["secret"]) and not any(ending.buffers["state"])


def test_a_damaged_ciphertext_only_changes_the_kems_secret():
    coins, _, _, server, secret = exchange(TLS)
    ending = TLS.run([TLS.start(), TLS.finish()], coins=coins, server=flipped(server, 7))
    assert ending.statuses == [0, 0]
    assert (
        ending.buffers["secret"][:32] != secret[:32]
        and ending.buffers["secret"][32:] == secret[32:]
    )


@pytest.mark.parametrize("call", [TLS.start(), TLS.respond()], ids=["start", "respond"])
def test_a_failure_of_the_kems_random_bytes_leaves_no_half_of_a_result(call):
    coins, _, client, _, _ = exchange(TLS)
    memory = {"failing_request": struct.pack("<I", 2)}
    ending = TLS.run([call], memory=memory, coins=coins, client=client)
    assert ending.statuses == [RANDOM_FAILED]
    assert not any(b"".join(ending.buffers[name] for name in call.arguments[:2]))


def test_the_example():
    done = kemsoc("run", CHECKOUT / "examples/hybrid.c", "--schemes", "x25519", "ml-kem-768")
    assert "client and server share a secret" in done.stdout
