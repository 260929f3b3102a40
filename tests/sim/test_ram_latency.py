"""--ram-latency delays each access or burst once, and changes no answer."""

import json
from dataclasses import replace

import pytest

from kemsoc import api
from kemsoc.bench.measuring import comparison, measure
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from running.on_soc import ENGINE_COUPLINGS, case, kemsoc, numbers, run_firmware

SCHEME = "ml-kem-768"


def test_the_cpu_waits_once_for_a_cache_line_and_once_for_each_store():
    (one, two, stores), (slow_one, slow_two, slow_stores) = (
        [cycles for (cycles,) in numbers(run_firmware("cpu/ram_latency.c", ram_latency=latency))]
        for latency in (10, 30)
    )
    assert (slow_one - one, slow_two - two, slow_stores - stores) == (20, 2 * 20, 5 * 20)


@pytest.mark.parametrize("latency", [case(1, quick=False), 30, case(100, quick=False)])
@pytest.mark.parametrize("coupling", ["si-mem", case("dma", quick=False)])
def test_a_send_does_not_overtake_slow_stores(coupling, latency):
    *_, caches, stores = numbers(
        run_firmware("links/mover_faults.c", coupling=coupling, ram_latency=latency)
    )
    assert (caches, stores) == ([0, 1], [0])


def test_bench_records_the_latency_and_the_mover_pays_it_for_each_burst():
    arguments = ("bench", SCHEME, "--coupling", "si-mem", "--json")
    fast = json.loads(kemsoc(*arguments).stdout)[1]
    slow = json.loads(kemsoc(*arguments, "--ram-latency", 30).stdout)[1]
    assert (fast["ram_latency"], slow["ram_latency"]) == (0, 30)
    # A burst has at most 64 bytes, and FIPS 203 gives the sizes of the key and the ciphertext.
    bursts = (1184 + 1088) // 64
    assert slow["unit_cycles"]["mover"] >= fast["unit_cycles"]["mover"] + 30 * bursts
    assert slow["unit_cycles"]["ntt"] == pytest.approx(fast["unit_cycles"]["ntt"], rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)
def test_known_answers_hold_at_odd_and_long_latencies(coupling):
    subject = measure.our_subject(design(coupling), SCHEMES[SCHEME])
    cycles = [
        measure.sample(replace(subject, ram_latency=latency), 0)["keygen"].cycles
        for latency in (0, 1, 3, 200)
    ]
    assert cycles == sorted(set(cycles))


@pytest.mark.slow
def test_a_latency_opens_no_leak():
    fast, slow = (api.leak(SCHEME, coupling="si-mem", ram_latency=n) for n in (0, 10))
    assert [r["verdict"] for r in slow] == [r["verdict"] for r in fast]
    assert {(r["verdict"], r["ram_latency"]) for r in slow} == {("same", 10), ("forced", 10)}


def test_a_speed_up_is_over_software_with_the_same_latency():
    what = {"scheme": SCHEME, "operation": "keygen", "baseline": "tuned", "offload": "none"}
    software = what | {"coupling": "sw", "cycles": 10**9}
    [fast], [slow] = (comparison.with_ratios([software | {"ram_latency": n}]) for n in (0, 10))
    assert fast["baseline_cycles"] < slow["baseline_cycles"] == 10**9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ram-latency", "-1"], "not a whole number from 0 to 1,000"),
        (["--ram-latency", "10", "--port", "sim"], "--ram-latency needs the simulator"),
    ],
)
def test_refusals(arguments, message):
    assert message in kemsoc("bench", SCHEME, *arguments, status=2).stderr


@pytest.mark.parametrize("latency", [-1, 1001, 2.5, "10", True])
def test_the_api_refuses_a_bad_latency(latency):
    with pytest.raises(api.UsageError, match="ram_latency must be a whole number from 0 to 1,000"):
        api.bench(SCHEME, ram_latency=latency)
