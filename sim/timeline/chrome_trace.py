"""Timelines in Chrome's Trace Event Format, which Perfetto opens."""

import itertools
import json
from collections.abc import Iterator, Mapping

from kemsoc.sim.timeline import tracks
from kemsoc.sim.timeline.recording import Recording

_Event = dict[str, object]


def as_json(recordings: Mapping[str, Recording]) -> bytes:
    """Each recording is a process under its title, and each of its tracks a thread.

    The format counts in microseconds, and one of those stands for one cycle.
    """
    lines = (json.dumps(event, separators=(",", ":")) for event in _events(recordings))
    about = json.dumps({"time": "one microsecond stands for one clock cycle"})
    return (f'{{"otherData": {about}, "traceEvents": [\n' + ",\n".join(lines) + "\n]}\n").encode()


def _events(recordings: Mapping[str, Recording]) -> Iterator[_Event]:
    # Perfetto takes a thread with its process's number for a main thread, so no two are equal.
    numbers = itertools.count(1)
    for title, recording in recordings.items():
        process = next(numbers)
        suffix = f", cut at cycle {recording.cycles:,}" if recording.is_cut else ""
        yield from _naming("process", {"pid": process}, title + suffix, process)
        for track, spans in tracks.tracks_of(recording).items():
            place = {"pid": process, "tid": next(numbers)}
            yield from _naming("thread", place, track, place["tid"])
            category = _category(track)
            for span in spans:
                event = {"ph": "X", "name": span.name, "cat": category, **place}
                event |= {"ts": span.start, "dur": span.cycles}
                yield event | ({"args": span.details} if span.details else {})


def _naming(kind: str, place: Mapping[str, int], name: str, rank: int) -> Iterator[_Event]:
    yield {"ph": "M", "name": f"{kind}_name", **place, "args": {"name": name}}
    yield {"ph": "M", "name": f"{kind}_sort_index", **place, "args": {"sort_index": rank}}


def _category(track: str) -> str:
    if track.endswith(tracks.WAITS):
        return "wait"
    return {tracks.CPU: "activity", tracks.FUNCTIONS: "function"}.get(track, "command")
