"""kemsoc's public Python interface, which docs/python.md describes. All else is internal.

For example:

    from kemsoc import api

    for record in api.bench("ml-kem-768", coupling="dma"):
        print(record["operation"], record["cycles"])
"""

from importlib import import_module
from typing import TYPE_CHECKING

from kemsoc.firmware.rings.ntt_ring import ring_header as ntt_ring_header
from kemsoc.firmware.scheme import Generator, Scheme, Status
from kemsoc.isa.choices import Unit
from kemsoc.support.errors import KemsocError, RunError, UsageError

__all__ = [
    "Generator",
    "KemsocError",
    "KeyPair",
    "RunError",
    "RunResult",
    "Scheme",
    "Status",
    "Unit",
    "UsageError",
    "asic",
    "bench",
    "compare",
    "derive",
    "export",
    "keygen",
    "leak",
    "ntt_ring_header",
    "run",
    "schemes",
    "sign",
    "verify",
]
_ON_KEYS = ("KeyPair", "derive", "keygen", "sign", "verify")

if TYPE_CHECKING:
    from kemsoc.api._commands import RunResult, asic, bench, compare, export, leak, run, schemes
    from kemsoc.api._keys import KeyPair, derive, keygen, sign, verify
else:
    # The functions are imported on first use: they load the families, which import this module.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "_keys" if name in _ON_KEYS else "_commands"
        return getattr(import_module(f"kemsoc.api.{module}"), name)

    def __dir__() -> list[str]:
        return __all__
