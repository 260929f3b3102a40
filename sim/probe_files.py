"""The files that let the harness read the signals of cores/probes.py."""

import json
from pathlib import Path

from kemsoc.cores.probes import Probes

UNITS_FILE = "units.json"


def write(folder: Path, engine: Probes, ram_access: tuple[str, ...]) -> None:
    """`ram_access` is the strobe and the address at the main RAM, which every bus master uses."""
    exposed: dict[tuple[str, str], None] = {}

    def signal(name: str, module: str = "Cfu") -> str:
        exposed[module, name] = None
        return "top.rootp->soc__DOT__" + "Cfu__DOT__" * (module == "Cfu") + name

    def access(names: tuple[str, ...], module: str = "Cfu") -> list[str]:
        strobe, *parts = (signal(name, module) for name in names)
        return [f"{strobe} ? 1u + {part} : 0u" for part in parts]

    busy = [signal(unit.busy) for unit in engine.units.values()]
    working = [
        " && ".join([flag, *(f"(!{signal(high)} || {signal(low)})" for high, low in unit.waits)])
        for flag, unit in zip(busy, engine.units.values(), strict=True)
    ]
    functions = {
        "busy_units": busy,
        "working_units": working,
        "register_addresses": [term for names in engine.accesses for term in access(names)],
        "ram_address": access(ram_access, "soc"),
    }
    header = ["#pragma once", "#include <array>", '#include "core.hpp"']
    for name, terms in functions.items():
        header.append(
            f"inline std::array<uint32_t, {len(terms)}> {name}([[maybe_unused]] const Vtop &top) "
            f"{{ return {{{', '.join(terms)}}}; }}"
        )
    settings = ["`verilator_config", *['inline -module "Cfu"'] * bool(engine.units)]
    settings += [f'public_flat_rd -module "{module}" -var "{name}"' for module, name in exposed]
    (folder / "probes.hpp").write_text("\n".join(header) + "\n")
    (folder / "probes.vlt").write_text("\n".join(settings) + "\n")
    (folder / UNITS_FILE).write_text(json.dumps(list(engine.units)))
