"""wolfSSL, fetched and compiled once, and what else goes into the client's firmware."""

import functools
import shutil
from pathlib import Path
from typing import NamedTuple

from kemsoc.firmware.toolchain import compiler, cpus, libc
from kemsoc.host.terminal import progress
from kemsoc.support import cache, crates
from kemsoc.support.parallel import Task, run_tasks

SCHEMES = ("ml-kem-768", "x25519", "ml-dsa-44", "ml-dsa-65", "ml-dsa-87")
DEFINE = "WOLFSSL_USER_SETTINGS"
# Software needs this much, for ML-DSA's stack.
RAM_BYTES = 512 * 1024

_FOLDER = Path(__file__).resolve().parent / "firmware"
_WOLFSSL = crates.Crate(
    "wolfssl-sys", "5.3.0", "e04fb531435ec8ba1852ee9df66ab351cdb1e3aec1da4013787ae93efa3adac6"
)
_PARTS = {
    "src": "internal ssl tls13 tls keys wolfio",
    "wolfcrypt/src": "asn coding sp_int aes chacha poly1305 chacha20_poly1305 sha256 sha3 hash "
    "hmac kdf curve25519 wc_mlkem wc_mlkem_poly wc_mldsa cryptocb random error memory wc_port",
}
_FLAGS = ("-O2", "-g0", f"-D{DEFINE}")


class Firmware(NamedTuple):
    sources: list[Path]
    include_dirs: list[Path]


def firmware() -> Firmware:
    return Firmware([*sorted(_FOLDER.glob("*.c")), archive()], [_FOLDER, archive().parent])


@functools.cache
def archive() -> Path:
    """wolfSSL as a library, with its headers beside it."""
    versions = (*_WOLFSSL, cpus.compiler_version(), libc.version(), *compiler.CODE_FLAGS, *_FLAGS)
    key = cache.digest(repr(_PARTS), _FOLDER / "user_settings.h", *versions)
    return cache.cached("wolfssl", key, _compile_wolfssl) / "libwolfssl.a"


def _compile_wolfssl(folder: Path) -> None:
    """Put the library and its headers into `folder`."""
    progress.say("Fetching and compiling wolfSSL (once)")
    root = crates.unpacked(_WOLFSSL) / "wolfssl-src"
    shutil.copytree(root / "wolfssl", folder / "wolfssl")
    flags = [*_FLAGS, f"-I{_FOLDER}", f"-I{root}"]
    tasks = []
    for part, names in _PARTS.items():
        for name in names.split():
            arguments = (folder, [root / part / f"{name}.c"], flags, f"{name}.")
            tasks.append(Task(name, functools.partial(compiler.compile_sources, *arguments)))
    objects = run_tasks("Compiling wolfSSL", tasks, progress.observer())
    cpus.archive(folder, "libwolfssl.a", [name for (name,) in objects])
