"""What `bench` measures: each scheme on one design, and with --peer the outside baseline too."""

from collections.abc import Sequence
from functools import partial

from kemsoc.bench.measuring import batches, measure
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.measuring.subject import OURS
from kemsoc.bench.peers import peer
from kemsoc.bench.records import provenance
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.zynq import timing
from kemsoc.soc.design import Design
from kemsoc.support import tools
from kemsoc.support.errors import UsageError


def plans(schemes: Sequence[Scheme], design: Design, with_peer: bool) -> list[batches.Plan]:
    if with_peer and design.is_zynq:
        raise UsageError(
            f"--peer measures the outside baseline on the soft core, and not on {design.coupling}"
        )
    theirs = _peer_plans(schemes, design.config) if with_peer else []
    return theirs + batches.our_plans(schemes, [design])


def records_of(sampled: Sequence[batches.Sampled], times: timing.Model) -> list[Record]:
    measured = [record for item in sampled for record in measure.records(*item, times)]
    ours = [record for record in measured if record["implementation"] == OURS]
    theirs = peer.fastest([record for record in measured if record not in ours])
    # `report --import` may read these records later, in another checkout.
    return ours + [record | provenance.of_peer(record["implementation"]) for record in theirs]


def _peer_plans(schemes: Sequence[Scheme], config: str) -> list[batches.Plan]:
    for scheme in schemes:
        peer.check_exists(scheme)
    tools.require("cargo")
    return [
        (
            f"{scheme.name} of {peer.title(scheme.name)}, {level}",
            partial(peer.subject, scheme, level, config),
        )
        for scheme in schemes
        for level in peer.OPTIMISATIONS
    ]
