"""Fuzzes the test process's end of the proxy with frames from a hostile solution.

    python fuzz/frames_fuzz.py -max_total_time=60 [CORPUS_FOLDER]

It needs `atheris`. An input is a series of frames, in which the harness fills in sizes and strands.
Whatever they hold, a request must end in a value, an exception that the solution raised, or a
verdict. No secret of the tests may leave, and no module may be imported but the listed libraries.
"""

import array
import collections
import contextlib
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import ipaddress
import pathlib
import sys
import tempfile
import types
import uuid
from typing import Any, NoReturn

import atheris  # type: ignore[import-not-found]

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent.parent / "guest" / "python"))

with atheris.instrument_imports(include=["_proctor"]):
    from _proctor.proxy import classes, families, format, libraries, signatures  # noqa: F401
    from _proctor.proxy.solution_side import SolutionSide
    from _proctor.proxy.test_side import TestSide

SECRET = "the expected value"
SEPARATOR = b"\xfe\xfe"


class Verdict(BaseException):
    pass


class Report:
    def abort(self, *_: object) -> NoReturn:
        raise Verdict

    lost = abort

    def send(self, *_: object) -> None:
        pass

    def spoil(self, error: Exception) -> Exception:
        return error


class Lent:
    _hidden = SECRET
    shown = 1

    def method(self, *arguments: object) -> int:
        return len(arguments)


@dataclasses.dataclass(unsafe_hash=True)
class Node:
    value: object
    next: object = None

    def last(self) -> object:
        return self.next or self


class Colour(enum.Enum):
    RED = 1


def lent_objects() -> "tuple[object, ...]":
    partial = functools.partial(lambda secret, *_: 0, SECRET)
    handles = Lent(), Lent, lambda secret=SECRET: [1], (n for n in range(3)), partial
    return (*handles, [1, {2: 3}], {4}, Node(1, Node(2)), Colour.RED)


class Tests(TestSide):
    def __init__(self, frames: "list[bytes]") -> None:
        super().__init__(Report())  # type: ignore[arg-type]
        self.frames = frames
        self.sent: list[bytes] = []
        self.raised: object = None
        self.variables = frozenset(["FUZZED"])

    def write(self, data: bytearray) -> None:
        self.sent.append(bytes(data))
        if self.frames:
            frame, strand = self.frames.pop(0), format.HEADER.unpack_from(data)[3]
            self.received += format.HEADER.pack(len(frame[1:]), sum(frame[:1]), 0, strand)
            self.received += frame[1:]

    def read(self, size: int) -> bytes:
        return super().read(size) if size <= len(self.received) else self.break_off(None)

    def hear(self, news: Any) -> None:
        streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = None
        try:
            super().hear(news)
        finally:
            sys.stdout, sys.stderr = streams

    def exception_for(self, kind: int, message: Any) -> BaseException:
        error = self.raised = super().exception_for(kind, message)
        return error


def check(data: bytes) -> None:
    tests = Tests(data.split(SEPARATOR))
    modules, limit, lent = set(sys.modules), sys.getrecursionlimit(), lent_objects()
    kept = []
    while tests.frames:
        try:
            kept.append(tests.request("call", None, (), *lent))
        except Verdict:
            break
        except BaseException as error:
            if error is not tests.raised:
                raise
    assert not any(SECRET.encode() in frame for frame in tests.sent)
    assert sys.getrecursionlimit() == limit
    assert "last" not in vars(lent[-2]) and type(lent[-2]) is Node
    assert set(sys.modules) == modules, set(sys.modules) - modules


class Solution(SolutionSide):
    """An honest other end, whose frames are the first inputs."""

    def news(self) -> object:
        log = "log", (("name", "a"), ("levelno", 0), ("msg", "b")), None
        return ("output", "stdout", "text"), ("variable", b"FUZZED", b"1"), log

    def write(self, data: bytearray) -> None:
        self.frame = bytes(data[4:5] + data[format.HEADER.size :])

    def frame_for(self, kind: int, message: object) -> bytes:
        self.send(0, [kind, message])
        return self.frame


def honest_inputs() -> "list[bytes]":
    class Failure(KeyError):
        pass

    class Thing(collections.OrderedDict):  # type: ignore[type-arg]
        def pop(self) -> None:  # type: ignore[override]
            pass

    loop: list[object] = [2**70, -0.5, "é", b"b", None, True, 1j, range(3), slice(1), ...]
    loop.append(loop)
    values = [
        *(loop, [1] * 9, [0.5] * 9, ["a"] * 9, {Lent(): {frozenset([1])}}, bytearray(2), object()),
        *(Thing(a=1), Lent, len, iter(()), enum.IntEnum("Level", "LOW"), format.Constant((1,))),
        *(collections.namedtuple("P", "x")(1), collections.deque([1], 2), {1: 2}.items()),
        *(collections.defaultdict(list), collections.Counter("a"), types.SimpleNamespace(a=1)),
        *(datetime.datetime.now(datetime.timezone.utc), datetime.date.min, datetime.time()),
        *(decimal.Decimal(1), fractions.Fraction(1, 2), uuid.UUID(int=1), pathlib.Path("a")),
        *(array.array("i", [1]), collections.UserDict(), OSError(2, "a", "b")),
        *(memoryview(b"ab"), ipaddress.ip_network("10.0.0.0/8")),
    ]
    if "numpy" in sys.modules:
        numpy = sys.modules["numpy"]
        values += [numpy.eye(2), numpy.int8(1), numpy.array([None, 1]), numpy.dtype("f")]
        values += [numpy.zeros(1, "i4,O"), numpy.ma.masked_less([1, 2], 2)]
    if "pandas" in sys.modules:
        pandas = sys.modules["pandas"]
        days = pandas.date_range("2020", periods=2, tz="UTC")
        frame = pandas.DataFrame({"a": [1, 2], "b": pandas.Categorical("xy".split("y"))}, days)
        values += [frame, frame.stack(), days[0], pandas.array([1, None]), pandas.Interval(0, 1)]
    inputs = [Solution().frame_for(format.RESULT, value) for value in values]
    inputs.append(Solution().frame_for(format.RAISED, (Failure(1), "place")))

    tests = Tests([])
    tests.send(0, [format.REQUEST, lent_objects()])
    requests = [("call", ()), ("special", "__repr__"), ("setattr", "shown", 2), ("dir",), ("copy",)]
    requests.append(("signature",))
    requests += [("getattr", name) for name in ("method", "__dict__", "args", "__globals__")]
    for index in range(5):
        for operation, *arguments in requests:
            solution = Solution()
            lent = solution.decoder.decode(tests.sent[0][format.HEADER.size :], False)[0]
            lent[5].append({type(lent[7])(index, lent[8])})
            lent[7].next = type(lent[7])(lent[0], lent[7].next)
            asking = solution.frame_for(format.REQUEST, (operation, lent[index], *arguments))
            inputs.append(asking + SEPARATOR + solution.frame_for(format.RESULT, lent))
    return inputs


def main() -> None:
    # Whatever the listed libraries import, they import now.
    for library in families.LIBRARIES:
        with contextlib.suppress(format.ProtocolError, ImportError):
            families.known_class(library + ":")
    for place in ("No/Such_Place", "Nowhere"):
        with contextlib.suppress(KeyError):
            sys.modules["zoneinfo"].ZoneInfo(place)
    for module in (*classes.INTERFACES.values(), "copy", "asyncio", "dis", "pickle"):
        __import__(module)
    inputs = honest_inputs()
    for data in inputs:
        with contextlib.suppress(AssertionError):
            check(data)  # The libraries import some of their parts late.
    with tempfile.TemporaryDirectory() as seeds:
        for index, data in enumerate(inputs):
            pathlib.Path(seeds, str(index)).write_bytes(data)
        atheris.Setup([*sys.argv, seeds], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
