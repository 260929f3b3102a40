"""The firmware of a bitstream, through the UART pins of the ULX3S's top level in Verilator."""

import contextlib
import hashlib
import json
import os
import random
import resource
import signal
import struct
import subprocess
import sys

import psutil
import pytest
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768

from kemsoc.boards.programs import tables
from kemsoc.boards.programs.self_test import board_firmware
from kemsoc.boards.simulation import simulated
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.toolchain.image import Image
from kemsoc.host import cli
from kemsoc.host.serial.frames import Command, Status
from kemsoc.host.terminal import progress
from kemsoc.sim.job import Job
from kemsoc.soc.design import design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.support import tools
from kemsoc.support.errors import RunError, UsageError
from reference import drbg
from running.on_board import DK, EK, KEY_SEED, PATIENCE, assert_forgotten, client, exchange, frame
from running.on_soc import case, kemsoc
from samples.acvp_samples import vector_sets, with_coefficient
from samples.damage import flipped

NAMES = ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]
ML_KEM = [SCHEMES[name] for name in NAMES]
SMALLEST = ML_KEM[0]
SMALL = design(config="small")
PAINT = b"\xa5"
# Most of a board's cycles go into its UART, so these boards have the fastest line that they take.
# The slow tests that boot a board of their own keep the usual line.
BAUDRATE = 230400
# The instructions `li a0, N` and `ret`.
RETURN_FALSE, RETURN_TRUE = (struct.pack("<2I", n << 20 | 0x513, 0x8067) for n in (0, 1))


def boot(chosen=SMALL, schemes=(SMALLEST,)):
    """Each scheme adds its self-test to the time that a board takes to boot."""
    return simulated.simulated_board(chosen, schemes, lambda line: None)


def assert_known_answer(board, scheme, count=0):
    outputs = board.test(scheme, Job(seed=drbg.kat_seed(count))).outputs
    assert outputs.pop("decapsulated") == outputs["ss"]
    known_answers.check(scheme, count, outputs, "the board")


def serve_command(*names):
    program = (
        "import sys; from kemsoc.boards.simulation import simulated; from kemsoc.host import cli; "
        f"simulated.BAUDRATE = {BAUDRATE}; sys.exit(cli.main())"
    )
    return [sys.executable, "-P", "-c", program, "serve", *names, "--config", "small"]


def reaching(port):
    return "--port", port, "--baudrate", BAUDRATE


def patch_function(monkeypatch, name, code):
    """The boards that boot from now on begin that function of their firmware with `code`."""

    def firmware(*arguments, **options):
        image = Image(board_firmware(*arguments, **options).elf)
        place = image.address(name) - RAM_BASE
        image.memory = image.memory[:place] + code + image.memory[place + len(code) :]
        return image

    monkeypatch.setattr(simulated, "board_firmware", firmware)


@pytest.fixture(autouse=True)
def fast_line(request, monkeypatch):
    if "port" in request.fixturenames or not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(simulated, "BAUDRATE", BAUDRATE)


@pytest.fixture
def no_self_test(monkeypatch):
    """It is nearly all of the time that a board takes to boot."""
    patch_function(monkeypatch, "check_first_answers", RETURN_TRUE)


@pytest.fixture(scope="module")
def served():
    """The port of a board that the module's tests share, and the process of its simulator."""
    arguments = serve_command(*NAMES)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(arguments, **pipes) as server:
        name = server.stdout.readline().strip()
        assert name, server.stderr.read()
        [simulator] = psutil.Process(server.pid).children()
        yield name, simulator
        simulator.resume()
        server.send_signal(signal.SIGTERM)
        printed = server.stderr.read()
    assert "kemsoc si/full, small\nml-kem-512: correct; cycles: keygen" in printed
    assert "self-test passed\n" in printed
    assert not os.path.exists(name)


@pytest.fixture
def port(served):
    """An idle board takes a whole core, so it is paused while other tests run."""
    name, simulator = served
    simulator.resume()
    yield name
    simulator.suspend()


@pytest.fixture
def painted(monkeypatch):
    """The images of the boards that boot with their free RAM filled with PAINT."""
    images = []

    def firmware(*arguments, **options):
        images.append(image := Image(board_firmware(*arguments, **options).elf))
        image.memory = image.memory.ljust(48 * 1024, PAINT)
        return image

    monkeypatch.setattr(simulated, "board_firmware", firmware)
    return images


def test_identity_byte_for_byte(port):
    text = (
        '{"coupling":"si","offload":"full","config":"small","lanes":8,"baseline":"tuned",'
        '"clock_hz":4000000,"simulated":true,"schemes":["ml-kem-512","ml-kem-768","ml-kem-1024"]}'
    )
    assert exchange(port, frame(0x01)) == frame(0x80, b"\1" + text.encode())


def test_bench_checks_a_known_answer_and_says_where_it_ran(port):
    records = json.loads(kemsoc("bench", "ml-kem-1024", *reaching(port), "--json").stdout)
    assert [record["operation"] for record in records] == ["keygen", "encaps", "decaps"]
    for record in records:
        assert (record["source"], record["clock_mhz"]) == ("simulated board", 4)
        assert (record["config"], record["lanes"], record["stack_bytes"]) == ("small", 0, None)
        assert 10_000 < record["cycles"] < 30_000


def test_kat_answers_a_request_and_acvp(port, tmp_path):
    seed = drbg.kat_seed(3)
    (tmp_path / "a.req").write_text(f"count = 3\nseed = {seed.hex()}\n")
    answers = kemsoc("kat", NAMES[0], tmp_path / "a.req", *reaching(port)).stdout
    ek, dk = ML_KEM_512.key_derive(drbg.Drbg(seed).generate(64))
    assert f"pk = {ek.hex().upper()}\nsk = {dk.hex().upper()}\n" in answers

    prompt, results = vector_sets()
    # The next test has a valid decapsulation and a key of ML-KEM-768, which take long to send.
    for side in (prompt, results):
        side["testGroups"] = [group for group in side["testGroups"] if group["tgId"] not in (2, 6)]
    (tmp_path / "prompt.json").write_text(json.dumps(prompt))
    done = kemsoc("kat", "ml-kem", tmp_path / "prompt.json", *reaching(port))
    assert json.loads(done.stdout) == results


def test_keys_from_a_board_work_elsewhere(port, tmp_path):
    def call(operation, *fields, status=0):
        paths = (item for field in fields for item in (f"--{field}", tmp_path / field))
        return kemsoc(operation, NAMES[1], *paths, *reaching(port), status=status).stderr

    assert "on si/full (a simulated board)" in call("keygen", "pk", "sk")
    ek, dk = (tmp_path / "pk").read_bytes(), (tmp_path / "sk").read_bytes()
    call("encaps", "pk", "ct", "ss")
    assert ML_KEM_768.decaps(dk, (tmp_path / "ct").read_bytes()) == (tmp_path / "ss").read_bytes()
    key, ciphertext = ML_KEM_768.encaps(ek)
    (tmp_path / "ct").write_bytes(ciphertext)
    (tmp_path / "ss").unlink()
    call("decaps", "sk", "ct", "ss")
    assert (tmp_path / "ss").read_bytes() == key
    (tmp_path / "pk").write_bytes(with_coefficient(ek, 5, 4000))
    for field in ("ct", "ss"):
        (tmp_path / field).unlink()
    assert "modulus check" in call("encaps", "pk", "ct", "ss", status=2)


def test_what_the_board_is_not_is_named(port):
    lacking = kemsoc("bench", "ntruhrss701", *reaching(port), status=2).stderr
    assert "lacks ntruhrss701: it was built with ml-kem-512, " in lacking
    other = kemsoc("bench", NAMES[0], *reaching(port), "--config", "medium", status=2).stderr
    assert "built with --config small, and not medium" in other


FAULTS = {
    "noise": (random.Random(1).randbytes(300), Status.NOISE),
    "damaged header": (flipped(frame(0x04, EK), 9), Status.DAMAGED),
    "damaged payload": (flipped(frame(0x02, bytes(32)), 20), Status.DAMAGED),
    "half a header": (frame(0x01)[:9], Status.CUT_SHORT),
    "half a payload": (frame(0x04, EK)[:100], Status.CUT_SHORT),
    "absurd length": (frame(0x05, length=2**32 - 1), Status.TOO_LONG),
    "version": (frame(0x01, version=2), Status.UNKNOWN_VERSION),
    "command": (frame(0x7F), Status.UNKNOWN_COMMAND),
    "scheme": (frame(0x03, scheme=3), Status.UNKNOWN_SCHEME),
    "short seed": (frame(0x02, bytes(31)), Status.WRONG_LENGTH),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_request_is_named_and_the_next_one_works(port, fault):
    data, status = FAULTS[fault]
    reply = exchange(port, data)
    assert (reply[3], len(reply)) == (status, 36)
    assert exchange(port, frame(0x02, bytes(32))) == frame(0x80)


def test_noise_before_a_frame_is_skipped(port):
    assert exchange(port, b"\0\xff\xcb" + frame(0x02, bytes(32))) == frame(0x80)


def test_the_client_names_an_oversized_frame(port):
    with client(port) as board:
        with pytest.raises(RunError, match="too long"):
            # One byte more than ML-KEM-1024's secret key and ciphertext.
            board.call(0x05, bytes(3168 + 1568 + 1))
        board.call(Command.SEED, bytes(32))


@pytest.mark.parametrize("baudrate", [115200, pytest.param(460800, marks=pytest.mark.slow)])
def test_a_wrong_baud_rate_is_named_and_the_next_request_works(port, baudrate):
    error = kemsoc("bench", NAMES[0], "--port", port, "--baudrate", baudrate, status=1).stderr
    assert f"at {baudrate} baud" in error and "--baudrate" in error
    with client(port) as board:
        assert board.identity.schemes == NAMES


@pytest.mark.parametrize("count", [case(1, quick=True), case(3, quick=False)])
def test_the_generator_needs_a_seed_follows_its_definition_and_forgets(painted, count):
    def generate(key, length):
        stream = hashlib.shake_256(b"\1" + key).digest(32 + length)
        return stream[:32], stream[32:]

    seeds = [random.Random(n).randbytes(32) for n in range(2)]
    with boot(schemes=ML_KEM[:count]) as running:

        def ask(code, payload=b""):
            reply = exchange(running.port, frame(code, payload))
            return reply[3], reply[24:-20]

        assert ask(0x03)[0] == Status.NOT_SEEDED
        assert ask(0x10, drbg.kat_seed(0))[0] == Status.DONE
        assert ask(0x03)[0] == ask(0x04, EK)[0] == Status.NOT_SEEDED

        mixed = bytes(32)
        for seed in seeds:
            ask(0x02, seed)
            mixed = hashlib.shake_256(b"\0" + mixed + seed).digest(32)
        used, coins = generate(mixed, 64)
        ek, dk = ML_KEM_512.key_derive(coins)
        assert ask(0x03) == (Status.DONE, ek + dk + coins)
        assert ask(0x11, KEY_SEED) == (Status.DONE, EK + DK)
        last, message = generate(used, 32)
        key, ciphertext = ML_KEM_512._encaps_internal(ek, message)
        assert ask(0x04, ek) == (Status.DONE, ciphertext + key)
        ram = running.stop()
    assert last in ram
    # The stack reaches no further than its wipe, and that stays within the RAM that is free.
    free = ram[painted[0].static_bytes : -32]
    assert free.startswith(PAINT * 64)
    assert free.lstrip(PAINT).startswith(bytes(2048))
    assert ram[-16:] == bytes(16), "the FIFO that receives"
    secrets = {"seed": seeds[1], "mixed": mixed, "used": used, "coins": coins, "sk": dk}
    assert_forgotten(ram, secrets | {"message": message, "ss": key})


@pytest.mark.parametrize("whole", [True, False])
def test_a_secret_key_is_forgotten_even_if_its_request_broke_off(no_self_test, whole):
    key, ciphertext = ML_KEM_512._encaps_internal(EK, bytes(32))
    with boot() as running:
        reply = exchange(running.port, frame(0x05, DK + ciphertext)[: None if whole else 2000])
        assert reply[24:-20] == key if whole else reply[3] == Status.CUT_SHORT
        assert_forgotten(running.stop(), {"sk": DK, "ss": key})


def test_a_board_that_crashes_leaves_no_secret_in_a_file(no_self_test, monkeypatch):
    """Its folder is where it could write, and where a core dump goes."""
    folders, start = [], simulated._start
    monkeypatch.setattr(simulated, "_start", lambda *a: folders.append(a[0]) or start(*a))
    with boot() as running:
        before = {path: path.stat().st_mtime_ns for path in folders[0].iterdir()}
        most = resource.getrlimit(resource.RLIMIT_CORE)[1]
        with contextlib.suppress(PermissionError):
            resource.prlimit(running.process.pid, resource.RLIMIT_CORE, (most, most))
        assert exchange(running.port, frame(0x02, KEY_SEED[:32])) == frame(0x80)
        running.process.send_signal(signal.SIGSEGV)
        ending = os.waitid(os.P_PID, running.process.pid, os.WEXITED | os.WNOWAIT)
        assert ending.si_code == os.CLD_KILLED, "and not CLD_DUMPED"
        assert {path: path.stat().st_mtime_ns for path in folders[0].iterdir()} == before
        assert "Segmentation fault" in running.wait()


def test_the_board_ends_when_serve_is_killed(tmp_path):
    arguments = serve_command(NAMES[0])
    # A killed process cannot remove its work folder.
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, env=environment, **pipes) as server:
        assert server.stdout.readline()
        server.kill()
        # The simulator shares this pipe, so it closes only once that has ended too.
        server.communicate(timeout=PATIENCE)


@pytest.fixture
def wrong_digest(monkeypatch):
    """The usual firmware, expecting another first answer."""

    def firmware(*arguments, **options):
        image, digest = board_firmware(*arguments, **options), tables.first_digest(SMALLEST, True)
        return Image(image.elf.replace(digest, bytes(32)))

    monkeypatch.setattr(simulated, "board_firmware", firmware)


def serve_fails(capsys):
    """Return the last line of its errors."""
    assert cli.main(["serve", NAMES[0], "--config", "small"]) == 1
    return capsys.readouterr().err.splitlines()[-1]


def test_serve_ends_if_the_self_test_fails(wrong_digest, capsys):
    assert "failed its self-test" in serve_fails(capsys)


def test_serve_quotes_a_firmware_that_halts(monkeypatch, capsys):
    # A word of zeros is an illegal instruction.
    patch_function(monkeypatch, "main", bytes(4))
    assert "its firmware halted, after printing: trap 0x2 at " in serve_fails(capsys)


@pytest.mark.parametrize("line", ["kemsoc si/full", "Give --port"], ids=["booting", "serving"])
def test_serve_says_that_its_simulator_was_killed(monkeypatch, capsys, request, line):
    if line == "Give --port":
        request.getfixturevalue("no_self_test")
    started, start = [], simulated._start
    monkeypatch.setattr(simulated, "_start", lambda *a: started.append(start(*a)) or started[0])
    monkeypatch.setattr(progress, "say", lambda text: text.startswith(line) and started[0].kill())
    assert "the simulator was killed" in serve_fails(capsys)


def test_serve_names_what_this_computer_lacks_before_it_builds(monkeypatch, capsys):
    monkeypatch.setattr(simulated, "board_firmware", None)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(tools, "version", tools.version.__wrapped__)
    assert "verilator was not found: install" in serve_fails(capsys)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "needs Linux" in serve_fails(capsys)


def test_a_board_that_fails_its_self_test_does_no_work(monkeypatch):
    patch_function(monkeypatch, "check_first_answers", RETURN_FALSE)
    with boot() as running:
        assert exchange(running.port, frame(0x02, bytes(32)))[3] == Status.SELF_TEST_FAILED
        error = kemsoc("bench", NAMES[0], *reaching(running.port), status=1).stderr
    assert "failed its self-test" in error


@pytest.mark.slow
def test_port_sim_boots_its_own_board():
    text = kemsoc("bench", *NAMES, "--port", "sim", "--config", "small").stdout
    assert "ml-kem-768 (si/full, small" in text
    assert "the CPU of a simulated board" in text


def test_software_fits_medium_and_what_cannot_work_is_refused():
    assert board_firmware(design("sw"), ML_KEM, 50_000_000, 115200).static_bytes < 128 * 1024
    with pytest.raises(UsageError, match="small has 49,152"):
        board_firmware(design("sw", config="small"), [SMALLEST], 50_000_000, 115200)
    with pytest.raises(UsageError, match="at most 625,000"):
        board_firmware(SMALL, ML_KEM, 10_000_000, 1_000_000)


@pytest.mark.slow
def test_the_project_that_build_writes_passes_a_known_answer(tmp_path):
    options = ("--config", "small", "--schemes", NAMES[0], "--output-dir", tmp_path)
    kemsoc("build", "--board", "radiona_ulx3s", *options)
    with (
        simulated.boot(tmp_path / "gateware", 50_000_000, 115200, print) as running,
        client(running.port) as board,
    ):
        assert (board.identity.clock_hz, board.identity.simulated) == (50_000_000, False)
        assert_known_answer(board, SMALLEST)


@pytest.mark.slow
def test_instructions_with_memory_operands_in_the_smallest_ram():
    with boot(design("si-mem", config="small"), ML_KEM) as running, client(running.port) as board:
        assert_known_answer(board, ML_KEM[-1])


@pytest.mark.slow
def test_schemes_that_retry_reject_or_keep_a_generator():
    prime, encrypt = SCHEMES["sntrup653"], SCHEMES["ntru-kem-443"]
    with boot(design("dma"), [prime, encrypt]) as running, client(running.port) as board:
        assert_known_answer(board, prime, count=70)  # its first g is refused
        assert_known_answer(board, encrypt)
        for scheme in (prime, encrypt):
            keys = board.operate(scheme, "keygen", {}).outputs
            sent = board.operate(scheme, "encaps", keys).outputs
            assert kem.decapsulate(scheme, keys["sk"], sent["ct"]) == sent["ss"]
        assert board.operate(encrypt, "decaps", keys | {"ct": flipped(sent["ct"], 9)}).rejected

    # NTRUEncrypt's key generation leaves its own generator's key for the next encapsulation.
    with boot(design("dma"), [prime, encrypt]) as running:
        assert exchange(running.port, frame(0x02, bytes(32))) == frame(0x80)
        assert exchange(running.port, frame(0x03, scheme=1))[3] == Status.DONE
        key = hashlib.shake_256(bytes(65)).digest(32)
        stream = hashlib.shake_256(b"\1" + key).digest(64)
        ram = running.stop()
    assert stream[:32] in ram
    assert_forgotten(ram, {"Salsa20's key": stream[32:]})
