"""ACVP's tests of ML-KEM, run on the simulated SoC."""

from collections.abc import Callable, Sequence
from functools import partial

from kemsoc.bench import campaign
from kemsoc.firmware.catalogue import equipped
from kemsoc.host.acvp_files import VERDICT, Answers, Case
from kemsoc.host.key_files import FAILED_CHECKS
from kemsoc.sim.job import Job, Outcome, job_firmware, run_job
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError
from kemsoc.support.parallel import Observer, Task, run_tasks


def answer_all(design: Design, cases: Sequence[Case], observer: Observer) -> list[Answers]:
    images = {scheme: job_firmware(design, scheme) for scheme in {case.scheme for case in cases}}
    campaign.build_simulators([equipped(design, scheme) for scheme in images], observer)

    def run(case: Case, job: Job) -> Outcome:
        return run_job(design, case.scheme, job, images[case.scheme])

    tasks = [Task(case.label, partial(_answer, case, partial(run, case))) for case in cases]
    return run_tasks(f"Running ML-KEM on {design.label}", tasks, observer)


def _answer(case: Case, run: Callable[[Job], Outcome]) -> Answers:
    given, sizes = case.given, case.scheme.sizes
    if case.function == "keyGen":
        made = run(Job(["keygen"], {"keygen_coins": given["d"] + given["z"]})).outputs
        return {"ek": made["pk"], "dk": made["sk"]}

    # The API checks a key whenever it uses it, so a key check is an operation on zeros.
    if "ek" in given:
        name, key = "ek", "pk"
        coins = given.get("m", bytes(case.scheme.coin_bytes("encaps")))
        job = Job(["encaps"], {"pk": given["ek"], "encaps_coins": coins})
    else:
        name, key = "dk", "sk"
        job = Job(["decaps"], {"sk": given["dk"], "ct": given.get("c", bytes(sizes["ct"]))})
    if case.function.endswith("KeyCheck"):
        return {VERDICT: len(given[name]) == sizes[key] and not run(job).invalid_key}

    outcome = run(job)
    if outcome.invalid_key:
        raise UsageError(f"{case.label}: field {name} is not valid: {FAILED_CHECKS[key]}")
    made = outcome.outputs
    return {"c": made["ct"], "k": made["ss"]} if key == "pk" else {"k": made["decapsulated"]}
