"""The ports of an exported engine, under what a bus may do to them."""

import pytest

from benches.bus_bench import (
    LANES,
    OKAY,
    RAM_FIRST,
    SLVERR,
    AxiLiteBench,
    Bench,
    WishboneBench,
    address_of,
)
from benches.engine_bench import cause_of
from kemsoc.isa import limits, table
from kemsoc.isa.choices import Cause, Format, Port, Property

pytestmark = pytest.mark.slow

BENCHES = {"wishbone": WishboneBench, "axi-lite": AxiLiteBench}
SOURCE, TARGET, LENGTH = 5, 515, 150
# Without a `ring`, this is refused, which shows in the status.
FAULTY = address_of("store") + 4


@pytest.fixture(params=BENCHES)
def bench(request):
    return BENCHES[request.param]("dma", request.param)


def start_copy(bench, source=SOURCE, target=TARGET):
    """From RAM through a register to RAM."""
    shape = {"format": Format.BITS, "width": 8, "port": Port.CPU, "count": LENGTH, "length": LENGTH}
    bench.post("ring", n=LENGTH, q=256)
    bench.post("load", d=1, **shape)
    bench.post("send", address=RAM_FIRST + source, size=LENGTH)
    bench.post("store", a=1, **shape)
    bench.post("receive", address=RAM_FIRST + target, size=LENGTH)


def check_copy(bench, source=SOURCE, target=TARGET):
    expected = bench.ram[:target] + bench.ram[source:][:LENGTH] + bench.ram[target + LENGTH :]
    start_copy(bench, source, target)
    while not bench.call("wait_moved"):
        pass
    assert bench.ram == expected
    assert cause_of(bench.call("wipe")) == Cause.NONE


def test_bytes_cross_at_any_alignment_under_back_pressure(bench):
    for offset in range(4):
        check_copy(bench, 8 + offset, 600 + 3 * offset)


@pytest.mark.parametrize("lanes", [0, 1, 0b1100, 0b0111])
def test_a_store_of_less_than_a_word_is_ignored(bench, lanes):
    answer = bench.store(FAULTY, 0, lanes)
    assert answer == SLVERR or isinstance(bench, WishboneBench)
    assert cause_of(bench.call("status")) == Cause.NONE
    bench.store(address_of("identify"), Property.LANES, lanes)
    assert bench.call("identify") == limits.MAGIC
    bench.store(FAULTY, 0)
    assert cause_of(bench.call("status")) != Cause.NONE


@pytest.mark.parametrize("stop", ["wipe", "engine_reset", "reset"])
def test_a_transfer_that_is_cut_short_touches_only_its_buffer(bench, stop):
    """The RAM is silent across the cut, and gives its answer only to the next transfer."""
    for delay in range(0, 400, 37):
        before = bytes(bench.ram)
        start_copy(bench)
        bench.idle(delay)
        bench.ram_is_stalled = True
        bench.call("wipe") if stop == "wipe" else bench.reset(stop)
        start_copy(bench, 200, 800)
        bench.idle(20)
        bench.ram_is_stalled = False
        assert cause_of(bench.call("sync")) == Cause.NONE
        assert bench.ram[:TARGET] == before[:TARGET]
        assert bench.ram[TARGET + LENGTH : 800] == before[TARGET + LENGTH : 800]
        assert bench.ram[800:] == before[200:][:LENGTH] + before[800 + LENGTH :]
        bench.ram[200:400] = bench.random.randbytes(200)


def test_an_access_that_waits_is_answered_when_the_engine_is_reset(bench):
    bench.ram_is_stalled = True
    start_copy(bench)
    bench.start_load(address_of("sync"))
    bench.idle(600)
    bench.set(engine_reset=1)
    assert bench.finish_load() == 0
    bench.set(engine_reset=0)
    bench.ram_is_stalled = False
    check_copy(bench)


def test_an_error_of_the_ram_shows_until_a_wipe(bench):
    bench.ram_fails = True
    start_copy(bench)
    assert cause_of(bench.call("sync")) == Cause.BAD_BUFFER
    assert bench.call("identify") == limits.MAGIC
    assert cause_of(bench.call("wipe")) == Cause.BAD_BUFFER
    bench.ram_fails = False
    check_copy(bench)


def test_a_buffer_outside_the_window_is_refused(bench):
    bench.set(ram_end=RAM_FIRST + TARGET + LENGTH - 1)
    before = bytes(bench.ram)
    start_copy(bench)
    bench.idle(1000)
    assert cause_of(bench.call("wipe")) == Cause.BAD_BUFFER and bench.ram == before


@pytest.mark.parametrize("late", ["aw", "w"])
@pytest.mark.parametrize("last_was_write", [False, True])
def test_an_axi_read_does_not_overtake_a_write_that_has_begun(late, last_was_write):
    bench = AxiLiteBench("dma", "axi-lite")
    bench.store(address_of("identify"), 0) if last_was_write else bench.call("status")
    bench.set(s_axi_awaddr=FAULTY, s_axi_wdata=0, s_axi_wstrb=15)
    bench.start_load(address_of("status"))
    bench.offer({"aw": 0, "w": 0, late: 9})
    assert bench.answer("b", "resp") == OKAY
    assert cause_of(bench.finish_load()) != Cause.NONE


@pytest.mark.parametrize("offset", [1, 2, 3])
def test_an_unaligned_axi_access_is_refused_and_issues_nothing(offset):
    bench = AxiLiteBench("dma", "axi-lite")
    assert bench.store(FAULTY + offset, 0) == SLVERR
    bench.start_load(FAULTY + offset)
    bench.offer({"ar": 0})
    assert bench.answer("r", "resp") == SLVERR
    assert cause_of(bench.call("status")) == Cause.NONE


def test_axi_accesses_that_are_offered_before_earlier_answers_are_taken_keep_theirs():
    bench = AxiLiteBench("dma", "axi-lite")
    for lanes in (1, 15):
        bench.set(s_axi_awaddr=address_of("identify"), s_axi_wdata=Property.LANES)
        bench.set(s_axi_wstrb=lanes)
        bench.offer({"aw": 0, "w": 0})
    assert [bench.answer("b", "resp") for _ in range(2)] == [SLVERR, OKAY]
    for _ in range(2):
        bench.start_load(address_of("identify"))
        bench.offer({"ar": 0})
    bench.idle(20)
    assert [bench.answer("r", "data") for _ in range(2)] == [LANES, limits.MAGIC]
    assert bench["s_axi_rdata"] == 0


def test_a_wishbone_load_that_is_given_up_does_not_answer_the_next():
    bench = WishboneBench("dma", "wishbone")
    bench.start_load(address_of("status"))
    assert [bench.cycle("wb_ack") for _ in range(9)] == 9 * [[0]]
    bench.withdraw()
    bench.cycle()
    assert bench.call("identify") == limits.MAGIC


@pytest.mark.parametrize(("name", "waits"), [("send", 1), ("receive", 1), ("status", 0)])
def test_si_mem_names_a_buffer_only_after_the_cpus_stores(name, waits):
    bench = Bench("si-mem", "wishbone")
    bench.idle(600)
    bench.set(cmd_payload_function_id=table.BY_NAME[name].function_id)
    bench.set(cmd_valid=1, rsp_ready=1, stores_pending=1)
    seen = [bench.cycle("cmd_ready", "rsp_valid") for _ in range(20)]
    assert (seen == 20 * [[0, 0]]) == waits
    bench.set(stores_pending=0)
    bench.until("rsp_valid")
