"""Invented records for every run of the plan, to test the report's arithmetic."""

from dataclasses import asdict

from kemsoc.bench import transfers
from kemsoc.bench.papers import quoted
from kemsoc.bench.records import areas, cached_runs, coupling_study, plan
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.sim.zynq import timing

LATTICE_NAMES = ("ml-kem-768", "ml-kem-1024", *quoted.NGUYEN_CIRCUITS)

# Transfer, set-up, waiting and software.
SPLITS = {
    "mmio": (5000, 300, 700, 95_000),
    "dma": (1200, 400, 800, 95_000),
    "si": (4100, 200, 700, 95_000),
    "si-mem": (1200, 100, 800, 95_000),
}
COUNTS = timing.Counts(60_000, 1200, 10, 20, 50, 5, 2, 1, 2048, 1024, 400, 800)
LENGTHS = [*range(8, 513, 8), 1024, 2048]


def _call(run, operation, splits):
    design = run.design
    record = {"scheme": run.scheme.name, "operation": operation, "kind": "measured"}
    record |= {name: getattr(design, name) for name in ("coupling", "offload", "config", "lanes")}
    record["baseline"] = design.baseline
    if design.is_zynq:
        counts = COUNTS if design.has_engine else timing.Counts(software_instructions=600_000)
        return record | {"kind": "modelled", "driver": design.driver, **asdict(counts)}
    split = list(splits.get(design.coupling, (0, 0, 0, 1_000_000)))
    if design.offload == "full":
        split[-1] = 1000
    record |= {f"{name}_cycles": cycles for name, cycles in zip(ACTIVITIES, split, strict=True)}
    record["random_cycles"] = 0 if operation == "decaps" else 25_000
    if cached_runs.keeps_floor(design):
        record |= {"floor_cycles": split[0], "floor_by": "transfer"}
    functions = {"hash_<b>&": 50_000, "sort": 30_000, "pack": 10_000, "wipe": 5000}
    products = sum(split) - sum(functions.values())
    return record | {"cycles": sum(split), "product_cycles": products, "functions": functions}


def _placed(run, operation, splits):
    """The placements move the software by 50 cycles either way."""
    record = _call(run, operation, splits)
    shifts = {"cycles": (-50, 0, 50), "software_cycles": (-50, 0, 50)}
    counts = ("cycles", *(f"{name}_cycles" for name in ACTIVITIES))
    return record | {name: [record[name] + x for x in shifts.get(name, [0] * 3)] for name in counts}


def _part(part):
    luts = {"cpu": 2500, "engine": 5000, "lanes": 50 * part.design.lanes - 7}.get(part.kind, 600)
    luts += 900 * (part.design.coupling == "dma") + 1000 * len(part.design.units)
    luts += 400 * (part.kind == "engine" and part.design.has_mover)
    return {"part": areas.label(part), "luts": luts, "flip_flops": 1, "dsps": 2, "block_rams": 0.5}


def stored(schemes, splits=SPLITS):
    costs = {"mmio": (40, 1.25), "dma": (100, 0.25), "si": (40, 1), "si-mem": (60, 0.25)}
    return {
        "cycles": [
            _call(run, op, splits) for run in plan.runs(schemes) for op in run.scheme.operations
        ],
        "couplings": [
            _placed(run, operation, splits)
            for run in coupling_study.runs(schemes)
            for operation in coupling_study.OPERATIONS
        ],
        "areas": [_part(part) for part in areas.plan(schemes)],
        "transfers": [
            {"coupling": name, "direction": direction, "caches": caches, "bytes": LENGTHS}
            | {"cycles": [int(start + slope * length) for length in LENGTHS]}
            for name, (start, slope) in costs.items()
            for direction, caches in transfers.CASES
        ],
    }


# What `report` imports: the report.json of a routed build, and the record of an outside baseline.
ROUTE = {
    "board": "radiona_ulx3s",
    "part": "LFE5U-85F-6BG381C",
    "coupling": "si",
    "offload": "full",
    "config": "small",
    "lanes": 16,
    "schemes": ["ntruhps2048509"],
    "clock_mhz": 50.0,
    "seed": 3,
    "luts": 12_345,
    "flip_flops": 1,
    "multipliers": 2,
    "block_rams": 3,
    "routed_mhz": 55.56,
}
PEER = {
    "scheme": "ntruhps2048509",
    "operation": "keygen",
    "coupling": "sw",
    "kind": "measured",
    "implementation": "pqclean -O3",
    "cycles": 7_654_321,
    "stack_bytes": 1,
    "code_bytes": 1,
}
