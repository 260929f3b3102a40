"""The outside baseline: PQClean's portable C, fetched by cargo and built for the same core."""

import shutil
from pathlib import Path

from kemsoc.bench import store
from kemsoc.bench.measure import Record, Subject
from kemsoc.firmware import build
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.job import job_firmware
from kemsoc.soc.design import design
from kemsoc.support import cache, tools
from kemsoc.support.errors import UsageError

NAME = "pqclean"
CRATE, CRATE_VERSION = "pqcrypto-ntru", "0.5.8"
# Both are measured, so that the baseline gets whichever suits it.
OPTIMISATIONS = ("-O2", "-O3")
# PQClean has no Round 1 schemes.
SCHEMES = (
    *("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701"),
    *(f"{name}{p}" for name in ("sntrup", "ntrulpr") for p in (653, 761, 857)),
)

_COMMON_SOURCES = {"ntru": ("fips202.c",), "ntru_prime": ("sha2.c", "aes.c")}
_MANIFEST = f"""\
[package]
name = "baseline"
version = "0.0.0"
edition = "2018"

[lib]
path = "lib.rs"

[dependencies]
{CRATE} = {{ version = "={CRATE_VERSION}", default-features = false }}

[workspace]
"""

# What PQClean expects of a C library.
_GLUE = {
    "unistd.h": "#include <stddef.h>\nvoid *malloc(size_t);\nvoid free(void *);\n",
    "random.c": """\
#include <string.h>

#include "random/random.h"

int PQCLEAN_randombytes(uint8_t *out, size_t length) {
    const uint8_t *supplied = random_take_supplied(length);
    if (supplied) {
        memcpy(out, supplied, length);
    } else {
        randombytes(out, length);
    }
    return 0;
}
""",
    "heap.c": """\
#include <stdbool.h>
#include <stdint.h>

/* SHA-512 and AES each allocate one context, and free it before the next. */
static uint64_t block[128];
static bool taken;

void *malloc(size_t length) {
    if (taken || length > sizeof block) {
        return NULL;
    }
    taken = true;
    return block;
}

void free(void *pointer) { taken &= pointer != block; }
""",
}


def check_exists(scheme: Scheme) -> None:
    if scheme.name not in SCHEMES:
        raise UsageError(f"PQClean has no {scheme.name}; --peer takes {', '.join(SCHEMES)}")


def subject(scheme: Scheme, optimisation: str, config: str) -> Subject:
    software = design("sw", config=config)
    image = job_firmware(software, scheme, [_library(scheme, optimisation)])
    return Subject(software, scheme, image, f"{NAME} {optimisation}")


def fastest(records: list[Record]) -> list[Record]:
    """Keep the better optimisation level of each operation."""
    best: dict[tuple[str, str], Record] = {}
    for record in records:
        key = record["scheme"], record["operation"]
        if key not in best or record["cycles"] < best[key]["cycles"]:
            best[key] = record
    return list(best.values())


def committed_cycles(scheme: str, operation: str) -> int | None:
    """From the last run of `bench --peer` that was committed, so that speed-ups need no cargo."""
    for record in store.load("peer"):
        if (record["scheme"], record["operation"]) == (scheme, operation):
            return int(record["cycles"])
    return None


def _sources() -> Path:
    def fetch(folder: Path) -> None:
        with cache.plain_workdir() as project:
            build.write_files(project, {"Cargo.toml": _MANIFEST, "lib.rs": ""})
            command = [tools.require("cargo"), "vendor", "--respect-source-config", "crates"]
            tools.run(command, what=f"fetching the crate {CRATE}", cwd=project, timeout=900)
            pqclean = project / "crates" / CRATE / "pqclean"
            shutil.copytree(pqclean / "common", folder / "common")
            for clean in pqclean.glob("crypto_kem/*ntru*/clean"):
                shutil.copytree(clean, folder / clean.parent.name)

    return cache.cached("peer-sources", f"{CRATE}-{CRATE_VERSION}", fetch)


def _library(scheme: Scheme, optimisation: str) -> Path:
    def make(folder: Path) -> None:
        root = _sources()
        build.write_files(folder, _GLUE)
        prefix = f"PQCLEAN_{scheme.identifier.upper()}_CLEAN"
        flags = [optimisation, "-include", "unistd.h", f"-I{root / 'common'}"]
        flags += [
            f"-D{prefix}_crypto_kem_{name}={scheme.identifier}_crypto_kem_{name}"
            for name in ("keypair", "enc", "dec")
        ]
        sources = [*sorted((root / scheme.name).glob("*.c")), Path("random.c"), Path("heap.c")]
        sources += [root / "common" / name for name in _COMMON_SOURCES[scheme.family]]
        objects = build.compile_sources(folder, sources, flags, NAME)
        build.archive(folder, "libpeer.a", objects)

    key = cache.digest(
        Path(__file__), build.sources_digest(), build.compiler_version(), scheme.name, optimisation
    )
    return cache.cached("peer", key, make) / "libpeer.a"
