"""Modular exponentiation, the raw RSA operation: see schemes/modexp.h."""

import struct
from collections.abc import Callable

from kemsoc.firmware.kinds.description import Buffer, Coins, Command, Kind, Length, Operation
from kemsoc.firmware.kinds.jobs import Job, Refusal, Result

BYTE_STEP, MOST_BYTES = 32, 512
# Each method's function, in the order in which the serial protocol numbers them.
_FUNCTIONS = {
    "l2r": "modexp_l2r_vartime",
    "r2l": "modexp_r2l_vartime",
    "sliding": "modexp_sliding_vartime",
    "fixed": "modexp",
}
METHODS = tuple(_FUNCTIONS)
DEFAULT_METHOD = "fixed"
PREPARATION = "prepare"

UNSUPPORTED_SIZE = Refusal(-16, 0x90, "modulus", "the size of the modulus is not supported")
EVEN_MODULUS = Refusal(-17, 0x91, "modulus", "the modulus is even")
BASE_OUT_OF_RANGE = Refusal(-18, 0x92, "base", "the base is out of range")
EXPONENT_OUT_OF_RANGE = Refusal(-19, 0x93, "exponent", "the exponent is out of range")

_OPERANDS = ("modulus", "base", "exponent")
_METHOD_AND_LENGTH = struct.Struct("<2H")


def _number(noun: str) -> Buffer:
    return Buffer(noun, lambda _: MOST_BYTES, Length.VARYING, is_secret=True)


def _on_board(job: Job, run: Callable[[Job], Result]) -> Result:
    """A board takes one method a request, with all the operands packed into one payload."""
    result = Result()
    for method in (name for name in METHODS if name in job.operations):
        head = _METHOD_AND_LENGTH.pack(METHODS.index(method), len(job.inputs["modulus"]))
        payload = head + b"".join(job.inputs[name] for name in _OPERANDS)
        reply = run(Job(["serve"], {"request": payload}))
        if reply.refusal:
            return reply
        result.outputs[method] = reply.outputs["result"]
        result.cycles[method], result.random_cycles[method] = reply.cycles["serve"], 0
        result.cycles[PREPARATION] = reply.random_cycles["serve"]
    return result


MODEXP = Kind(
    module=__name__,
    phrase="a modular exponentiation",
    place=20,
    sizes=("modulus",),
    own_buffers={
        **{name: _number(name) for name in _OPERANDS},
        # Each method leaves its result in the buffer of its own name.
        **{name: _number("result") for name in (*METHODS, "result")},
        "request": Buffer(
            "request", lambda _: _METHOD_AND_LENGTH.size + 3 * MOST_BYTES, Length.VARYING
        ),
    },
    operations={
        PREPARATION: Operation("modexp_prepare", (), ("modulus",), "run_prepare", reported=False),
        **{
            method: Operation(function, (method,), _OPERANDS, "run_method")
            for method, function in _FUNCTIONS.items()
        },
        "serve": Operation("", ("result",), ("request",), "run_request", reported=False),
    },
    commands=lambda _: [Command(0x20, ("serve",), Coins.GIVEN)],
    refusals=(
        *(UNSUPPORTED_SIZE, EVEN_MODULUS, BASE_OUT_OF_RANGE, EXPONENT_OUT_OF_RANGE),
        # These two come from run_request in calls.c.
        Refusal(-32, 0x86, "request", "there is no such method"),
        Refusal(-33, 0x88, "request", "the request is too short for its numbers"),
    ),
    headers=("schemes/modexp.h",),
    has_records=False,
    shares_code=True,
    # Software takes longer for 4,096 bits than for any key exchange.
    slowness=2,
    on_board=_on_board,
)
