"""Round5 ciphertexts that are damaged, or that are valid and need error correction."""

import itertools
import random

from kemsoc.isa.model.formats import fields
from reference import round5 as model
from samples.damage import flipped

CORRECTING = [name for name, p in model.SETS.items() if p.corrects]


def damaged_ciphertexts(p, ct):
    """A change at each end of u, v and the confirmation, and in the padding behind u and v."""
    v, confirmation = 8 * p.u_bytes, 8 * (len(ct) - p.kappa)
    ends = {0, p.n * p.p_bits - 1, v, v + p.mu * p.t_bits - 1, confirmation, 8 * len(ct) - 1}
    return [flipped(ct, *divmod(bit, 8)) for bit in sorted(ends | {v - 1, confirmation - 1})]


def exchanges_with_errors(p, counts):
    """Valid sk, ct and ss, whose received word has each of these numbers of wrong bits.

    A damaged ciphertext is rejected whatever the decoder does, so the public key takes the noise.
    """
    draw = random.Random(p.n)
    pk, sk = p.keypair(draw.randbytes(3 * p.kappa))
    b, found, noisy = fields(pk[p.kappa :], p.p_bits, p.n), {}, 0
    while not found.keys() >= set(counts):
        noise = [draw.choice([-1, 1]) * (1 << p.p_bits - 6) for _ in range(noisy)]
        pairs = itertools.zip_longest(b, noise, fillvalue=0)
        key, m = (
            pk[: p.kappa] + model.pack(list(map(sum, pairs)), p.p_bits),
            draw.randbytes(p.kappa),
        )
        ct, ss = p.encaps(key, m)
        errors = sum(map(int.__ne__, p.received_word(sk, ct), model.xe5_encode(m)))
        found.setdefault(errors, (sk[: 2 * p.kappa] + key, ct, ss))
        noisy = max(0, noisy + (8 if errors < min(set(counts) - set(found), default=0) else -8))
    return [found[count] for count in counts]
