"""The schemes by name: the built-in ones, and those of the user's families."""

from collections.abc import Iterable

from kemsoc.firmware import family
from kemsoc.firmware.kinds.description import Kind
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.scheme import Scheme
from kemsoc.support.errors import UsageError, choose

OPERATIONS = KEM.reported


def _by_name(earlier: Iterable[Scheme], families: Iterable[family.Family]) -> dict[str, Scheme]:
    taken = {scheme.identifier: scheme for scheme in earlier}
    for scheme in (scheme for item in families for scheme in item.schemes):
        if other := taken.get(scheme.identifier):
            raise UsageError(
                f"{scheme.folder / family.DESCRIPTION}: the name {scheme.name} is taken, "
                f"by {other.name} of {other.folder}"
            )
        taken[scheme.identifier] = scheme
    return {scheme.name: scheme for scheme in taken.values()}


def by_kind(schemes: Iterable[Scheme]) -> dict[Kind, list[Scheme]]:
    """The kinds come in the order in which a board lists them."""
    groups: dict[Kind, list[Scheme]] = {}
    for scheme in sorted(schemes, key=lambda scheme: scheme.kind.place):
        groups.setdefault(scheme.kind, []).append(scheme)
    return groups


# The built-in schemes, which the committed results cover.
SCHEMES = _by_name((), family.built_in())
# A kind needs no entry anywhere: it exists once a scheme names it.
KINDS = tuple(by_kind(SCHEMES.values()))
KEMS = {name: scheme for name, scheme in SCHEMES.items() if scheme.kind is KEM}
DEFAULT_SCHEME = "ntruhrss701"


def all_schemes() -> dict[str, Scheme]:
    """The built-in schemes, and then the user's."""
    return _by_name(SCHEMES.values(), family.users())


def find_scheme(name: str, *kinds: Kind) -> Scheme:
    """The scheme of this name, which must be of one of `kinds` if any are given."""
    known = all_schemes()
    scheme = known[choose("scheme", name, known)]
    if kinds and scheme.kind not in kinds:
        wanted = " or ".join(kind.phrase for kind in kinds)
        raise UsageError(f"{scheme.name} is {scheme.kind.phrase}, and this needs {wanted}")
    return scheme


def find_schemes(names: Iterable[str], *kinds: Kind) -> list[Scheme]:
    return [find_scheme(name, *kinds) for name in dict.fromkeys(names)]
