"""ACVP's tests of ML-KEM."""

from collections.abc import Callable, Sequence
from functools import partial

from kemsoc.firmware.kinds.jobs import Job, Result
from kemsoc.host.formats.acvp_files import VERDICT, Answers, Case
from kemsoc.host.target import Target
from kemsoc.support.errors import UsageError
from kemsoc.support.parallel import Observer, Task, run_tasks


def answer_all(target: Target, cases: Sequence[Case], observer: Observer) -> list[Answers]:
    tasks = [
        Task(case.label, partial(_answer, case, partial(target.test, case.scheme)))
        for case in cases
    ]
    return run_tasks(f"Running ML-KEM on {target.label}", tasks, observer, target.jobs)


def _answer(case: Case, run: Callable[[Job], Result]) -> Answers:
    given, sizes = dict(case.given), case.scheme.sizes
    if "seed" in given:
        made = run(Job(["keygen"], {"keygen_coins": given["seed"]})).outputs
        if case.function == "keyGen":
            return {"ek": made["pk"], "dk": made["sk"]}
        given["dk"] = made["sk"]

    # The API checks a key whenever it uses it, so a key check is an operation on zeros.
    if "ek" in given:
        name, key = "ek", "pk"
        coins = given.get("m", bytes(case.scheme.coin_bytes("encaps")))
        job = Job(["encaps"], {"pk": given["ek"], "encaps_coins": coins})
    else:
        name, key = "dk", "sk"
        job = Job(["decaps"], {"sk": given["dk"], "ct": given.get("c", bytes(sizes["ct"]))})
    if case.function.endswith("KeyCheck"):
        return {VERDICT: len(given[name]) == sizes[key] and not run(job).refusal}

    outcome = run(job)
    if outcome.refusal:
        raise UsageError(f"{case.label}: field {name} is not valid: {outcome.refusal.reason}")
    made = outcome.outputs
    return {"c": made["ct"], "k": made["ss"]} if key == "pk" else {"k": made["decapsulated"]}
