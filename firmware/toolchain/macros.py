"""The -D and -I flags that adapt the C to a scheme and a design."""

from collections.abc import Mapping

from kemsoc.cores.base import registers_for
from kemsoc.firmware.fitting import units_needed
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.soc import couplings
from kemsoc.soc.design import Design


def scheme_defines(scheme: Scheme) -> dict[str, int | str]:
    return {"KEMSOC_IN_CALL": 1, **scheme.defines}


def scheme_flags(scheme: Scheme) -> list[str]:
    return [f"-I{scheme.name}", *as_flags(scheme_defines(scheme))]


def as_flags(defines: Mapping[str, int | str]) -> list[str]:
    return [f"-D{name}={value}" for name, value in defines.items()]


def design_flags(recipe: Recipe, scheme: Scheme | None = None) -> list[str]:
    """A `scheme` is told only of the registers that it needs itself, to keep its wipe short."""
    design = recipe.design
    generator = f"-DKEMSOC_KNOWN_ANSWERS_BY_{recipe.schemes[0].generator.name}"
    if not design.has_engine:
        return [generator, f"-DBASELINE_{design.baseline.upper()}", *hook_flags(recipe)]
    units = sum(1 << unit for unit in units_needed(recipe.schemes, design.offload))
    registers = registers_for(units_needed([scheme] if scheme else recipe.schemes, design.offload))
    return [
        generator,
        *link_flags(design),
        *hook_flags(recipe),
        f"-DOFFLOAD_{design.offload.upper()}",
        f"-DENGINE_UNITS_NEEDED={units}",
        f"-DENGINE_REGISTERS_NEEDED={registers}",
        f"-DENGINE_CAPACITY_NEEDED={max(scheme.n for scheme in recipe.schemes)}",
    ]


def hook_flags(recipe: Recipe) -> list[str]:
    return ["-DKEMSOC_HOOKS"] * recipe.has_hooks


def link_flags(design: Design) -> list[str]:
    """The compiler flags that choose the coupling's link: see firmware/links/link.h."""
    link = couplings.BY_NAME[design.coupling].link
    if link is None:
        return []
    driver = [f"-DDRIVER_{design.driver.upper()}"] if design.has_drivers else []
    return [f'-DLINK_HEADER="links/{link.header}"', *driver]
