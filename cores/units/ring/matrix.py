"""Matrix products: a stored matrix of 8 rows, the panel, times a series of streamed vectors."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Array, Cat, Constant, If, Mux, Replicate, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_BITS,
    ROW_COEFFICIENTS,
    Core,
    EngineSpec,
    FunctionalUnit,
    Value,
    split,
)
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.streams.gearbox import DOUBLE_WORD_LAYOUT
from kemsoc.cores.units.ring.lanes import Lanes
from kemsoc.isa import choices, fields

# A beat is one cycle's work on `width` columns. These are the cycles from a beat to the lanes'
# step, and to its result in the sums.
_TO_STEP, _TO_SUMS = 2, 4


class Panel(Core):
    """The memory of the panel: 8 rows of `capacity` entries, accessed `width` columns at a time.

    `columns` follows `read_at` by a cycle. Each of the `width` columns has its own memory, so that
    it can be placed beside the 8 lanes that use it.
    """

    def __init__(self, spec: EngineSpec, written: list[Value], wiper: Wiper) -> None:
        width = len(written)
        self.read_at = Signal(max=spec.capacity // width)
        self.write_at = Signal.like(self.read_at)
        self.writes = Signal()

        # A wipe sweeps only four words for each row of a register, and a width of 1 would need
        # eight. The panel is then split into two memories.
        skip = int(width == 1)
        outputs = []
        for bank, data in enumerate(written * 2 if skip else written):
            memory = self.memory(f"panel{bank}", ROW_BITS, spec.capacity // width >> skip)
            writer = memory.get_port(write_capable=True, async_read=True)
            reader = memory.get_port(mode=READ_FIRST)
            self.specials += writer, reader
            writes = self.writes & (self.write_at[0] == bank) if skip else self.writes
            swept = Cat(wiper.row, wiper.group)
            self.comb += [
                writer.we.eq(writes | wiper.sweeping),
                writer.adr.eq(Mux(wiper.sweeping, swept, self.write_at[skip:])),
                writer.dat_w.eq(data),
                reader.adr.eq(self.read_at[skip:]),
            ]
            outputs.append(reader.dat_r)
        if skip:
            is_odd = self.delay("is_odd", self.read_at[0])
            outputs = [self.wire("column", ROW_BITS, Array(outputs)[is_odd])]
        self.columns = outputs


class VectorFeed(Core):
    """Supplies the n entries of a vector, `width` a cycle, from the hash or from a register.

    sink              input stream: the sponge's output, used if the command has `squeezes`
    satisfied         output: `sink` is taking its last word
    wants_row, row    outputs: the request for a row of the register
    enable            input: fetch only while this is high
    valid, entries    outputs: one beat's entries, which cannot be stalled
    done              output: all n entries have been supplied
    """

    def __init__(self, unit: FunctionalUnit, command: Command, read: RowPort, width: int) -> None:
        self.sink = sink = stream.Endpoint(DOUBLE_WORD_LAYOUT)
        self.enable = Signal()
        self.wants_row = Signal()

        squeezes = unit.latch("squeezes", command[fields.SQUEEZES])
        last_row = unit.latch("last_row", command.last_row)
        held, beats = Signal(ROW_BITS), Signal(max=ROW_COEFFICIENTS + 1)
        half_rows, fetching, asked = Signal(len(last_row) + 1), Signal(), Signal()
        self.row = half_rows[1:]
        self.valid = self.wire("valid", 1, beats != 0)
        self.entries = held[: width * COEFFICIENT_BITS]
        self.done = self.wire("done", 1, ~fetching & ~asked & ~self.valid)

        # Fetch only when the new entries cannot arrive before the held ones have left.
        may_fetch = self.enable & fetching
        self.comb += [
            sink.ready.eq(may_fetch & squeezes & (beats <= 1)),
            self.wants_row.eq(may_fetch & ~squeezes & ~asked & (beats <= 1 + READ_LATENCY)),
        ]
        has_word = self.wire("has_word", 1, sink.valid & sink.ready)
        has_row = self.wire("has_row", 1, self.wants_row & read.ready)
        arrives = self.delay("arrives", has_row, READ_LATENCY)
        self.satisfied = self.wire("satisfied", 1, has_word & (half_rows == Cat(1, last_row)))
        self.sync += [
            If(unit.start, fetching.eq(1), half_rows.eq(0)),
            If(self.valid, beats.eq(beats - 1), held.eq(held[len(self.entries) :])),
            If(
                has_word,
                half_rows.eq(half_rows + 1),
                fetching.eq(~self.satisfied),
                held.eq(sink.data),
                beats.eq(ROW_COEFFICIENTS // 2 // width),
            ),
            If(
                has_row,
                half_rows.eq(half_rows + 2),
                fetching.eq(self.row != last_row),
                asked.eq(1),
            ),
            If(arrives, asked.eq(0), held.eq(read.data), beats.eq(ROW_COEFFICIENTS // width)),
        ]


class MatrixUnit(FunctionalUnit):
    """Runs the panel's commands on `width` groups of 8 lanes. A group handles one column a cycle.

    panel_dot      the groups multiply columns by the vector, and their sums are added at the end
    panel_outer    the groups multiply a row of b by the vector, and the sums go to the panel
    panel_load     as panel_outer, with a different row of a in each group and factors of 1
    panel_store    as panel_dot with factors of 1, but each group's sums become a row of d
    panel_row      copies from the panel to d, without the lanes

    `read`, `write` and the vector's stream may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command, lanes: Lanes, wiper: Wiper) -> None:
        super().__init__()
        self.read = read = RowPort(spec, "matrix_read")
        self.write = write = RowPort(spec, "matrix_write")
        mode, width = lanes.matrix, spec.matrix_width
        self.panel = panel = Panel(spec, mode.sums, wiper)
        self.feed = feed = VectorFeed(self, command, read, width)

        dots, spreads, loads, stores, extracts = (
            self.latch(name, command.is_(f"panel_{name}"))
            for name in ("dot", "outer", "load", "store", "row")
        )
        a, b = self.latch("a", command[fields.A]), self.latch("b", command[fields.B])
        last_row = self.latch("last_row", command.last_row)
        row, beat, count = write.row, Signal.like(panel.read_at), Signal(3)
        per_row = ROW_COEFFICIENTS // width
        first_row = Mux(command.having(fields.ROW), command[fields.ROW], 0)
        first_beat = Mux(command.having(fields.TILE), command[fields.TILE] * per_row, 0)

        def counted(times: int, *then: Value) -> Value:
            return If(count == times - 1, NextValue(count, 0), *then).Else(
                NextValue(count, count + 1)
            )

        fills, fetches_d, beats, in_flight, has_ended = (
            Signal(name=name) for name in ("fills", "fetches_d", "beats", "in_flight", "has_ended")
        )
        next_row = [NextValue(row, row + 1), NextValue(has_ended, row == last_row)]
        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            NextValue(count, 0),
            NextValue(row, first_row),
            If(self.start, NextState("BEGIN")),
        )
        fsm.act(
            "BEGIN",
            mode.clear.eq(1),
            If(dots, NextState("ADDEND"))
            .Elif(spreads | loads, NextState("FILL"))
            .Else(NextState("BEAT")),
        )
        fsm.act("ADDEND", fetches_d.eq(1), If(read.ready, NextState("STREAM")))
        fsm.act(
            "FILL",
            fills.eq(1),
            If(
                read.ready,
                If(loads, next_row),
                counted(width, If(loads, NextState("BEAT")).Else(NextState("STREAM"))),
            ),
        )
        fsm.act(
            "STREAM", feed.enable.eq(1), beats.eq(feed.valid), If(feed.done, NextState("SETTLE"))
        )
        fsm.act(
            "BEAT",
            beats.eq(1),
            If(extracts, counted(per_row, NextState("SETTLE")))
            .Elif(loads & ~has_ended, NextState("FILL"))
            .Else(NextState("SETTLE")),
        )
        fsm.act(
            "SETTLE",
            If(extracts, NextState("WRITE")).Elif(
                ~in_flight, If(dots | stores, NextState("DRAIN")).Else(NextState("IDLE"))
            ),
        )
        fsm.act(
            "DRAIN",
            mode.drain.eq(1),
            If(dots, counted(width, NextState("WRITE"))).Else(NextState("WRITE")),
        )
        fsm.act(
            "WRITE",
            write.valid.eq(1),
            If(
                write.ready,
                next_row,
                If(dots | (row == last_row), NextState("IDLE"))
                .Elif(stores, NextState("DRAIN"), counted(width, NextState("BEGIN")))
                .Else(NextState("BEAT")),
            ),
        )
        self.sync += If(self.start, beat.eq(first_beat)).Elif(beats, beat.eq(beat + 1))

        # The window shifts upward, so the last group's row is read first.
        self.comb += [
            self.busy.eq(~fsm.ongoing("IDLE")),
            write.register.eq(self.latch("d", command[fields.D])),
            read.valid.eq(fills | fetches_d | feed.wants_row),
            read.register.eq(Mux(fetches_d, write.register, Mux(fills & spreads, b, a))),
            read.row.eq(Mux(feed.enable, feed.row, Mux(loads, row ^ (width - 1), row))),
            mode.preload.eq(self.delay("fills", fills & read.ready, READ_LATENCY)),
            mode.row.eq(read.data),
        ]

        # A beat on its way through the panel and the lanes.
        stages = Signal(_TO_SUMS)
        self.sync += stages.eq(Cat(beats, stages))
        stepping_at = self.delay("stepping_at", beat, _TO_STEP)
        ones = Replicate(Constant(1, COEFFICIENT_BITS), width)
        factors = self.register("factors", len(ones), Mux(feed.enable, feed.entries, ones))
        self.comb += [
            in_flight.eq(stages != 0),
            panel.read_at.eq(Mux(spreads, stepping_at, beat)),
            mode.columns.eq(Cat(*panel.columns)),
            mode.load.eq(stages[0] & (dots | stores)),
            mode.step.eq(stages[_TO_STEP - 1] & ~extracts),
            mode.factors.eq(self.delay("factors", factors, _TO_STEP - 1)),
            mode.replaces.eq(self.register("replaces", 1, self.busy & (spreads | loads))),
            mode.adds_columns.eq(
                self.latch("adds", command.is_("panel_outer") & command[fields.ADDS])
            ),
            panel.writes.eq(stages[-1] & (spreads | loads)),
            panel.write_at.eq(self.delay("write_at", stepping_at, _TO_SUMS - _TO_STEP)),
        ]

        # The row to write. It is zero between writes, so that a store can add to it too.
        line = self.latch("line", command[fields.LINE])
        picked = Cat(Array(split(column))[line] for column in panel.columns)
        totals = zip(split(write.data), split(mode.sums[0]), strict=True)
        self.sync += (
            If(write.granted, write.data.eq(0))
            .Elif(mode.drain, [total.eq(total + part) for total, part in totals])
            .Elif(stages[0] & extracts, write.data.eq(Cat(write.data[len(picked) :], picked)))
            .Elif(
                self.delay("fetches_d", fetches_d & read.ready, READ_LATENCY),
                write.data.eq(read.data),
            )
        )


def _build(site: Site) -> MatrixUnit:
    """Build the unit on the multiplier's lanes, or on lanes of its own if there is none."""
    multiplier, width = site.units.get("multiplier"), site.spec.matrix_width
    lanes = multiplier.lanes if multiplier else Lanes(ROW_COEFFICIENTS * width, False, width)
    matrix = MatrixUnit(site.spec, site.command, lanes, site.wiper)
    if not multiplier:
        matrix.submodules += lanes
    if site.spec.has(choices.Unit.KECCAK):
        running_hash = site.units["hash"]
        matrix.comb += [
            running_hash.sponge.lanes.connect(matrix.feed.sink),
            running_hash.satisfied.eq(matrix.feed.satisfied),
        ]
    # The panel's commands can write beyond n.
    site.wiper.reaches(matrix.start, site.spec.rows - 1)
    return matrix


UNIT = Declaration(
    "matrix", _build, (choices.Unit.MATRIX,), rivals=("multiplier",), has_deep_memory=True
)
