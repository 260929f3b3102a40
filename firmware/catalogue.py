"""The schemes: their sizes, their sources, and what they need of the engine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kemsoc.isa.table import Unit
from kemsoc.support.errors import choose

OPERATIONS = ("keygen", "encaps", "decaps")
SEED_BYTES = 48


@dataclass(frozen=True)
class Scheme:
    """`draws` lists each operation's requests to randombytes, whose boundaries matter."""

    name: str
    family: str
    description: str
    n: int
    sizes: Mapping[str, int]
    draws: Mapping[str, tuple[int, ...]]
    defines: Mapping[str, int]
    units: frozenset[Unit]

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")


def _ntru(n: int, log_q: int, hrss: bool = False) -> Scheme:
    count = n - 1
    packed, ternary = -(-count * log_q // 8), -(-count // 5)
    coins = count + (count if hrss else -(-count * 30 // 8))
    return Scheme(
        name=f"ntruhrss{n}" if hrss else f"ntruhps{1 << log_q}{n}",
        family="ntru",
        description=f"NTRU-{'HRSS' if hrss else 'HPS'}, Round 3",
        n=n,
        sizes={"pk": packed, "sk": 2 * ternary + packed + 32, "ct": packed, "ss": 32},
        draws={"keygen": (coins, 32), "encaps": (coins,), "decaps": ()},
        defines={"NTRU_N": n, "NTRU_LOG_Q": log_q, "NTRU_HRSS": int(hrss)},
        units=frozenset({Unit.MULTIPLIER, Unit.INVERTER, Unit.KECCAK})
        | (set() if hrss else {Unit.SORTER}),
    )


SCHEMES = {
    scheme.name: scheme
    for scheme in (_ntru(509, 11), _ntru(677, 11), _ntru(821, 12), _ntru(701, 13, hrss=True))
}
DEFAULT_SCHEME = "ntruhrss701"


def find_scheme(name: str) -> Scheme:
    return SCHEMES[choose("scheme", name, SCHEMES)]


def find_schemes(names: Iterable[str]) -> list[Scheme]:
    return [find_scheme(name) for name in dict.fromkeys(names)]


def units_needed(schemes: Iterable[Scheme], offload: str) -> frozenset[Unit]:
    """The optional units that these schemes use at an offload level."""
    offered = {
        "mul": {Unit.MULTIPLIER},
        "hash": {Unit.MULTIPLIER, Unit.KECCAK},
        "full": set(Unit),
    }.get(offload, set())
    return frozenset(unit for scheme in schemes for unit in scheme.units if unit in offered)
