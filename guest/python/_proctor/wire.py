"""Frames to and from the judge; docs/guest-protocol.md has the encoding."""

import marshal
import posix
import sys

from _proctor.bounds import LARGEST_FRAME, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def encode(value: object, plain_only: bool = False) -> bytes:
    """Reduces whatever is not plain data, unless `plain_only` asks for NotPlain instead."""
    data = None
    # marshal would write their arrays and scalars as bytes.
    if "numpy" not in sys.modules and "array" not in sys.modules:
        try:
            data = marshal.dumps(value, 2)  # type: ignore[arg-type]
        except ValueError:
            pass
    if data is None:
        from _proctor import reduction

        data = reduction.encode(value, plain_only)
    if len(data) > LARGEST_FRAME:
        raise TooLarge(f"the value is larger than {LARGEST_FRAME >> 20} MiB")
    return data


def frame(value: object, plain_only: bool = False) -> bytes:
    data = encode(value, plain_only)
    return len(data).to_bytes(4, "little") + data


def flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass


class Channel:
    def __init__(self, incoming: int = 3, outgoing: int = 4) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._received = b""
        self._at = 0

    def send(self, event: object, plain_only: bool = False) -> None:
        data = frame(event, plain_only)
        flush_streams()
        written = posix.write(self._outgoing, data)
        while written < len(data):
            written += posix.write(self._outgoing, memoryview(data)[written:])

    def receive(self) -> "Any":
        """The judge's next value, or None after the last."""
        header = self._take(4)
        return marshal.loads(self._take(int.from_bytes(header, "little"))) if header else None

    def _take(self, size: int) -> bytes:
        missing = self._at + size - len(self._received)
        if missing > 0:
            parts = [self._received[self._at :]]
            while missing > 0 and (part := posix.read(self._incoming, 65536)):
                parts.append(part)
                missing -= len(part)
            self._received, self._at = b"".join(parts), 0
        self._at += size
        return self._received[self._at - size : self._at]
