"""What all calls of the API share: a lock, the choice of design, warnings and progress."""

import contextlib
import threading
import warnings
from collections.abc import Iterator, Sequence

from kemsoc.api import _arguments as given
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import idle_options
from kemsoc.host.terminal import progress as terminal
from kemsoc.soc.design import TUNED, Design, design
from kemsoc.support.parallel import Observer

# The keywords that may be idle, with their defaults where those are not None.
_DEFAULTS = {
    "config": "medium",
    "baseline": TUNED,
    "driver": TUNED,
    "all_units": False,
    "ram_latency": 0,
}
_TURN = threading.RLock()


@contextlib.contextmanager
def in_turn() -> Iterator[None]:
    """Let one call run at a time, because a failure stops every tool of the process."""
    with _TURN:
        yield


def chosen_design(
    coupling: str,
    offload: str | None,
    config: str,
    lanes: int | None,
    butterflies: int | None,
    baseline: str = TUNED,
    driver: str = TUNED,
) -> Design:
    return design(
        given.text("coupling", coupling),
        None if offload is None else given.text("offload", offload),
        given.text("config", config),
        given.lanes(lanes),
        given.text("baseline", baseline),
        given.text("driver", driver),
        given.butterflies(butterflies),
    )


def warn_of_idle(
    keywords: dict[str, object],
    designs: Sequence[Design],
    schemes: Sequence[Scheme],
    own_firmware: bool = False,
) -> None:
    """A keyword counts as given if it is neither None nor its default."""
    named = [
        name
        for name, value in keywords.items()
        if value is not None and (name not in _DEFAULTS or value != _DEFAULTS[name])
    ]
    idle = idle_options.reasons(named, designs, schemes, own_firmware=own_firmware)
    for name, reason in idle.items():
        warnings.warn(f"{name} changes nothing: {reason}", stacklevel=4)


def observer(progress: bool) -> Observer:
    return terminal.observer() if progress else Observer()
