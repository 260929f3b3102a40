"""Which unit each register and memory of the engine's flat Verilog belongs to."""

from collections.abc import Iterator
from typing import Any

from migen import Memory, Module
from migen.fhdl.tools import list_targets

from kemsoc.cores.base import EngineSpec
from kemsoc.cores.engine import converted_cfu
from kemsoc.cores.units.hashes.hash_function import HashFunction

# The command port, the dispatcher, the payload queues and the wiper.
CONTROL = "engine_control"
# What records call a submodule of the datapath, or of its hash. Others keep their own name.
_RENAMED = {
    "sponge": "keccak",
    "hash": "hash_streams",
    "registers": "register_file",
    "dispatcher": CONTROL,
    "inlet": CONTROL,
    "outlet": CONTROL,
    "orders": "mover",
    "montgomery_multiplier": "big_multiplier",
}


def engine_units(spec: EngineSpec) -> dict[str, str]:
    """The unit, by the name that a register or a memory has in `Cfu.v`."""
    top, output = converted_cfu(spec)
    datapath, names = top.engine.datapath, output.ns
    modules = [(CONTROL, top), *_children(datapath)]
    modules += [child for child in _children(top.engine) if child[0] in ("mover", "orders")]
    if "hash" in datapath.units:
        modules += [
            child for child in _children(datapath.hash) if isinstance(child[1], HashFunction)
        ]
    # A fragment includes those of its submodules, so the innermost comes last.
    return {
        names.get_name(item): _RENAMED.get(name, name)
        for name, module in modules
        for item in _state(module)
        if item in names.sigs
    }


def _children(module: Module) -> list[tuple[str, Module]]:
    return [(name, child) for name, child in module._submodules if name]


def _state(module: Module) -> Iterator[Any]:
    for statements in module._fragment.sync.values():
        yield from list_targets(statements)
    yield from (special for special in module._fragment.specials if isinstance(special, Memory))
