"""OpenSSH's client logs in to an asyncssh server whose key exchange runs on the simulated SoC."""

import asyncio
import hashlib
import os
import shutil
import subprocess

import pytest

from reference.hybrids import openssl_x25519
from running.combiners import SSH_ML_KEM, SSH_SNTRUP

pytestmark = pytest.mark.slow
GREETING = "hello from behind the SoC\n"
# As an mpint, the first would lose a byte and the second gain one.
SECRETS = {
    "leading-zero": lambda secret: secret[0] == 0 and secret[1] < 0x80,
    "top-bit": lambda secret: secret[0] >= 0x80,
}
METHODS = {
    SSH_ML_KEM.name: SSH_ML_KEM,
    SSH_SNTRUP.name: SSH_SNTRUP,
    f"{SSH_SNTRUP.name}@openssh.com": SSH_SNTRUP,
}


def client_with(method):
    program = os.environ.get("KEMSOC_SSH") or shutil.which("ssh")
    known = (
        program and subprocess.run([program, "-Q", "kex"], capture_output=True, text=True).stdout
    )
    if method not in (known or "").split():
        pytest.skip(f"no ssh with {method} (OpenSSH 9.9 has all) is on PATH or in $KEMSOC_SSH")
    return program


def coins_that_give(hybrid, client_share, is_wanted):
    """Keep the KEM's coins, and try X25519 keys on this computer until the secret suits."""
    kem_coins = hybrid.coins(0)
    _, kem_secret = hybrid.kem_calls("crypto_kem_enc", kem_coins, ("ct", "ss"), client_share[:-32])
    for number in range(100_000):
        key = hashlib.sha256(str(number).encode()).digest()
        if is_wanted(hybrid.combined(kem_secret, openssl_x25519(key, client_share[-32:]))):
            return key + kem_coins
    raise AssertionError("no key gives such a secret")


def serve_by(monkeypatch, method, respond):
    """Have asyncssh answer the method with `respond`, which gives the share and the secret."""
    from asyncssh import kex, kex_dh, packet

    class OnTheSoc(kex_dh._KexECDH):
        def __init__(self, *arguments):
            kex_dh._KexDHBase.__init__(self, *arguments)

        def _compute_server_shared(self):
            self._server_pub, secret = respond(self._client_pub)
            return packet.String(secret)

    hash_function = getattr(hashlib, METHODS[method].hash_name)
    monkeypatch.setitem(kex._kex_handlers, method.encode(), (OnTheSoc, hash_function, ()))
    monkeypatch.setattr(kex, "_kex_algs", [*kex._kex_algs, method.encode()])


async def log_in(program, method, folder):
    """The client's exit status, output and log. It reads no file of the user's."""
    import asyncssh

    class Open(asyncssh.SSHServer):
        def begin_auth(self, username):
            return False

    def greet(process):
        process.stdout.write(GREETING)
        process.exit(0)

    host_key = asyncssh.generate_private_key("ssh-ed25519")
    options = {"server_host_keys": [host_key], "kex_algs": [method], "process_factory": greet}
    async with asyncssh.listen(
        "127.0.0.1", 0, server_factory=Open, config=None, **options
    ) as server:
        port, known_hosts = server.get_port(), folder / "known_hosts"
        known_hosts.write_bytes(f"[127.0.0.1]:{port} ".encode() + host_key.export_public_key())
        settings = {
            "KexAlgorithms": method,
            "UserKnownHostsFile": f'"{known_hosts}"',
            "GlobalKnownHostsFile": "none",
            "StrictHostKeyChecking": "yes",
            "BatchMode": "yes",
            "IdentityAgent": "none",
            "IdentityFile": "none",
        }
        command = [program, "-v", "-n", "-F", "none", "-p", str(port)]
        command += [*(f"-o{name}={value}" for name, value in settings.items())]
        command += ["guest@127.0.0.1", "greet"]
        return await asyncio.to_thread(
            subprocess.run, command, capture_output=True, text=True, timeout=600
        )


@pytest.mark.parametrize("shape", SECRETS)
@pytest.mark.parametrize("method", METHODS)
def test_openssh_completes_the_exchange(method, shape, monkeypatch, tmp_path):
    program, hybrid, secrets = client_with(method), METHODS[method], []
    # This builds the simulator and the firmware, so that the client need not wait for them.
    hybrid.run([])

    def respond(client_share):
        coins = coins_that_give(hybrid, client_share, SECRETS[shape])
        ending = hybrid.run([hybrid.respond(len(client_share))], coins=coins, client=client_share)
        assert ending.statuses == [0]
        secrets.append(ending.buffers["secret"])
        return ending.buffers["server"], ending.buffers["secret"]

    serve_by(monkeypatch, method, respond)
    done = asyncio.run(log_in(program, method, tmp_path))
    assert (done.returncode, done.stdout) == (0, GREETING), done.stderr
    assert f"kex: algorithm: {method}\n" in done.stderr
    assert [SECRETS[shape](secret) for secret in secrets] == [True]


def test_openssh_notices_a_wrong_secret(monkeypatch, tmp_path):
    method = f"{SSH_SNTRUP.name}@openssh.com"
    program = client_with(method)

    def respond(client_share):
        share, secret = SSH_SNTRUP.response(client_share, SSH_SNTRUP.coins(0))
        return share, secret[::-1]

    serve_by(monkeypatch, method, respond)
    done = asyncio.run(log_in(program, method, tmp_path))
    assert done.returncode == 255 and "incorrect signature" in done.stderr
