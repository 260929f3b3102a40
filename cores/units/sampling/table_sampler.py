"""Sampling by a table of cumulative probabilities."""

from migen import Array, Cat, If, Mux, Replicate, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_BITS, EngineSpec, FunctionalUnit, split
from kemsoc.cores.bits import sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.isa import choices, fields


class TableSampler(FunctionalUnit):
    """Runs `sample_table`, which counts the entries of a table that are below each random word.

    It compares a row of 8 words with one entry a cycle. It always reads the whole table, so its
    duration does not depend on the words. `read` and `write` may stall: a row's last entry is not
    read until the previous row is written.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.read = read = RowPort(spec, "table_read")
        self.write = write = RowPort(spec, "table_write")

        a, b = self.latch("a", command[fields.A]), self.latch("b", command[fields.B])
        last_row = self.latch("last_row", command.last_row)
        last_entry = self.latch("last_entry", (command[fields.ENTRIES] - 1)[: fields.ENTRIES.bits])
        row, entry = Signal(spec.row_bits), Signal.like(last_entry)
        fetching, on_table, closes, owes = (
            Signal(name=name) for name in ("fetching", "on_table", "closes", "owes")
        )
        self.comb += [
            read.valid.eq(fetching & ~(closes & owes)),
            read.register.eq(Mux(on_table, b, a)),
            read.row.eq(Mux(on_table, entry[3:], row)),
            write.register.eq(self.latch("d", command[fields.D])),
            self.busy.eq(fetching | owes),
        ]
        following = self.wire("following", len(entry), Mux(on_table, entry + 1, 0))
        self.sync += [
            If(write.granted, owes.eq(0), write.valid.eq(0), write.row.eq(write.row + 1)),
            If(self.start, fetching.eq(1), row.eq(0), write.row.eq(0)),
            If(
                read.granted,
                entry.eq(following),
                on_table.eq(~closes),
                closes.eq(~closes & (following == last_entry)),
                If(closes, owes.eq(1), row.eq(row + 1), fetching.eq(row != last_row)),
            ),
        ]

        # Three cycles after an entry arrives, it is in the counts.
        words_arrive = self.delay("words_arrive", read.granted & ~on_table, READ_LATENCY)
        words = self.register("words", ROW_BITS, read.data, when=words_arrive)
        column = self.delay("column", entry[:3], READ_LATENCY)
        bound = self.register("bound", COEFFICIENT_BITS, Array(split(read.data))[column])
        compares = self.delay("compares", read.granted & on_table, READ_LATENCY + 1)
        is_complete = self.delay("is_complete", read.granted & closes, READ_LATENCY + 3)
        samples = []
        for word in split(words):
            is_above = compares & (word[1:] > bound)
            step = self.register("step", 2, Cat(is_above, is_above & word[0]))
            count = Signal(len(entry) + 1)
            signed_step = sign_extended(step, len(count))
            self.sync += count.eq(Mux(is_complete, 0, count + signed_step))
            sample = self.register("sample", len(count), count, when=is_complete)
            samples += [sample, Replicate(sample[-1], COEFFICIENT_BITS - len(sample))]
        self.comb += write.data.eq(Cat(*samples))
        self.sync += If(is_complete, write.valid.eq(1))


UNIT = Declaration(
    "table_sampler",
    lambda site: TableSampler(site.spec, site.command),
    (choices.Unit.TABLE_SAMPLER,),
)
