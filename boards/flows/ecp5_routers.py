"""nextpnr's routers, and how each is asked to meet the clock."""

import re
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Router:
    """A router's options. It is asked for `margin` times the clock that must be met."""

    options: tuple[str, ...]
    margin: float = 1

    def aimed(self, constraints: str) -> str:
        """An LPF file with its input clocks sped up. nextpnr derives the others from them."""
        aimed, clocks = re.subn(
            r"(?m)^(FREQUENCY .* )([\d.]+)(?= MHz)",
            lambda found: f"{found[1]}{float(found[2]) * self.margin:g}",
            constraints,
        )
        # With no clock sped up, `without_margin` would let a slow design pass.
        assert clocks, "the board constrains no clock"
        return aimed

    def without_margin(self, report: dict[str, Any]) -> dict[str, Any]:
        """nextpnr's report, with the real clocks as its constraints."""
        clocks = {
            name: clock | {"constraint": round(clock["constraint"] / self.margin, 2)}
            for name, clock in report["fmax"].items()
        }
        return report | {"fmax": clocks}


DEFAULT_ROUTER = "router1"
ROUTERS = {
    DEFAULT_ROUTER: Router(("--router", "router1")),
    # router2 gets through congestion that stalls router1, but leaves detours in the critical path
    # unless --tmg-ripup is given. That option stops at zero slack, and its delays are up to 3% too
    # short, hence the margin.
    "router2": Router(("--router", "router2", "--tmg-ripup"), margin=1.03),
}
