"""What ACVP's tests of ML-DSA give and ask for."""

from collections.abc import Iterable

from kemsoc.firmware.kinds.signature import fips204
from kemsoc.firmware.kinds.signature.kind import (
    KEY_SEED_BYTES,
    MOST_CONTEXT_BYTES,
    MU_BYTES,
    RND_BYTES,
)
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.formats.acvp_fields import (
    VERDICT,
    Algorithm,
    Json,
    Question,
    flag,
    hex_field,
    key_is_a_seed,
    sized_field,
)
from kemsoc.host.formats.key_files import ML_DSA
from kemsoc.support.errors import UsageError, choose


def _question(fields: Json, scheme: Scheme, function: str, where: str) -> Question:
    """The question's `form` names the pre-hash function, if there is one.

    Only the external interface has a context. In sigVer, a wrong length is no error in the file:
    it makes the signature invalid.
    """
    sizes = {"seed": KEY_SEED_BYTES, "rnd": RND_BYTES, "mu": MU_BYTES, **scheme.sizes}

    def sized(name: str) -> dict[str, bytes]:
        return {name: sized_field(fields, name, where, scheme, sizes[name])}

    def unsized(*names: str) -> dict[str, bytes]:
        return {name: hex_field(fields, name, where) for name in names}

    def one_of(name: str, known: Iterable[str], default: str = "") -> str:
        try:
            return choose(name, str(fields.get(name, default)).lower(), known)
        except UsageError as error:
            cause = error if name in fields else f"field {name} is missing"
            raise UsageError(f"{where}: {cause}") from None

    if function == "keyGen":
        return Question(sized("seed"), {name: sizes[name] for name in ("pk", "sk")})

    # The earliest sets name no interface, and test the internal one.
    form = ""
    if one_of("signatureInterface", ("internal", "external"), "internal") == "internal":
        given = sized("mu") if flag(fields, "externalMu", where, False) else unsized("message")
    else:
        given = unsized("message") | (
            unsized("context") if "context" in fields else {"context": b""}
        )
        if one_of("preHash", ("pure", "prehash"), "pure") != "pure":
            form = one_of("hashAlg", fips204.PREHASHES)
    if function == "sigVer":
        return Question(given | unsized("pk", "signature"), {VERDICT: 0}, form)

    if (length := len(given.get("context", b""))) > MOST_CONTEXT_BYTES:
        raise UsageError(
            f"{where}: field context has {length} bytes, and may have at most {MOST_CONTEXT_BYTES}"
        )
    is_deterministic = flag(fields, "deterministic", where, "rnd" not in fields)
    given |= {"rnd": bytes(RND_BYTES)} if is_deterministic else sized("rnd")
    given |= sized("seed" if key_is_a_seed(fields, where, "sk", ["seed"]) else "sk")
    return Question(given, {"signature": sizes["sig"]}, form)


ALGORITHM = Algorithm(ML_DSA, ("keyGen", "sigGen", "sigVer"), _question)
