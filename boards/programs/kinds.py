"""What a board's firmware and an export need for the schemes that are not KEMs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kemsoc.boards.programs import encryption, modexp
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.soc.design import Design


class Support(NamedTuple):
    """What one kind of scheme adds. `prefix` names its files and their functions.

    firmware/apps/PREFIX_board.c                 its self-test and serial commands (apps/kinds.h)
    boards/exporting/templates/PREFIX_example.h  `check_PREFIX`, its part of the exported example
    boards/exporting/templates/PREFIX.md.j2      its part of the exported README

    `answers` writes PREFIX_answers.h, which both C files include. `apps` names the further files
    of firmware/apps/ that a board needs. `library` has patterns for the further files under
    firmware/ that an export needs.
    """

    prefix: str
    answers: Callable[[Design, Sequence[Scheme]], str]
    apps: tuple[str, ...]
    library: tuple[str, ...]


_SUPPORT = {
    Kind.EXPONENTIATION: Support("modexp", modexp.answers, ("powers",), ("schemes/modexp.h",)),
    Kind.ENCRYPTION: Support(
        "encryption", encryption.answers, ("encryption",), ("schemes/encrypt.h",)
    ),
}


def kems(schemes: Sequence[Scheme]) -> list[Scheme]:
    return [scheme for scheme in schemes if scheme.kind is Kind.KEM]


def others(schemes: Sequence[Scheme]) -> list[tuple[Support, list[Scheme]]]:
    groups = ((item, [s for s in schemes if s.kind is kind]) for kind, item in _SUPPORT.items())
    return [(item, members) for item, members in groups if members]


def board_order(schemes: Sequence[Scheme]) -> list[Scheme]:
    """The schemes in the order in which a board numbers them."""
    return kems(schemes) + [scheme for _, members in others(schemes) for scheme in members]


def answer_headers(design: Design, schemes: Sequence[Scheme]) -> dict[str, str]:
    return {
        f"{item.prefix}_answers.h": item.answers(design, members)
        for item, members in others(schemes)
    }


def list_header(schemes: Sequence[Scheme]) -> str:
    """The text of other_kinds.h, which gives each kind's first scheme and number of schemes."""
    order = board_order(schemes)
    calls = "".join(
        f" X({item.prefix}, {order.index(members[0])}, {len(members)})"
        for item, members in others(schemes)
    )
    return f"#pragma once\n#define SCHEME_COUNT {len(order)}\n#define OTHER_KINDS(X){calls}\n"
