"""Random commands overlap in the engine, yet give the results of running them in order."""

import pytest

from benches.engine_bench import FULL, MEDIUM, NTT, SMALL, SMALLEST, STORE, Program, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Format, Hash, Modulus, Port, Unit, units_for
from kemsoc.isa.model.formats import encode
from kemsoc.isa.model.polynomials import prime_inverse

SPECS = pytest.mark.parametrize("spec", [MEDIUM, FULL], ids=["core", "full"])


def offered(spec, choices):
    return [choice for choice in choices if spec.has(*units_for(choice))]


def optional_command(both, spec, d, a, b):
    """One of the commands that need more than the core units, with what must lead up to it."""
    pick, between = both.random.choice, both.random.randint
    n, length = both.model.n, pick([0, between(1, 3 * both.model.n)])
    groups = {"digits": between(1, 5), "bytes": between(0, 8), "groups": between(1, n)}
    port = pick(list(Port))
    payload = None if port == Port.HASH else both.random.randbytes(length)
    match pick(["multiply", "invert", "split", "merge", "radix", "round", "compare", "format"]):
        case "multiply" if d not in (a, b):
            both.ring_prime(n=n, q=4591)
            both.scale(d=a, a=a, factor=1, modulus=Modulus.THREE)
            both.multiply(d=d, a=a, b=b, modulus=Modulus.Q)
        case "invert":
            modulus, prime = pick([(Modulus.Q, 4591), (Modulus.THREE, 3)])
            both.ring_prime(n=n, q=4591)
            both.scale(d=a, a=a, factor=1, modulus=Modulus.THREE)
            if prime_inverse(both.model.registers[a], prime):
                both.invert(d=d, a=a, modulus=modulus)
        case "split" if d != a and port != Port.COMPARE:
            both.split(d=d, a=a, heads=b & 1, port=port, length=length, payload=payload, **groups)
        case "merge" if d != a:
            both.hash_init(function=pick(offered(spec, [Hash.SHAKE128, Hash.SHA512, Hash.SHA256])))
            payload = payload if port == Port.COMPARE else None
            both.merge(d=d, a=a, port=port, length=length, payload=payload, **groups)
        case "radix":
            radices = {name: between(2, 1 << 14) for name in ("radix", "last_radix")}
            both.radix(last_digits=between(1, 5), last_bytes=between(0, 8), **radices)
        case "round":
            both.constant(value=between(-32768, 32767))
            both.scale_high(d=d, a=a, factor=between(-32768, 32767))
        case "compare":
            shape = {"format": Format.BITS_BE, "width": between(1, 16), "length": length + 1}
            expected = encode(both.model.registers[a], **shape)
            both.store(a=a, port=Port.COMPARE, count=n, payload=expected, **shape)
            both.select(d=d, a=a, b=b)
        case "format":
            both.hash_init(function=Hash.AES256_CTR if spec.has(Unit.AES) else Hash.SHAKE256)
            both.absorb(length=32, payload=both.random.randbytes(32))
            shape = {"format": pick(offered(spec, Format)), "width": 2 * between(1, 8), "count": n}
            both.load(d=d, port=Port.HASH, length=length + 1, **shape)
    both.ring(n=n, q=4096)


def transform_command(both, d, a, b):
    """One of the commands of the NTT, SAMPLER and REORDER units."""
    pick, between, n = both.random.choice, both.random.randint, both.model.n
    rows = {"first_row": (first := between(0, n // 8 - 1)), "last_row": between(first, n // 8 - 1)}
    weighed = {"d": d, "a": a, "b": b, "adds": between(0, 1), "weight": between(0, 12288)}
    match pick(["transform", "product", "codec", "uniform", "binomial", "reorder", "roots"]):
        case "transform":
            pick([both.ntt, both.ntt_inverse])(**weighed)
        case "product":
            both.reduce(d=a, a=a, is_signed=1)
            both.reduce(d=b, a=d, is_signed=0)
            both.ntt_multiply(d=d, a=a, b=b, adds=between(0, 1))
            both.combine(**weighed)
        case "codec":
            both.decompress(d=d, a=a, width=between(1, 13))
            both.compress(d=b, a=d, width=between(1, 13))
            both.check_reduced(a=a)
        case "uniform":
            both.hash_init(function=Hash.SHAKE128)
            both.store(**STORE | {"a": a, "port": Port.HASH})
            both.sample_uniform(d=d, width=12, largest=3328, length=between(1, 4 * n), **rows)
            both.hash_init(function=Hash.SHAKE256)
        case "binomial":
            both.sample_binomial(d=d, width=2 * between(1, 8), length=between(1, n), **rows)
        case "reorder" if d != a:
            both.reverse(d=d, a=a)
            both.repeat(d=a, a=d, period_bits=between(3, 6))
        case "roots":
            set_roots(both, d, pairs=between(0, 1))


def set_roots(both, a, pairs=0):
    both.set_roots(a, 12289, pow(7, 1024 // both.model.n << pairs, 12289), pairs)


def random_commands(both, steps, n, spec=MEDIUM):
    """Few registers, so that most commands depend on one that is still running or waiting."""
    pick = both.random.choice
    registers = range(pick([4, 5, 8]))
    both.ring(n=n, q=4096)
    both.hash_init(function=Hash.SHAKE128)
    if transforms := spec.has(Unit.NTT) and n.bit_count() == 1:
        set_roots(both, 0)
    for register in registers:
        both.fill_randomly(register)
    for _ in range(steps):
        d, a, b = (pick(registers) for _ in range(3))
        if transforms and pick([False, True]):
            transform_command(both, d, a, b)
            continue
        if spec.has(Unit.RADIX) and not transforms and pick([False, True]):
            optional_command(both, spec, d, a, b)
            continue
        count, length = both.random.randint(1, n), both.random.randint(1, 3 * n)
        shape = {"width": both.random.randint(1, 16), "count": count, "length": length}
        port = pick([Port.CPU, Port.HASH])
        payload = both.random.randbytes(length) if port == Port.CPU else None
        match pick(["multiply", "invert", "vector", "scalar", "load", "hash", "sort", "show"]):
            case "multiply" if d not in (a, b) and spec.has(Unit.MULTIPLIER):
                both.multiply(d=d, a=a, b=b, modulus=Modulus.Q)
            case "invert" if not transforms and len({x % 2 for x in both.model.registers[a]}) > 1:
                both.invert(d=d, a=a, modulus=Modulus.TWO)
            case "vector":
                both.scale_add(d=d, a=a, factor=count, b=b, modulus=Modulus.WORD)
            case "scalar":
                both.dot(a=a, b=b)
                both.place(d=d, index=count - 1)
            case "load":
                both.load(d=d, format=pick(list(Format)[:3]), port=port, payload=payload, **shape)
            case "hash":
                both.hash_init(function=Hash.SHAKE256)
                both.store(a=a, format=Format.BITS, port=Port.HASH, **shape)
                both.absorb(length=count, payload=both.random.randbytes(count))
            case "sort" if spec.has(Unit.SORTER):
                both.sort_load(is_signed=1, port=port, payload=payload, **shape | {"width": 32})
                both.sort(d=d, width=16)
            case "show":
                both.show(a)
    for register in registers:
        both.show(register)


def lockstep(spec, seed):
    """Seed 0 moves each payload at once and never stalls. The others run ahead, and stall."""
    return Lockstep(seed, runs_ahead=seed > 0, has_mover=seed > 0 and spec.has(Unit.MOVER))


# The order in which commands start depends on when they and their payload arrive.
@pytest.mark.parametrize("seed", [0, 1, *slow(2, 3)])
@pytest.mark.parametrize(
    "spec", [SMALLEST, MEDIUM, FULL, *slow(SMALL)], ids=["smallest", "core", "full", "small"]
)
def test_overlapped_commands_give_the_results_of_running_them_in_order(spec, seed):
    both = lockstep(spec, seed)
    for n in (5, 19, 53, 101):
        random_commands(both, 400, n, spec)
    both.check(spec, stall_seed=seed)


@pytest.mark.parametrize("seed", [0, 1, *slow(2)])
@pytest.mark.parametrize("spec", [SMALLEST, FULL, *slow(NTT[8])], ids=lambda spec: spec.butterflies)
def test_overlapped_transforms_give_the_results_of_running_them_in_order(spec, seed):
    both = lockstep(spec, seed)
    for n in (64, 128, 256):
        random_commands(both, 300, n, spec)
    both.check(spec, stall_seed=seed)


@pytest.mark.parametrize("spec", [SMALLEST, MEDIUM], ids=["smallest", "core"])
def test_a_command_passes_those_that_wait_unless_it_shares_a_register_or_a_unit(spec):
    def cycles_until_stored(source, also=lambda program: None):
        program = Program()
        program.ring(n=251, q=2048)
        start = program.now()
        program.invert(d=1, a=0, modulus=Modulus.THREE)
        program.scale(d=2, a=1, factor=1, modulus=Modulus.WORD)
        also(program)
        program.read(source, 2)
        program.run(spec)
        return program.cycles[-2] - start()

    def by_the_same_unit(program):
        program.scale(d=3, a=4, factor=1, modulus=Modulus.WORD)

    assert cycles_until_stored(3) < 40
    assert cycles_until_stored(2) > 2000
    assert cycles_until_stored(3, by_the_same_unit) > 2000


def test_streams_go_on_beside_arithmetic_that_reads_a_row_in_every_cycle():
    def cycles_of(*work):
        program = Program()
        program.ring(n=1024, q=2048)
        start = program.now()
        for each in work:
            each(program)
        end = program.now()
        program.run(MEDIUM)
        return end() - start()

    def adding(program):
        for _ in range(4):
            program.scale_add(d=0, a=1, b=2, factor=1, modulus=Modulus.WORD)

    def storing(program):
        program.store(**STORE | {"a": 3, "count": 1024, "length": 2048})
        program.store(**STORE | {"a": 4, "count": 1024, "length": 2048})
        program.receive(4096)

    assert cycles_of(adding, storing) < 1.2 * max(cycles_of(adding), cycles_of(storing))


@SPECS
@pytest.mark.parametrize("seed", [1, 2, *slow(3, 4)])
def test_the_engine_survives_misuse_wipes_and_resets_in_mid_operation(spec, seed):
    both, sizes = Lockstep(seed), [53, 64] if spec.has(Unit.NTT) else [53]
    for _ in range(40):
        victim = Lockstep(both.random.random())
        random_commands(victim, 30, both.random.choice(sizes), spec)
        requests = victim.program.requests[: both.random.randrange(len(victim.program.requests))]
        for function_id, rs1, rs2 in requests:
            if both.random.random() < 0.97:
                damage = (both.random.random() < 0.05) << both.random.randrange(32)
                both.program.raw(function_id, rs1 ^ damage, rs2 ^ damage >> 26)
        if both.random.random() < 0.5:
            both.program.reset(after=both.random.randrange(50))
        else:
            both.program.wipe()
        both.model = type(both.model)()
        random_commands(both, 10, both.random.choice([19, *sizes[1:]]), spec)
    both.check(spec, stall_seed=seed)
