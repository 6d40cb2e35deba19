"""An optimizer in another interpreter. It sends us its points, and we evaluate them.

A message is a tuple of plain values, which every release of Python and NumPy reads alike.
"""

from __future__ import annotations

import pickle
from contextlib import suppress
from functools import partial
from typing import IO, Any

import numpy as np

from . import streams
from .calling import Array, Failure, Function, call
from .loading import Loaded, Place
from .refusals import Refusal


class Line:
    """One end of the connection."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, *message: Any) -> None:
        streams.send(self._outgoing, pickle.dumps(message, 4))

    def receive(self) -> Any:
        return pickle.loads(streams.receive(self._incoming))


class _Distant(Function):
    def __init__(self, dim: int, line: Line) -> None:
        super().__init__(dim)
        self._line, self.used = line, 0

    def evaluate(self, rows: Array) -> Array:
        self._line.send("points", rows.tobytes())
        kind, content, self.used = self._line.receive()
        if kind == "error":
            raise ValueError(content)
        self.over = kind == "stop"
        return np.frombuffer(bytearray(content))


def _answer(loaded: Loaded, line: Line, kind: str, *request: Any) -> Any:
    if kind == "describe":
        return tuple(loaded.describe(*request))
    if kind == "run":
        lower, upper, *rest = request
        f = _Distant(len(lower), line)
        f.serve(partial(call, loaded.function, f, np.array(lower), np.array(upper), *rest))
    return None


def main() -> None:
    line, loaded = Line(*streams.take_streams()), None
    with suppress(EOFError, BrokenPipeError):
        place, sources = line.receive()
        while request := line.receive():
            try:
                loaded = loaded or Loaded(Place(*place), sources)
                reply = "done", _answer(loaded, line, *request)
            except Refusal as refusal:
                reply = "refusal", refusal.args
            except Failure as failure:
                reply = "failure", str(failure)
            streams.flush()
            line.send(*reply)
