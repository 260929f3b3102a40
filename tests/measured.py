"""Measurements that several tests look at. Each is made once in a process."""

import functools

from kemsoc.bench import measure
from kemsoc.firmware.catalogue import SCHEMES


@functools.cache
def _measured(chosen, name, count):
    return measure.sample(measure.our_subject(chosen, SCHEMES[name]), count)


def measured(chosen, name, count=0):
    """The calls of one known answer, by operation. A wrong answer raises."""
    return _measured(chosen, name, count)
