"""Other projects' portable C: fetched by cargo when it is needed, and built for our core."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build, cpus
from kemsoc.support import cache, tools

_GLUE = Path(__file__).parent / "glue"
_MANIFEST = """\
[package]
name = "baseline"
version = "0.0.0"
edition = "2018"

[lib]
path = "lib.rs"

[dependencies]
{crate} = {{ version = "={version}", default-features = false }}

[workspace]
"""


@dataclass(frozen=True)
class Peer:
    """`folder` is the part of the crate to keep. `recipe` gives the sources and flags in it."""

    name: str
    title: str
    crate: str
    version: str
    folder: str
    recipe: Callable[[Path, Scheme], tuple[list[Path], list[str]]]


def _pqclean(crate: str, version: str, *common: str, variant: str = "clean") -> Peer:
    def recipe(root: Path, scheme: Scheme) -> tuple[list[Path], list[str]]:
        prefix = f"PQCLEAN_{scheme.identifier.upper()}_{variant.upper()}"
        flags = ["-include", "stdlib.h", f"-I{root / 'common'}"]
        flags += [
            f"-D{prefix}_crypto_kem_{name}={scheme.identifier}_crypto_kem_{name}"
            for name in ("keypair", "enc", "dec")
        ]
        sources = sorted((root / "crypto_kem" / scheme.name / variant).glob("*.c"))
        return [*sources, *(root / "common" / name for name in common), _GLUE / "heap.c"], flags

    return Peer("pqclean", "PQClean", crate, version, "pqclean", recipe)


def _mlkem_native(root: Path, scheme: Scheme) -> tuple[list[Path], list[str]]:
    """As one compilation unit, which is its faster form."""
    return [root / "mlkem_native_bcm.c"], [
        f"-DMLK_CONFIG_PARAMETER_SET={scheme.name.removeprefix('ml-kem-')}",
        f"-DMLK_CONFIG_NAMESPACE_PREFIX={scheme.identifier}_crypto_kem",
        "-DMLK_CONFIG_INTERNAL_API_QUALIFIER=static",
    ]


PEERS = {
    **dict.fromkeys(
        ("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701"),
        _pqclean("pqcrypto-ntru", "0.5.8", "fips202.c"),
    ),
    **dict.fromkeys(
        (f"{name}{p}" for name in ("sntrup", "ntrulpr") for p in (653, 761, 857)),
        _pqclean("pqcrypto-ntru", "0.5.8", "sha2.c", "aes.c"),
    ),
    # Both variants are portable C, but "clean" keeps the whole matrix, up to 3.6 MB, on the stack.
    **dict.fromkeys(
        (f"frodokem{n}shake" for n in (640, 976, 1344)),
        _pqclean("pqcrypto-ntru", "0.5.8", "fips202.c", variant="opt"),
    ),
    **dict.fromkeys(
        ("lightsaber", "saber", "firesaber"), _pqclean("pqcrypto-ntru", "0.5.8", "fips202.c")
    ),
    **dict.fromkeys(
        ("ml-kem-512", "ml-kem-768", "ml-kem-1024"),
        Peer(
            *("mlkem-native", "mlkem-native", "aws-lc-sys", "0.48.0"),
            "aws-lc/crypto/fipsmodule/ml_kem/mlkem",
            _mlkem_native,
        ),
    ),
    **dict.fromkeys(
        ("newhope512cca", "newhope1024cca"), _pqclean("pqcrypto-newhope", "0.1.2", "fips202.c")
    ),
}


def library(scheme: Scheme, optimisation: str) -> Path:
    """An archive that defines the scheme's API under the names that our own code has."""
    peer = PEERS[scheme.name]

    def make(folder: Path) -> None:
        sources, own_flags = peer.recipe(_sources(peer), scheme)
        flags = [optimisation, f"-I{_GLUE}"]
        objects = build.compile_sources(folder, [_GLUE / "random.c"], flags, "glue")
        flags += ["-Drandombytes=PQCLEAN_randombytes", *own_flags]
        objects += build.compile_sources(folder, sources, flags, peer.name)
        cpus.archive(folder, "libpeer.a", objects)

    inputs = Path(__file__), _GLUE, build.sources_digest(), cpus.compiler_version()
    key = cache.digest(*inputs, scheme.name, optimisation)
    return cache.cached("peer", key, make) / "libpeer.a"


def _sources(peer: Peer) -> Path:
    def fetch(folder: Path) -> None:
        with cache.plain_workdir() as project:
            manifest = _MANIFEST.format(crate=peer.crate, version=peer.version)
            build.write_files(project, {"Cargo.toml": manifest, "lib.rs": ""})
            command = [tools.require("cargo"), "vendor", "--respect-source-config", "crates"]
            tools.run(command, what=f"fetching the crate {peer.crate}", cwd=project, timeout=900)
            crate = project / "crates" / peer.crate
            shutil.copytree(crate / peer.folder, folder, dirs_exist_ok=True)

    return cache.cached("crates", f"{peer.crate}-{peer.version}", fetch)
