"""Which coupling took the fewest cycles for one operation, and by how much."""

from collections.abc import Mapping

EXPLANATION = (
    'A winner "by 5%" takes 5% fewer cycles than the runner-up. A lead of a few percent can come '
    "from where the code lies in the cache."
)


def winner(cycles: Mapping[str, int]) -> str:
    """For example "DMA by 7.1%", from the cycles of two or more couplings by name."""
    first, second, *_ = sorted(cycles, key=cycles.__getitem__)
    lead = 1 - cycles[first] / cycles[second]
    if lead == 0:
        return "a tie"
    return f"{first.upper()} by {'<0.1%' if lead < 0.001 else f'{lead:.1%}'}"
