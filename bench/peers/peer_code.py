"""Other projects' portable C: fetched by cargo when it is needed, and built for our core."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import compiler, cpus, source_tree
from kemsoc.support import cache, crates
from kemsoc.support.crates import Crate

_GLUE = Path(__file__).parent / "glue"
_PQCRYPTO_NTRU = Crate(
    "pqcrypto-ntru", "0.5.8", "5fd7546c95224f2b1bf24694f8270a4caff92f87c26d4e1602ca32488e3cd872"
)
_PQCRYPTO_NEWHOPE = Crate(
    "pqcrypto-newhope", "0.1.2", "f926980950cbea656f9f9a8b14e29918719af05fd4344675dabac236ab7ecbd4"
)
_AWS_LC = Crate(
    "aws-lc-sys", "0.48.0", "82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563"
)


@dataclass(frozen=True)
class Peer:
    """`recipe` gives the sources and flags in `folder`, which is a part of the crate."""

    name: str
    title: str
    crate: Crate
    folder: str
    recipe: Callable[[Path, Scheme], tuple[list[Path], list[str]]]


def _pqclean(crate: Crate, *common: str, variant: str = "clean") -> Peer:
    def recipe(root: Path, scheme: Scheme) -> tuple[list[Path], list[str]]:
        prefix = f"PQCLEAN_{scheme.identifier.upper()}_{variant.upper()}"
        flags = ["-include", "stdlib.h", f"-I{root / 'common'}"]
        flags += [
            f"-D{prefix}_crypto_kem_{name}={scheme.identifier}_crypto_kem_{name}"
            for name in ("keypair", "enc", "dec")
        ]
        sources = sorted((root / "crypto_kem" / scheme.name / variant).glob("*.c"))
        return [*sources, *(root / "common" / name for name in common), _GLUE / "heap.c"], flags

    return Peer("pqclean", "PQClean", crate, "pqclean", recipe)


def _mlkem_native(root: Path, scheme: Scheme) -> tuple[list[Path], list[str]]:
    """As one compilation unit, which is its faster form."""
    return [root / "mlkem_native_bcm.c"], [
        f"-DMLK_CONFIG_PARAMETER_SET={scheme.name.removeprefix('ml-kem-')}",
        f"-DMLK_CONFIG_NAMESPACE_PREFIX={scheme.identifier}_crypto_kem",
        "-DMLK_CONFIG_INTERNAL_API_QUALIFIER=static",
    ]


def _mldsa_native(root: Path, scheme: Scheme) -> tuple[list[Path], list[str]]:
    """As one compilation unit too."""
    return [root / "mldsa_native_bcm.c", _GLUE / "mldsa_api.c"], [
        f"-I{root}",
        f"-DMLD_CONFIG_PARAMETER_SET={scheme.name.removeprefix('ml-dsa-')}",
        "-DMLD_CONFIG_INTERNAL_API_QUALIFIER=static",
        f"-DOUR_NAME(name)={scheme.identifier}_crypto_sign_##name",
    ]


def _aws_lc_x25519(root: Path, scheme: Scheme) -> tuple[list[Path], list[str]]:
    """Fiat-Crypto's field arithmetic, and a table of 30 KB for the public key."""
    source = root / "crypto" / "fipsmodule" / "curve25519" / "curve25519_nohw.c"
    no_threads = "OPENSSL_NO_THREADS_CORRUPT_MEMORY_AND_LEAK_SECRETS_IF_THREADED"
    flags = [f"-I{root / 'include'}", "-DNDEBUG", "-DOPENSSL_NO_ASM", f"-D{no_threads}"]
    return [source, _GLUE / "x25519_api.c"], flags


PEERS = {
    **dict.fromkeys(
        ("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701"),
        _pqclean(_PQCRYPTO_NTRU, "fips202.c"),
    ),
    **dict.fromkeys(
        (f"{name}{p}" for name in ("sntrup", "ntrulpr") for p in (653, 761, 857)),
        _pqclean(_PQCRYPTO_NTRU, "sha2.c", "aes.c"),
    ),
    # Both variants are portable C, but "clean" keeps the whole matrix, up to 3.6 MB, on the stack.
    **dict.fromkeys(
        (f"frodokem{n}shake" for n in (640, 976, 1344)),
        _pqclean(_PQCRYPTO_NTRU, "fips202.c", variant="opt"),
    ),
    **dict.fromkeys(("lightsaber", "saber", "firesaber"), _pqclean(_PQCRYPTO_NTRU, "fips202.c")),
    **dict.fromkeys(
        ("ml-kem-512", "ml-kem-768", "ml-kem-1024"),
        Peer(
            *("mlkem-native", "mlkem-native", _AWS_LC),
            "aws-lc/crypto/fipsmodule/ml_kem/mlkem",
            _mlkem_native,
        ),
    ),
    **dict.fromkeys(
        ("ml-dsa-44", "ml-dsa-65", "ml-dsa-87"),
        Peer(
            *("mldsa-native", "mldsa-native", _AWS_LC),
            "aws-lc/crypto/fipsmodule/ml_dsa/mldsa",
            _mldsa_native,
        ),
    ),
    "x25519": Peer("aws-lc", "AWS-LC", _AWS_LC, "aws-lc", _aws_lc_x25519),
    **dict.fromkeys(("newhope512cca", "newhope1024cca"), _pqclean(_PQCRYPTO_NEWHOPE, "fips202.c")),
}


def library(scheme: Scheme, optimisation: str) -> Path:
    """An archive that defines the scheme's API under the names that our own code has."""
    peer = PEERS[scheme.name]

    def make(folder: Path) -> None:
        sources, own_flags = peer.recipe(crates.unpacked(peer.crate) / peer.folder, scheme)
        flags = [optimisation, f"-I{_GLUE}"]
        objects = compiler.compile_sources(folder, [_GLUE / "random.c"], flags, "glue")
        flags += ["-Drandombytes=PQCLEAN_randombytes", *own_flags]
        objects += compiler.compile_sources(folder, sources, flags, peer.name)
        cpus.archive(folder, "libpeer.a", objects)

    inputs = Path(__file__), _GLUE, source_tree.sources_digest(), cpus.compiler_version()
    key = cache.digest(*inputs, scheme.name, optimisation)
    return cache.cached("peer", key, make) / "libpeer.a"
