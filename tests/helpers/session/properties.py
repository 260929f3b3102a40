"""Hypothesis's settings, and its strategies for files as people save and damage them."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# What means something to one reader or another.
_TOKENS = (
    *(b"\0", b"\n", b"\r", b" ", b"=", b"#", b"-", b'"', b"[", b"{", b"0x", b"\xff", b"\x80"),
    *(b"\xef\xbb\xbf", b"\xed\xa0\x80", "\u0663".encode(), b"1e999", b"9" * 5000, b"[" * 5000),
)
_ODD_VALUES = (
    *(None, True, -1, 0, 3, 1.5, float("nan"), float("inf"), 10**400),
    *("", "0", "\ud800", "\x1b[2J", [], [[]], [1], [None], {}, {"a": 1}),
)


@st.composite
def saved(draw, text):
    """The bytes of `text` from any editor."""
    mark, line_end = (
        draw(st.sampled_from(["", "\ufeff"])),
        draw(st.sampled_from(["\n", "\r\n", "\r"])),
    )
    return (mark + text.replace("\n", line_end)).encode(draw(st.sampled_from(_ENCODINGS)))


@st.composite
def damaged(draw, data):
    """With a few stretches cut, replaced or repeated. The structure tends to lie at the start."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, min(len(data), 40)) | st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 1, 1, 2, 30, len(data)]))
        filling = st.sampled_from([*_TOKENS, 2 * data[start:end]]) | st.binary(max_size=2)
        data = data[:start] + draw(filling) + data[end:]
    return data


@st.composite
def altered(draw, document):
    """A JSON document with one value, at any depth, removed or replaced by an odd one."""
    node = document = copy.deepcopy(document)
    while True:
        key = draw(st.sampled_from(list(node if isinstance(node, dict) else range(len(node)))))
        if not (isinstance(node[key], dict | list) and node[key] and draw(st.integers(0, 4))):
            break
        node = node[key]
    if draw(st.integers(0, 9)) == 9:
        del node[key]
    else:
        node[key] = draw(st.sampled_from(_ODD_VALUES))
    return document
