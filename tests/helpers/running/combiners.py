"""The hybrids of library/hybrids.h on the simulated SoC, and the answers to expect of them."""

import ctypes
import hashlib
import random
from typing import NamedTuple

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host.user_firmware import simulated_design
from kemsoc.soc.design import design
from reference.hybrids import openssl_x25519
from running import api_calls
from running.api_calls import Call, Script

STATE_BYTES = 4 + 32 + 2400
MARK = b"\xa5"


class Hybrid(NamedTuple):
    name: str
    kem_name: str
    hash_name: str | None

    @property
    def kem(self):
        return SCHEMES[self.kem_name]

    def function(self, step):
        return f"kemsoc_{self.name.lower().replace('-', '_')}_{step}"

    def combined(self, kem_secret, x25519_secret):
        both = kem_secret + x25519_secret
        return hashlib.new(self.hash_name, both).digest() if self.hash_name else both

    def coins(self, seed):
        """Enough for a client and then a server. sntrup761 may draw several times."""
        return random.Random(seed).randbytes(32_000)

    def kem_calls(self, function, coins, outputs, *inputs):
        """The outputs of the native KEM, whose known answers other tests check."""
        made = [ctypes.create_string_buffer(self.kem.sizes[field]) for field in outputs]
        with native.library_of(self.kem) as library:
            library.random_supply(coins, ctypes.c_size_t(len(coins)))
            assert native.call(self.kem, function, *made, *inputs) == 0
            library.random_supply(None, ctypes.c_size_t(0))
        return [buffer.raw for buffer in made]

    def client_share(self, coins):
        pk, _ = self.kem_calls("crypto_kem_keypair", coins[32:], ("pk", "sk"))
        return pk + openssl_x25519(coins[:32])

    def response(self, client_share, coins):
        """The server's share and the secret."""
        ct, ss = self.kem_calls("crypto_kem_enc", coins[32:], ("ct", "ss"), client_share[:-32])
        x25519_secret = openssl_x25519(coins[:32], client_share[-32:])
        return ct + openssl_x25519(coins[:32]), self.combined(ss, x25519_secret)

    def start(self):
        return Call(self.function("start"), ["client", "state"])

    def respond(self, length=None, share="server", secret="secret"):
        length = self.kem.sizes["pk"] + 32 if length is None else length
        return Call(self.function("respond"), [share, secret, "client", length])

    def finish(self, length=None, secret="secret"):
        length = self.kem.sizes["ct"] + 32 if length is None else length
        return Call(self.function("finish"), [secret, "server", length, "state"])

    def script(self, calls, **given):
        """Buffers that are not given hold a mark."""
        sizes = {"client": self.kem.sizes["pk"] + 32, "server": self.kem.sizes["ct"] + 32}
        sizes |= {"secret": len(self.combined(bytes(32), bytes(32))), "state": STATE_BYTES}
        return Script(calls, {name: MARK * size for name, size in sizes.items()} | given)

    def machine(self, coupling="si"):
        """The design and its firmware. The hybrids of one KEM share these."""
        schemes = [self.kem, SCHEMES["x25519"]]
        chosen = simulated_design(design(coupling), schemes, all_units=False)
        kin = (other for other in HYBRIDS if other.kem_name == self.kem_name)
        functions = [other.function(s) for other in kin for s in ("start", "respond", "finish")]
        return chosen, api_calls.firmware(chosen, self.kem, functions, beside=schemes[1:])

    def run(self, calls, coupling="si", memory=(), **given):
        chosen, image = self.machine(coupling)
        script = self.script(calls, **given)
        ending = api_calls.perform(chosen, self.kem, image, script, memory=dict(memory))
        ending.run.checked()
        return ending


TLS = Hybrid("X25519MLKEM768", "ml-kem-768", None)
SSH_ML_KEM = Hybrid("mlkem768x25519-sha256", "ml-kem-768", "sha256")
SSH_SNTRUP = Hybrid("sntrup761x25519-sha512", "sntrup761", "sha512")
HYBRIDS = (TLS, SSH_ML_KEM, SSH_SNTRUP)
