"""Ordering, errors, handshakes and wiping, as emitted Verilog."""

import random

import pytest

from engine_bench import (
    FULL,
    GROUPS,
    LOAD,
    MEDIUM,
    NTT,
    SMALL,
    SMALLEST,
    STORE,
    SVES,
    Program,
    cause_of,
    slow,
)
from engine_twin import Twin
from kemsoc.cores.control.command import instructions
from kemsoc.isa import table
from kemsoc.isa.model.formats import encode
from kemsoc.isa.model.polynomials import prime_inverse
from kemsoc.isa.table import Cause, Format, Hash, Modulus, Port, Property, Unit

SPECS = pytest.mark.parametrize("spec", [MEDIUM, FULL], ids=["core", "full"])
SAMPLE = {"d": 0, "first_row": 0, "last_row": 0, "width": 4, "length": 4}


def offered(spec, choices):
    return [choice for choice in choices if spec.has(*table.units_for(choice))]


def optional_command(twin, spec, d, a, b):
    """One of the commands that need more than the core units, with what must lead up to it."""
    pick, between = twin.random.choice, twin.random.randint
    n, length = twin.model.n, pick([0, between(1, 3 * twin.model.n)])
    groups = {"digits": between(1, 5), "bytes": between(0, 8), "groups": between(1, n)}
    port = pick(list(Port))
    payload = None if port == Port.HASH else twin.random.randbytes(length)
    match pick(["multiply", "invert", "split", "merge", "radix", "round", "compare", "format"]):
        case "multiply" if d not in (a, b):
            twin.ring_prime(n=n, q=4591)
            twin.scale(d=a, a=a, factor=1, modulus=Modulus.THREE)
            twin.multiply(d=d, a=a, b=b, modulus=Modulus.Q)
        case "invert":
            modulus, prime = pick([(Modulus.Q, 4591), (Modulus.THREE, 3)])
            twin.ring_prime(n=n, q=4591)
            twin.scale(d=a, a=a, factor=1, modulus=Modulus.THREE)
            if prime_inverse(twin.model.registers[a], prime):
                twin.invert(d=d, a=a, modulus=modulus)
        case "split" if d != a and port != Port.COMPARE:
            twin.split(d=d, a=a, heads=b & 1, port=port, length=length, payload=payload, **groups)
        case "merge" if d != a:
            twin.hash_init(function=pick(offered(spec, [Hash.SHAKE128, Hash.SHA512, Hash.SHA256])))
            payload = payload if port == Port.COMPARE else None
            twin.merge(d=d, a=a, port=port, length=length, payload=payload, **groups)
        case "radix":
            radices = {name: between(2, 1 << 14) for name in ("radix", "last_radix")}
            twin.radix(last_digits=between(1, 5), last_bytes=between(0, 8), **radices)
        case "round":
            twin.constant(value=between(-32768, 32767))
            twin.scale_high(d=d, a=a, factor=between(-32768, 32767))
        case "compare":
            shape = {"format": Format.BITS_BE, "width": between(1, 16), "length": length + 1}
            expected = encode(twin.model.registers[a], **shape)
            twin.store(a=a, port=Port.COMPARE, count=n, payload=expected, **shape)
            twin.select(d=d, a=a, b=b)
        case "format":
            twin.hash_init(function=Hash.AES256_CTR if spec.has(Unit.AES) else Hash.SHAKE256)
            twin.absorb(length=32, payload=twin.random.randbytes(32))
            shape = {"format": pick(offered(spec, Format)), "width": 2 * between(1, 8), "count": n}
            twin.load(d=d, port=Port.HASH, length=length + 1, **shape)
    twin.ring(n=n, q=4096)


def transform_command(twin, d, a, b):
    """One of the commands of the NTT, SAMPLER and REORDER units."""
    pick, between, n = twin.random.choice, twin.random.randint, twin.model.n
    rows = {"first_row": (first := between(0, n // 8 - 1)), "last_row": between(first, n // 8 - 1)}
    weighed = {"d": d, "a": a, "b": b, "adds": between(0, 1), "weight": between(0, 12288)}
    match pick(["transform", "product", "codec", "uniform", "binomial", "reorder", "roots"]):
        case "transform":
            pick([twin.ntt, twin.ntt_inverse])(**weighed)
        case "product":
            twin.reduce(d=a, a=a, is_signed=1)
            twin.reduce(d=b, a=d, is_signed=0)
            twin.ntt_multiply(d=d, a=a, b=b, adds=between(0, 1))
            twin.combine(**weighed)
        case "codec":
            twin.decompress(d=d, a=a, width=between(1, 13))
            twin.compress(d=b, a=d, width=between(1, 13))
            twin.check_reduced(a=a)
        case "uniform":
            twin.hash_init(function=Hash.SHAKE128)
            twin.store(**STORE | {"a": a, "port": Port.HASH})
            twin.sample_uniform(d=d, width=12, largest=3328, length=between(1, 4 * n), **rows)
            twin.hash_init(function=Hash.SHAKE256)
        case "binomial":
            twin.sample_binomial(d=d, width=2 * between(1, 8), length=between(1, n), **rows)
        case "reorder" if d != a:
            twin.reverse(d=d, a=a)
            twin.repeat(d=a, a=d, period_bits=between(3, 6))
        case "roots":
            set_roots(twin, d, pairs=between(0, 1))


def set_roots(twin, a, pairs=0):
    twin.set_roots(a, 12289, pow(7, 1024 // twin.model.n << pairs, 12289), pairs)


def random_commands(twin, steps, n, spec=MEDIUM):
    """Few registers, so that nearly every command depends on one that is still running."""
    pick = twin.random.choice
    registers = range(5)
    twin.ring(n=n, q=4096)
    twin.hash_init(function=Hash.SHAKE128)
    if transforms := spec.has(Unit.NTT) and n.bit_count() == 1:
        set_roots(twin, 0)
    for register in registers:
        twin.fill_randomly(register)
    for _ in range(steps):
        d, a, b = (pick(registers) for _ in range(3))
        if transforms and pick([False, True]):
            transform_command(twin, d, a, b)
            continue
        if spec.has(Unit.RADIX) and not transforms and pick([False, True]):
            optional_command(twin, spec, d, a, b)
            continue
        count, length = twin.random.randint(1, n), twin.random.randint(1, 3 * n)
        shape = {"width": twin.random.randint(1, 16), "count": count, "length": length}
        port = pick([Port.CPU, Port.HASH])
        payload = twin.random.randbytes(length) if port == Port.CPU else None
        match pick(["multiply", "invert", "vector", "scalar", "load", "hash", "sort", "show"]):
            case "multiply" if d not in (a, b) and spec.has(Unit.MULTIPLIER):
                twin.multiply(d=d, a=a, b=b, modulus=Modulus.Q)
            case "invert" if not transforms and len({x % 2 for x in twin.model.registers[a]}) > 1:
                twin.invert(d=d, a=a, modulus=Modulus.TWO)
            case "vector":
                twin.scale_add(d=d, a=a, factor=count, b=b, modulus=Modulus.WORD)
            case "scalar":
                twin.dot(a=a, b=b)
                twin.place(d=d, index=count - 1)
            case "load":
                twin.load(d=d, format=pick(list(Format)[:3]), port=port, payload=payload, **shape)
            case "hash":
                twin.hash_init(function=Hash.SHAKE256)
                twin.store(a=a, format=Format.BITS, port=Port.HASH, **shape)
                twin.absorb(length=count, payload=twin.random.randbytes(count))
            case "sort" if spec.has(Unit.SORTER):
                twin.sort_load(is_signed=1, port=port, payload=payload, **shape | {"width": 32})
                twin.sort(d=d, width=16)
            case "show":
                twin.show(a)
    for register in registers:
        twin.show(register)


# Seed 0 never stalls the CFU handshake, and the others do.
@pytest.mark.parametrize("seed", [0, 1, *slow(2, 3)])
@pytest.mark.parametrize(
    "spec", [SMALLEST, MEDIUM, FULL, *slow(SMALL)], ids=["smallest", "core", "full", "small"]
)
def test_overlapped_commands_give_the_results_of_running_them_in_order(spec, seed):
    twin = Twin(seed)
    for n in (5, 19, 53, 101):
        random_commands(twin, 400, n, spec)
    twin.check(spec, stall_seed=seed)


@pytest.mark.parametrize("seed", [0, 1, *slow(2)])
@pytest.mark.parametrize("spec", [SMALLEST, FULL, *slow(NTT[8])], ids=lambda spec: spec.butterflies)
def test_overlapped_transforms_give_the_results_of_running_them_in_order(spec, seed):
    twin = Twin(seed)
    for n in (64, 128, 256):
        random_commands(twin, 300, n, spec)
    twin.check(spec, stall_seed=seed)


def test_identify():
    program = Program()
    answers = [program.identify(property=number) for number in (*Property, 200)]
    program.run(SVES)
    units = sum(1 << bit for bit in (8, 11, 20, 28, 29))
    assert [answer() for answer in answers] == [0x4B454D53, 2, units, 8, 8, 2048, 0, 0]


@pytest.mark.parametrize(
    ("spec", "count"), [(SMALLEST, 2), (FULL, 4), pytest.param(NTT[8], 8, marks=pytest.mark.slow)]
)
def test_identify_counts_the_butterflies(spec, count):
    program = Program()
    answer = program.identify(property=Property.BUTTERFLIES)
    program.run(spec)
    assert answer() == count


def test_instructions_are_answered_one_a_cycle():
    program = Program()
    start = program.now()
    for _ in range(100):
        program.status()
    end = program.now()
    program.run()
    assert end() - start() == 101


def ring(program):
    program.ring(n=8, q=2048)


def prime_ring(program):
    program.ring_prime(n=8, q=4591)


def open_comparison(program):
    ring(program)
    program.store(**STORE | {"port": Port.COMPARE})


def open_load(program):
    ring(program)
    program.load(**LOAD)


def open_store(program):
    ring(program)
    program.store(**STORE)


def squeezing(program):
    ring(program)
    program.hash_init(function=Hash.SHAKE128)
    program.load(**LOAD | {"port": Port.HASH})


def long_ring(program):
    program.ring(n=64, q=2)


def rooted(n):
    def prepare(program):
        long_ring(program)
        program.roots(p=3329)
        program.ring(n=n, q=2)

    return prepare


def rooted_then_wiped(program):
    rooted(64)(program)
    program.wipe()
    long_ring(program)


def sampled(program):
    squeezing(program)
    program.sample_uniform(**SAMPLE)


REFUSALS = [
    (None, "put", {}, Cause.NOTHING_TO_PUT),
    (None, "get", {}, Cause.NOTHING_TO_GET),
    (open_load, "get", {}, Cause.NOTHING_TO_GET),
    (open_store, "put", {}, Cause.NOTHING_TO_PUT),
    (open_load, "sync", {}, Cause.TRANSFER_OPEN),
    (open_store, "scale", {}, Cause.TRANSFER_OPEN),
    (open_store, "ring", {"n": 9, "q": 2}, Cause.TRANSFER_OPEN),
    (None, "scale", {}, Cause.NO_RING),
    (None, "ring", {"n": 1, "q": 2}, Cause.BAD_OPERAND),
    (None, "ring", {"n": 1025, "q": 2}, Cause.BAD_OPERAND),
    (None, "ring", {"n": 8, "q": 12}, Cause.BAD_OPERAND),
    (None, "ring", {"n": 8, "q": 0}, Cause.BAD_OPERAND),
    (ring, "multiply", {"d": 1, "a": 1, "b": 2}, Cause.BAD_OPERAND),
    (ring, "multiply", {"d": 2, "a": 1, "b": 2}, Cause.BAD_OPERAND),
    (ring, "scale", {"d": 16}, Cause.BAD_OPERAND),
    (ring, "scale", {"modulus": Modulus.TWO}, Cause.BAD_OPERAND),
    (ring, "pick", {"index": 8}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"count": 9}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"width": 0}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"length": 0}, Cause.BAD_OPERAND),
    (ring, "store", STORE | {"format": Format.MOD3}, Cause.BAD_OPERAND),
    (None, "absorb", {"length": 1}, Cause.HASH_ORDER),
    (None, "squeeze", {"length": 1}, Cause.HASH_ORDER),
    (squeezing, "absorb", {"length": 1}, Cause.HASH_ORDER),
]


REFUSALS_WITH_CORE_UNITS = [
    (None, "ring_prime", {"n": 8, "q": 3}, Cause.UNKNOWN_INSTRUCTION),
    (ring, "split", GROUPS, Cause.UNKNOWN_INSTRUCTION),
    (ring, "constant", {}, Cause.UNKNOWN_INSTRUCTION),
    (ring, "load", LOAD | {"format": Format.THIRDS}, Cause.BAD_OPERAND),
    (ring, "store", STORE | {"format": Format.BITS_BE}, Cause.BAD_OPERAND),
    (ring, "store", STORE | {"port": Port.COMPARE}, Cause.BAD_OPERAND),
    (ring, "invert", {"modulus": Modulus.Q}, Cause.BAD_OPERAND),
    (None, "hash_init", {"function": Hash.SHA512}, Cause.BAD_OPERAND),
    (long_ring, "roots", {"p": 3329}, Cause.UNKNOWN_INSTRUCTION),
    (long_ring, "reverse", {"d": 1}, Cause.UNKNOWN_INSTRUCTION),
    (squeezing, "sample_uniform", SAMPLE, Cause.UNKNOWN_INSTRUCTION),
]
REFUSALS_WITH_ALL_UNITS = [
    (None, "ring_prime", {"n": 8, "q": 4}, Cause.BAD_OPERAND),
    (None, "ring_prime", {"n": 8, "q": 1}, Cause.BAD_OPERAND),
    (None, "ring_prime", {"n": 8, "q": 16385}, Cause.BAD_OPERAND),
    (open_store, "ring_prime", {"n": 8, "q": 3}, Cause.TRANSFER_OPEN),
    (ring, "invert", {"modulus": Modulus.Q}, Cause.BAD_OPERAND),
    (prime_ring, "invert", {"modulus": Modulus.TWO}, Cause.BAD_OPERAND),
    (prime_ring, "scale", {"modulus": Modulus.Q}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"format": Format.BINOMIAL, "width": 5}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"port": Port.COMPARE}, Cause.BAD_OPERAND),
    (open_comparison, "get", {}, Cause.NOTHING_TO_GET),
    (open_comparison, "select", {}, Cause.TRANSFER_OPEN),
    (ring, "radix", {"last_digits": 1, "radix": 1, "last_radix": 2}, Cause.BAD_OPERAND),
    (ring, "split", GROUPS | {"a": 0}, Cause.BAD_OPERAND),
    (ring, "split", GROUPS | {"digits": 6}, Cause.BAD_OPERAND),
    (ring, "merge", GROUPS | {"bytes": 9}, Cause.BAD_OPERAND),
    (ring, "merge", GROUPS | {"groups": 9}, Cause.BAD_OPERAND),
    (ring, "split", GROUPS | {"port": Port.HASH}, Cause.HASH_ORDER),
    (squeezing, "merge", GROUPS | {"port": Port.HASH}, Cause.HASH_ORDER),
    (None, "roots", {"p": 3329}, Cause.NO_RING),
    (long_ring, "roots", {"p": 2048}, Cause.BAD_OPERAND),
    (long_ring, "roots", {"p": 16001}, Cause.BAD_OPERAND),
    (long_ring, "ntt", {}, Cause.NO_ROOTS),
    (rooted_then_wiped, "check_reduced", {}, Cause.NO_ROOTS),
    (rooted(32), "ntt", {}, Cause.BAD_OPERAND),
    (rooted(192), "ntt_multiply", {}, Cause.BAD_OPERAND),
    (rooted(64), "combine", {"weight": 16001}, Cause.BAD_OPERAND),
    (rooted(64), "compress", {"width": 14}, Cause.BAD_OPERAND),
    (rooted(64), "decompress", {"width": 0}, Cause.BAD_OPERAND),
    (rooted(65), "reverse", {"d": 1}, Cause.BAD_OPERAND),
    (long_ring, "reverse", {"d": 1, "a": 1}, Cause.BAD_OPERAND),
    (long_ring, "repeat", {"d": 1, "period_bits": 7}, Cause.BAD_OPERAND),
    (long_ring, "tally", {"d": 1, "period_bits": 2}, Cause.BAD_OPERAND),
    (ring, "sample_binomial", SAMPLE, Cause.HASH_ORDER),
    (sampled, "sample_uniform", SAMPLE, Cause.HASH_ORDER),
    (sampled, "squeeze", {"length": 1}, Cause.HASH_ORDER),
    (sampled, "absorb", {"length": 1}, Cause.HASH_ORDER),
    (squeezing, "sample_uniform", SAMPLE | {"first_row": 1}, Cause.BAD_OPERAND),
    (squeezing, "sample_uniform", SAMPLE | {"last_row": 1}, Cause.BAD_OPERAND),
    (squeezing, "sample_uniform", SAMPLE | {"length": 0}, Cause.BAD_OPERAND),
    (squeezing, "sample_binomial", SAMPLE | {"width": 5}, Cause.BAD_OPERAND),
]


@pytest.mark.parametrize(
    ("spec", "prepare", "name", "fields", "cause"),
    [(MEDIUM, *case) for case in REFUSALS + REFUSALS_WITH_CORE_UNITS]
    + [(FULL, *case) for case in REFUSALS + REFUSALS_WITH_ALL_UNITS],
)
def test_a_refusal_is_immediate_and_sticks_until_a_wipe(spec, prepare, name, fields, cause):
    program = Program()
    program.sync()
    if prepare:
        prepare(program)
    before = program.status()
    place = len(program.requests)
    getattr(program, name)(**fields)
    program.raw(1023)
    status, wiped = program.status(), program.wipe()
    program.run(spec)
    assert cause_of(before()) == Cause.NONE
    assert program.cycles[place] == program.cycles[place - 1] + 1
    assert cause_of(status()) == cause_of(wiped()) == cause
    assert table.STATUS_CULPRIT.extract(status(), 0) == table.BY_NAME[name].function_id


def test_reserved_bits_are_refused():
    program, statuses = Program(), []
    function_id, rs1, rs2 = table.BY_NAME["shift"].encode(d=1, a=2)
    for bit in (*range(16, 32), *range(32, 64)):
        ring(program)
        program.raw(function_id, rs1 | (1 << bit) % (1 << 32), rs2 | (1 << bit) >> 32)
        statuses.append(program.wipe())
    program.run()
    assert {cause_of(status()) for status in statuses} == {Cause.BAD_OPERAND}


def test_a_build_refuses_the_units_that_it_lacks():
    program, statuses = Program(), []
    for name, fields in (
        ("invert", {"modulus": 1}),
        ("multiply", {"d": 1}),
        ("sort", {"width": 2}),
    ):
        ring(program)
        getattr(program, name)(**fields)
        statuses.append(program.wipe())
    program.run(SVES)
    assert {cause_of(status()) for status in statuses} == {Cause.UNKNOWN_INSTRUCTION}


@SPECS
@pytest.mark.parametrize("prepare", [None, ring, open_load, open_store])
def test_all_1024_ids_get_one_answer(spec, prepare):
    generator, program, statuses = random.Random(1), Program(), {}
    for function_id in range(1024):
        if prepare:
            prepare(program)
        program.raw(function_id, generator.getrandbits(32), generator.getrandbits(32))
        statuses[function_id] = program.status()
        # A bare wipe would be refused after an instruction of a call.
        program.raw(table.BY_NAME["wipe"].function_id ^ table.IN_CALL)
    program.run(spec, stall_seed=3)
    unknown = {
        i for i, status in statuses.items() if cause_of(status()) == Cause.UNKNOWN_INSTRUCTION
    }
    known = {row.function_id ^ flip for row in instructions(spec) for flip in (0, table.IN_CALL)}
    assert unknown == set(range(1024)) - known


@SPECS
@pytest.mark.parametrize("seed", [1, 2, *slow(3, 4)])
def test_the_engine_survives_misuse_wipes_and_resets_in_mid_operation(spec, seed):
    twin, sizes = Twin(seed), [53, 64] if spec.has(Unit.NTT) else [53]
    for _ in range(40):
        victim = Twin(twin.random.random())
        random_commands(victim, 30, twin.random.choice(sizes), spec)
        requests = victim.program.requests[: twin.random.randrange(len(victim.program.requests))]
        for function_id, rs1, rs2 in requests:
            if twin.random.random() < 0.97:
                damage = (twin.random.random() < 0.05) << twin.random.randrange(32)
                twin.program.raw(function_id, rs1 ^ damage, rs2 ^ damage >> 26)
        if twin.random.random() < 0.5:
            twin.program.reset(after=twin.random.randrange(50))
        else:
            twin.program.wipe()
        twin.model = type(twin.model)()
        random_commands(twin, 10, twin.random.choice([19, *sizes[1:]]), spec)
    twin.check(spec, stall_seed=seed)


def _use_optional_units(program, data, n):
    program.ring_prime(n=n, q=4591)
    program.write(1, [data.randint(-2295, 2295) for _ in range(n)])
    program.multiply(d=2, a=1, b=0, modulus=Modulus.Q)
    program.invert(d=3, a=1, modulus=Modulus.Q)
    program.invert(d=1, a=0, modulus=Modulus.THREE)
    program.scale_high(d=0, a=2, factor=12345)
    program.radix(last_digits=5, last_bytes=8, radix=6144, last_radix=99)
    shape = {"digits": 5, "bytes": 8, "groups": n // 5, "length": n}
    program.merge(d=1, a=2, port=Port.COMPARE, **shape)
    program.send(data.randbytes(n))
    for function in (Hash.SHA512, Hash.SHA256, Hash.AES256_CTR):
        program.hash_init(function=function)
        program.merge(d=1, a=2, port=Port.HASH, **shape | {"length": 32})
        program.split(d=2, a=0, heads=1, port=Port.HASH, **shape)
    program.load_bytes(1, data.randbytes(4 * n), n, format=Format.THIRDS)


def _use_transforms(program, data):
    """Only register 0 and 1, so that the wipe must sweep deeper than the registers need."""
    program.ring(n=1024, q=2)
    program.load_bytes(0, data.randbytes(2048), 1024)
    program.hash_init(function=Hash.SHAKE128)
    program.store(**STORE | {"port": Port.HASH})
    program.sample_binomial(d=1, last_row=127, width=16, length=2048)
    # A sampler that rejects nothing takes the same time on all data.
    program.sample_uniform(d=1, first_row=5, last_row=99, width=16, largest=65535, length=9999)
    for pairs in (0, 1):
        program.roots(a=0, pairs=pairs, p=12289)
        program.check_reduced(a=0)
        program.reverse(d=1, a=0)
        program.ntt_multiply(d=0, a=0, b=1, adds=1)
        program.tally(d=1, a=0, period_bits=8, centre=6144, threshold=12289)
        program.compress(d=1, a=0, width=11)
        program.ntt_inverse(d=0, a=0, b=1, adds=1, weight=99)


def _state_after(spec, seed, ending):
    """The same commands on different data."""
    data, program = random.Random(seed), Program()
    program.ring(n=701, q=8192)
    for register in (0, 7, 15):
        program.load_bytes(register, data.randbytes(1402), 701)
    program.multiply(d=3, a=0, b=7, modulus=Modulus.Q)
    program.invert(d=4, a=15, modulus=Modulus.THREE)
    program.sort_load(width=32, port=Port.CPU, count=700, length=2800)
    program.send(data.randbytes(2800))
    program.sort(d=5, width=16)
    program.write(6, [seed])
    program.check_bound(a=6, bound=0)
    program.dot(a=3, b=5)
    program.hash_init(function=Hash.SHAKE256)
    program.store(a=3, format=Format.TRITS, width=8, port=Port.HASH, count=700, length=140)
    program.squeeze(length=99)
    program.receive(99)
    program.read(4, 701)
    if spec.has(Unit.RADIX):
        _use_optional_units(program, data, 67)
        _use_transforms(program, data)
        program.ring_prime(n=701, q=4591)
    ending(program, data)
    return program.run(spec, inspect=True)


def _abandon_work(program, _data):
    program.multiply(d=9, a=0, b=7, modulus=Modulus.Q)
    program.invert(d=10, a=0, modulus=Modulus.TWO)
    program.store(**STORE | {"count": 701, "length": 1402})
    program.idle(300)
    program.wipe()


def _abandon_optional_work(program, _data):
    program.sync()
    program.ring_prime(n=701, q=4591)
    program.multiply(d=9, a=0, b=7, modulus=Modulus.Q)
    program.invert(d=10, a=0, modulus=Modulus.Q)
    program.split(**GROUPS | {"d": 11, "heads": 1, "groups": 700, "length": 0})
    program.idle(4500)
    program.wipe()


def _invert_low_registers_only(program, data):
    """A wipe sweeps no further than was written, which must include the inverter's memories."""
    program.wipe()
    program.ring_prime(n=701, q=4591)
    program.write(0, [data.randint(-2295, 2295) for _ in range(701)])
    program.invert(d=0, a=0, modulus=Modulus.Q)
    program.idle(9000)
    program.wipe()


def _abandon_transforms(program, data):
    program.wipe()
    _use_transforms(program, data)
    program.sync()
    program.ntt(d=1, a=1, weight=1)
    program.hash_init(function=Hash.SHAKE128)
    program.store(**STORE | {"port": Port.HASH})
    program.reverse(d=2, a=0)
    program.sample_binomial(d=3, last_row=127, width=16, length=2048)
    program.idle(600)
    program.wipe()


def _set_roots_beyond_what_was_written(program, data):
    program.wipe()
    program.ring(n=64, q=2)
    program.load_bytes(0, data.randbytes(128), 64)
    program.ring(n=1024, q=2)
    program.roots(a=0, p=12289)
    program.sync()
    program.wipe()


def _by_a_reset(abandon):
    """The same ending with a reset in place of its last wipe."""

    def reset_in_mid_operation(program, data):
        abandon(program, data)
        program.requests.pop()
        program.reset()

    return reset_in_mid_operation


def _wipe_when_done(program, _data):
    program.sync()
    program.wipe()


_ENDINGS = (_wipe_when_done, lambda p, _: p.reset())
_OPTIONAL_ENDINGS = (
    *(_abandon_optional_work, _invert_low_registers_only),
    *(_abandon_transforms, _set_roots_beyond_what_was_written),
    *map(_by_a_reset, (_abandon_optional_work, _abandon_transforms)),
)


@pytest.mark.parametrize(
    ("spec", "ending"),
    [(MEDIUM, end) for end in (*_ENDINGS, _abandon_work, _by_a_reset(_abandon_work))]
    # An inspectable engine with every unit takes minutes to build.
    + [pytest.param(FULL, end, marks=pytest.mark.slow) for end in (*_ENDINGS, *_OPTIONAL_ENDINGS)],
)
def test_no_flip_flop_or_memory_depends_on_the_data_after_a_wipe_or_reset(spec, ending):
    first, second = (_state_after(spec, seed, ending) for seed in (0, 1))
    assert first.cycles == second.cycles
    assert [name for name in first.state if first.state[name] != second.state[name]] == []


@pytest.mark.slow
@pytest.mark.parametrize("butterflies", [2, 8])
def test_a_wipe_clears_the_transform_memories_of_every_shape(butterflies):
    first, second = Program(), Program()
    for seed, program in enumerate((first, second)):
        _abandon_transforms(program, random.Random(seed))
        program.run(NTT[butterflies], inspect=True)
    assert first.cycles == second.cycles
    assert [name for name in first.state if first.state[name] != second.state[name]] == []


@pytest.mark.parametrize("spec", [MEDIUM, pytest.param(FULL, marks=pytest.mark.slow)])
def test_without_a_wipe_the_data_shows_in_every_memory(spec):
    first, second = (_state_after(spec, seed, lambda p, _: p.sync()).state for seed in (0, 1))
    differing = {name.rpartition(".")[2] for name in first if first[name] != second[name]}
    assert {"bank0", "bank3", "keys0", "v", "lane0_window"} <= differing
    assert {"fv", "gw"} <= differing or not spec.has(Unit.PRIME_INVERTER)
    assert {"roots", "scratch0", "scratch1"} <= differing or not spec.has(Unit.NTT)
