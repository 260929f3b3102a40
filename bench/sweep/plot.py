"""A sweep's plots: each scheme's time against area, and their product by engine size."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from kemsoc.bench.figures import labels, looks, rendering
from kemsoc.bench.figures.rendering import Axes, Figure
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import quoted_cores
from kemsoc.bench.sweep import totals
from kemsoc.bench.sweep.hardware import Target
from kemsoc.boards.catalogue import BOARDS
from kemsoc.soc.design import CONFIGURATIONS, COUPLINGS, NO_OFFLOAD, OFFLOADS

OVERVIEW = "sweep.svg"

# The marker says the coupling, and how much of it is filled says how much is offloaded.
_FILLS = {NO_OFFLOAD: "full", "mul": "none", "hash": "bottom", "full": "full"}
_FRONT = {"color": "black", "linewidth": 0.7, "drawstyle": "steps-post", "zorder": 1.8}
_PANEL_INCHES, _LINE_INCHES = 2.3, 0.125
_NOTE_COLUMNS = 60
_MOST_SIZE_TICKS = 8

Panel = Callable[[Axes, Sequence[Record], Target], None]


def pdf_names(scheme: str) -> list[str]:
    return [f"{scheme}-{name}.pdf" for name in PANELS]


def files(rows: Sequence[Record], target: Target) -> dict[str, bytes]:
    """By name. `rows` are those that did not fail, and there is at least one."""
    drawn = rendering.render(drawing(rows, target), OVERVIEW)
    for scheme, own in _grouped(rows, "scheme").items():
        for name, panel in zip(pdf_names(scheme), PANELS, strict=True):
            drawn |= rendering.render(drawing(own, target, [panel]), name)
    return drawn


def drawing(
    rows: Sequence[Record], target: Target, panels: Sequence[str] = ()
) -> rendering.Drawing:
    """These of `PANELS`, or all, for each scheme."""
    return partial(_draw, rows=rows, target=target, names=panels or list(PANELS))


def _draw(figure: Figure, rows: Sequence[Record], target: Target, names: Sequence[str]) -> None:
    panels = [(own, name) for own in _grouped(rows, "scheme").values() for name in names]
    every_axes = figure.subplots(len(panels), squeeze=False)[:, 0]
    for axes, (own, name) in zip(every_axes, panels, strict=True):
        axes.set_title(f"{own[0]['scheme']}: {totals.in_words(own[0])}")
        PANELS[name](axes, own, target)
    looks.legend_above(figure, 4, _legend_entries(rows))
    notes = [_method(rows, target), *(_front_notes(rows, target) if "front" in names else ())]
    lines = textwrap.wrap(" ".join(notes), _NOTE_COLUMNS)
    figure.supxlabel("\n".join(lines), x=0.01, ha="left", multialignment="left")
    figure.set_figheight(_PANEL_INCHES * len(panels) + _LINE_INCHES * (len(lines) + 3))


def _front(axes: Axes, rows: Sequence[Record], target: Target) -> None:
    place = itemgetter("luts", "time_us")
    front = sorted((row for row in rows if row["pareto"]), key=place)
    axes.plot(*zip(*map(place, front), strict=True), label="Pareto front", **_FRONT)
    for row in rows:
        axes.plot(*place(row), **_look(row), zorder=2 + row["pareto"])
    for core in [] if target.is_ecp5 else _cores(rows[0]["scheme"], target):
        spot = core.luts, core.time_us(rows[0]["operations"].split("+"))
        axes.plot(*spot, **looks.HOLLOW.points, markersize=7, label="published")
        labels.beside(axes, core.name, spot, style="italic")
    name_of = _size_namer(rows)
    # Points of one size and level lie close together and differ in their markers, so share a label.
    for row in {(name_of(row), row["offload"]): row for row in reversed(front)}.values():
        if row["offload"] != NO_OFFLOAD:
            labels.beside(axes, name_of(row), place(row))

    axes.set(xlabel=target.lut_name, ylabel="microseconds")
    axes.margins(0.12)
    axes.xaxis.set_major_formatter(looks.THOUSANDS)
    axes.locator_params(axis="x", nbins=5)
    looks.log_axis(axes, "y")


def _product(axes: Axes, rows: Sequence[Record], target: Target) -> None:
    name_of = _size_namer(rows)
    rows = sorted(rows, key=_size_order)
    sizes = list(dict.fromkeys(map(name_of, rows)))
    for group in _grouped(rows, "coupling", "offload", "config").values():
        places = [sizes.index(name_of(row)) for row in group]
        dashes = looks.COUPLINGS[group[0]["coupling"]].dashes
        style = _look(group[0]) | {"linestyle": dashes}
        axes.plot(places, [row["lut_ms"] for row in group], **style)

    ticks = [size or "none" for size in sizes]
    is_crowded = len(ticks) > _MOST_SIZE_TICKS or len(ticks) * max(map(len, ticks)) > 40
    # Upright, a panel has room for about 20 of them.
    step = -(-len(ticks) // 20)
    axes.set_xticks(range(len(ticks))[::step], ticks[::step], rotation=90 * is_crowded)
    axes.set(xlabel=_size_title(rows), ylabel=f"{target.lut_name} x milliseconds")
    axes.set_xlim(-0.5, len(sizes) - 0.5)
    looks.log_axis(axes, "y")


PANELS: dict[str, Panel] = {"front": _front, "product": _product}


def _grouped(rows: Sequence[Record], *fields: str) -> dict[Any, list[Record]]:
    groups: dict[Any, list[Record]] = {}
    for row in rows:
        groups.setdefault(itemgetter(*fields)(row), []).append(row)
    return groups


def _look(row: Record) -> dict[str, Any]:
    style = looks.COUPLINGS[row["coupling"]].points | {"markerfacecoloralt": "white"}
    return style | {"fillstyle": _FILLS[row["offload"]], "markersize": 4.5}


def _legend_entries(rows: Sequence[Record]) -> Iterator[Any]:
    from matplotlib.lines import Line2D

    for name in COUPLINGS:
        if any(row["coupling"] == name for row in rows):
            yield Line2D([], [], label=name, **_look({"coupling": name, "offload": "full"}))
    for level in OFFLOADS if len(_levels(rows)) > 1 else ():
        if level in _levels(rows):
            style = _look({"coupling": "si", "offload": level})
            style.update(color="black", marker="h")
            yield Line2D([], [], label=level, **style)


def _levels(rows: Sequence[Record]) -> set[str]:
    return {row["offload"] for row in rows} - {NO_OFFLOAD}


def _size_fields(rows: Sequence[Record]) -> list[str]:
    """The fields that make up an engine's name in one scheme's plots."""
    counts = [name for name in ("lanes", "butterflies") if any(row[name] for row in rows)]
    engines = [row for row in rows if row["offload"] != NO_OFFLOAD]
    if counts and len(_grouped(engines, *counts)) == len(_grouped(engines, "config", *counts)):
        # The counts tell the engines apart, and short labels find room in a crowded plot.
        return counts
    return ["config", *counts]


def _size_namer(rows: Sequence[Record]) -> Callable[[Record], str]:
    fields = _size_fields(rows)
    return lambda row: " ".join(str(row[name]) for name in fields if row[name])


def _size_title(rows: Sequence[Record]) -> str:
    return " and ".join(_size_fields(rows)).replace("config", "configuration")


def _size_order(row: Record) -> tuple[int, int, int]:
    return list(CONFIGURATIONS).index(row["config"]), row["lanes"], row["butterflies"]


def _method(rows: Sequence[Record], target: Target) -> str:
    choices = [target.board]
    for name, values in (("offload", _levels(rows)), ("config", {r["config"] for r in rows})):
        choices += [f"{name} {value}" for value in values if len(values) == 1]
    if target.ram_latency:
        choices.append(f"RAM latency {target.ram_latency}")
    first = rows[0]
    clock = "routed" if target.routed else f"assumed, {first['clock_mhz']:g} MHz"
    return (
        f"{', '.join(choices)}. Cycles: {first['cycles_kind']}. "
        f"Area of the SoC: {first['area_kind']}. Clock: {clock}."
    )


def _front_notes(rows: Sequence[Record], target: Target) -> Iterator[str]:
    schemes = _grouped(rows, "scheme")
    yield f"Labels: {', or '.join(dict.fromkeys(map(_size_title, schemes.values())))}."
    cores = [core for scheme in schemes for core in _cores(scheme, target)]
    if cores and target.is_ecp5:
        yield "Published designs count LUT6, not LUT4, and are left out."
    elif cores:
        yield "Published: quoted, in LUT6 like ours, but with no CPU, and at their own clocks."
        yield from dict.fromkeys(map(_described, cores))


def _cores(scheme: str, target: Target) -> list[quoted_cores.Core]:
    is_artix = BOARDS[target.board].platform().device.startswith("xc7")
    return quoted_cores.of_scheme(
        scheme, quoted_cores.ARTIX if is_artix else quoted_cores.ULTRASCALE
    )


def _described(core: quoted_cores.Core) -> str:
    facts = [core.device, f"{core.mhz:.0f} MHz", core.remark]
    return f"{core.name}: {', '.join(filter(None, facts))}."
