"""The unit through which the other units' bytes leave as payload."""

from litex.soc.interconnect import stream

from kemsoc.cores.base import FunctionalUnit
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT, WORD_LAYOUT


class Outlet(FunctionalUnit):
    """Passes one command's bytes from `sink` to `source`, as the words for `get`.

    It is a unit so that the dispatcher keeps the payload of different units in order.
    """

    def __init__(self) -> None:
        super().__init__()
        self.sink = sink = stream.Endpoint(BYTES_LAYOUT)
        self.source = stream.Endpoint(WORD_LAYOUT)
        self.comb += sink.connect(self.source, omit={"size"})
        self.busy_until(sink.valid & sink.ready & sink.last)


UNIT = Declaration("outlet", lambda site: Outlet(), only_relays=True)
