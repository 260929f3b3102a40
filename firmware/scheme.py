"""What the build and the host need to know of a scheme."""

from collections.abc import Mapping
from dataclasses import dataclass

from kemsoc.isa.table import Unit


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
