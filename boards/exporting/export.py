"""The engine and its C library, as files for somebody else's SoC."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from kemsoc.boards.exporting import top
from kemsoc.boards.exporting.interfaces import WISHBONE, Bus, is_on_a_bus
from kemsoc.boards.programs.memory import deepest_stack
from kemsoc.cores.engine import cfu_verilog
from kemsoc.firmware import family, known_answers
from kemsoc.firmware.catalogue import by_kind
from kemsoc.firmware.fitting import butterflies_of, tailored
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import generated, library, macros, source_tree
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.soc import couplings, memory_map
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import Design
from kemsoc.support import checkout, files
from kemsoc.support.errors import UsageError
from kemsoc.support.templates import render

_TEMPLATES = Path(__file__).with_name("templates")
# The known-answer generator is left out, so a program that forgets `randombytes` fails to link.
_LIBRARY = (
    *("ops/**/*.[ch]", "links/link.h", "links/copy.[ch]", "links/deferred.[ch]"),
    *("links/waits.h", "random/seeded.[ch]", "random/random.h", "random/supply.[ch]"),
    *("call/*.[ch]", "schemes/kem.h", "schemes/agreement.h", "library/*.[ch]"),
)
# What each coupling adds to that, beside its own link.h.
_LINK_FILES = {
    "si": ("links/custom_instructions.h",),
    "si-mem": ("links/custom_instructions.h", "links/mover.[ch]", "platforms/platform.h"),
    "mmio": ("links/bus_registers.h",),
    "dma": ("links/bus_registers.h", "links/mover.h"),
}
_PORTING_FILES = ("kemsoc_port.h", "ported_cpu.c")
# These declare what ported_cpu.c defines. Sources that know nothing of the link include them too.
_PORTED_HEADERS = ("call/cpu.h", "ops/wipe.h")
_GENERATED = (
    *("engine.h", "engine_constants.h", "engine.inc"),
    *("schemes.h", "kem_sizes.h", "kem_schemes.c"),
)
# The stack that the example itself and an interrupt handler use.
_EXAMPLE_STACK_KIB = 2
_CONFIGURED = '#include "kemsoc_config.h"\n\n'
_WITHOUT_HOOKS = '#error "this library calls no hooks: export it again with --hooks"\n'


def write(
    design: Design,
    schemes: Sequence[Scheme],
    folder: Path,
    overwrite: bool,
    hashes: frozenset[str] | None = None,
    has_hooks: bool = False,
    bus: Bus = WISHBONE,
) -> Path:
    """Write the export into `folder`, and return the path of its Verilog.

    `hashes` are the library's hashes that run on the engine. The default is every hash whose unit
    the schemes need anyway.
    """
    design = tailored(design, schemes)
    if hashes is None:
        hashes = frozenset(name for name, unit in library.HASHES.items() if unit in design.units)
    design = replace(design, units=design.units | library.units_of(hashes))
    try:
        if not overwrite and folder.exists() and any(folder.iterdir()):
            raise UsageError(
                f"{folder} is not empty: choose another --output-dir, or give --force to "
                "overwrite the files of the same names"
            )
        texts = _texts(design, schemes, hashes, has_hooks, bus)
        for name in texts:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot export to {folder}: {error.strerror}") from None
    files.write_all([files.Output(folder / name, text.encode()) for name, text in texts.items()])
    return folder / _verilog_name(design)


def _verilog_name(design: Design) -> str:
    return "Cfu.v" if design.coupling == "si" else f"{top.MODULE}.v"


def _texts(
    design: Design, schemes: Sequence[Scheme], hashes: frozenset[str], has_hooks: bool, bus: Bus
) -> dict[str, str]:
    lib = {f"lib/{k}": text for k, text in _library(design, schemes, hashes, has_hooks).items()}
    return lib | {
        **_gateware(design, bus),
        "README.md": _readme(design, schemes, hashes, has_hooks, bus),
        "LICENSE": _licence(),
        "Makefile": _template("library.mk"),
        "sources.txt": "".join(f"{name}\n" for name in sorted(lib) if name.endswith(".c")),
        **{f"freestanding/{n}": _template(f"freestanding/{n}") for n in ("stdint.h", "string.h")},
        "example/Makefile": _template("example.mk"),
        "example/link.ld": _linker_script(design, schemes),
        **{f"example/{name}": text for name, text in _example(design, schemes).items()},
        **{f"example/random/{n}": _source(f"random/{n}") for n in ("drbg.c", "drbg.h")},
    }


def _gateware(design: Design, bus: Bus) -> dict[str, str]:
    """LiteX knows how to connect a plain CFU. Any other engine comes with the Python for that."""
    if design.coupling == "si":
        return {_verilog_name(design): cfu_verilog(engine_spec(design))}
    facts = _interface(design, bus)
    ports = textwrap.indent(render(_TEMPLATES / "ports.md.j2", **facts), "// ")
    return {
        _verilog_name(design): ports + top.verilog(design, bus),
        "kemsoc_litex.py": render(_TEMPLATES / "kemsoc_litex.py.j2", **facts),
    }


def _interface(design: Design, bus: Bus) -> dict[str, object]:
    """The templates' values that describe how the engine is connected."""
    return {
        "design": design,
        "bus": bus,
        "module": top.MODULE,
        "is_peripheral": is_on_a_bus(design.coupling),
        "region_kib": memory_map.ENGINE_BYTES // 1024,
    }


def _readme(
    design: Design, schemes: Sequence[Scheme], hashes: frozenset[str], has_hooks: bool, bus: Bus
) -> str:
    groups = by_kind(schemes).items()
    return render(
        _TEMPLATES / "README.md.j2",
        **_interface(design, bus),
        butterflies=butterflies_of(design, schemes),
        schemes=", ".join(f"`{scheme.name}` ({scheme.status.value})" for scheme in schemes),
        units=_unit_names(design),
        hashes=sorted(hashes),
        has_hooks=has_hooks,
        usages=[render(kind.folder / "usage.md.j2", scheme=kin[0].name) for kind, kin in groups],
        prefix=next((s.identifier for s in schemes if not s.kind.shares_code), None),
        stack_kib=_stack_kib(design, schemes),
    )


def _unit_names(design: Design) -> str:
    return ", ".join(unit.name.lower() for unit in sorted(engine_spec(design).units))


def _library(
    design: Design, schemes: Sequence[Scheme], hashes: frozenset[str], has_hooks: bool
) -> dict[str, str]:
    """The files of lib/. They need one include path and no -D flags, to suit any build system."""
    made = generated.files(schemes)
    link = couplings.BY_NAME[design.coupling].link
    assert link is not None
    patterns = [*_LIBRARY, f"links/{link.header}", *_LINK_FILES[design.coupling]]
    patterns += [name for kind in by_kind(schemes) for name in kind.headers]
    texts = {
        path.relative_to(SOURCES).as_posix(): path.read_text()
        for pattern in patterns
        for path in sorted(SOURCES.glob(pattern))
    }
    texts |= {name: text for name, text in made.items() if name in _GENERATED or "/" in name}
    shared = [name for name in texts if name.startswith("library/") and name.endswith(".c")]
    for name in ("ops/ops.h", "ops/numbers.h", "links/link.h", "call/run.c", *shared):
        texts[name] = _CONFIGURED + texts[name]
    texts["call/hooks.h"] += "" if has_hooks else _WITHOUT_HOOKS
    texts |= {name: _template(name) for name in ("kemsoc.c", "kemsoc.h", "byte_swap.c")}
    ported: dict[str, int | str] = {}
    if is_on_a_bus(design.coupling):
        ported = {"KEMSOC_IS_PORTED": 1, "KEMSOC_HAS_MOVER": int(design.has_mover)}
        texts |= {name: _template(name) for name in _PORTING_FILES}
        for name in _PORTED_HEADERS:
            texts[name] = _definitions(ported) + texts[name]
    texts["kemsoc_config.h"] = "#pragma once\n" + _definitions(
        {
            "LINK_HEADER": f'"links/{link.header}"',
            **ported,
            f"OFFLOAD_{design.offload.upper()}": 1,
            "ENGINE_UNITS_NEEDED": sum(1 << unit for unit in engine_spec(design).units),
            "ENGINE_UNIT_NAMES": f'"{_unit_names(design)}"',
            "ENGINE_REGISTERS_NEEDED": engine_spec(design).registers,
            "ENGINE_CAPACITY_NEEDED": max(scheme.n for scheme in schemes),
            **library.defines(hashes),
            **({"KEMSOC_HOOKS": 1} if has_hooks else {}),
        }
    )
    for scheme in source_tree.compiled_schemes(schemes):
        texts |= _scheme_files(scheme)
    return texts


def _scheme_files(scheme: Scheme) -> dict[str, str]:
    """The source of the scheme's family, with the scheme's parameters defined at the top."""
    head = _CONFIGURED + _definitions(macros.scheme_defines(scheme)) + "\n"
    compiled = {path.name for path in source_tree.scheme_sources(scheme)}
    texts = {
        name: head * (name in compiled) + text
        for name, text in family.c_texts(scheme.folder).items()
        if name in compiled or not name.endswith(".c")
    }
    for path in source_tree.public_functions(scheme):
        texts[f"kemsoc_{path.name}"] = head + path.read_text()
    borrowed = (path.relative_to(SOURCES) for path in family.borrowed_headers(scheme.folder))
    return {f"{scheme.name}/{name}": text for name, text in texts.items()} | {
        path.as_posix(): _source(path.as_posix()) for path in borrowed
    }


def _stack_kib(design: Design, schemes: Sequence[Scheme]) -> int:
    return -(-deepest_stack(design, schemes) // 1024)


def _linker_script(design: Design, schemes: Sequence[Scheme]) -> str:
    stack_kib = _stack_kib(design, schemes) + _EXAMPLE_STACK_KIB
    return render(_TEMPLATES / "example.ld.j2", stack_kib=stack_kib)


def _definitions(values: dict[str, int | str]) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in values.items())


def _example(design: Design, schemes: Sequence[Scheme]) -> dict[str, str]:
    """The program that checks a known answer of each scheme. Each kind brings its own check."""
    texts, kinds = {}, {}
    for kind, kin in by_kind(schemes).items():
        kinds[kind.name] = {scheme.name: _known_answer(design, scheme) for scheme in kin}
        largest = {name: max(kind.size(scheme, name) for scheme in kin) for name in kind.buffers}
        template = kind.folder / "example.h.j2"
        texts[f"{kind.name}_example.h"] = render(template, schemes=kin, largest=largest)
    return texts | {
        "answers.h": render(_TEMPLATES / "answers.h.j2", kinds=kinds),
        "main.c": render(_TEMPLATES / "example.c.j2", kinds=kinds),
    }


def _known_answer(design: Design, scheme: Scheme) -> dict[str, bytes]:
    job, _ = known_answers.boot_job(scheme, design.has_engine)
    seed = {"seed": job.seed} if job.seed else {}
    return {**seed, **job.inputs, **known_answers.boot_answers(scheme, job)}


def _licence() -> str:
    in_checkout = checkout.ROOT / "LICENSE"
    if in_checkout.exists():
        return in_checkout.read_text()
    return metadata.distribution("kemsoc").read_text("licenses/LICENSE") or "BSD-2-Clause\n"


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text()


def _source(name: str) -> str:
    return (SOURCES / name).read_text()
