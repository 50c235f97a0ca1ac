"""One end of the conversation between the test process and the solution's process.

A request is answered by a result or an exception. Until then the side that asked serves the other's
requests, so calls and callbacks nest as they do in one process. Each thread of such calls is a
strand. While neither side has threads, they take strict turns and nothing else is needed; after
that, `threads.Exchange` reads the frames and hands each to its strand.
"""

import posix
import sys
from _thread import _count as other_threads
from _thread import _local, allocate_lock, get_ident
from itertools import count

from _proctor import bounds, failures
from _proctor.proxy import format
from _proctor.proxy.collector import Pause
from _proctor.proxy.decoder import Decoder
from _proctor.proxy.encoder import Encoder
from _proctor.proxy.format import HEADER, ProtocolError
from _proctor.proxy.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

    from _proctor.proxy.threads import Exchange

INCOMING, OUTGOING = 5, 6
CODING = 0  # Holds the pause, and is no thread's number.
ROOM_TO_CODE = 5 * bounds.DEEPEST  # Frames of the stack.
# A frame's released numbers come on top of its value.
LARGEST_BODY = bounds.LARGEST_FRAME + 4 * bounds.MOST_ITEMS


def widen_stack(frames: int) -> None:
    sys.setrecursionlimit(sys.getrecursionlimit() + frames)


class Strand:
    """Ends with the thread that holds it. A thread's id would not do: a later one may get it."""

    def __init__(self, link: "Link") -> None:
        self.link = link
        self.number = next(link.strand_numbers)

    def __del__(self) -> None:
        self.link.end_strand(self.number)


class Link:
    trusted = False
    room_to_serve = 7  # The frames of the stack that the link itself takes for a nested call.

    def __init__(self) -> None:
        self.table = Table(parity=0 if self.trusted else 1)
        self.encoder = Encoder(self.table, self.trusted)
        self.decoder = Decoder(self)
        self.coder = 0  # The thread that is in the middle of a frame.
        self.coding = allocate_lock()
        self.sending = allocate_lock()
        self.received = b""
        self.exchange: Exchange | None = None
        self.strands: dict[int, int] = {}  # For the threads that serve one of the other side's.
        self.own = _local()  # For the others, the `Strand` that each has begun.
        self.strand_numbers = count(2 + self.table.parity, 2)
        # The threads whose strand has its turn on the other side. One may get a signal meanwhile.
        self.waiting: set[int] = set()
        self.pause = Pause()  # Held by each of those, except while it blocks beside other threads.
        self.serving = 0
        self.unheard: list[object] = []
        self.output: Any = sys.__stdout__
        self.process = posix.getpid()

    # What the two sides do differently.

    def perform(self, operation: str, target: "Any", *arguments: "Any") -> "Any":
        raise NotImplementedError

    def news(self) -> object:
        """Goes along with every frame, to the other side's `hear`."""
        raise NotImplementedError

    def hear(self, news: "Any") -> None:
        """Runs on a strand's thread, since it may make requests of its own."""
        raise NotImplementedError

    def break_off(self, cause: "BaseException | None") -> "NoReturn":
        """The conversation cannot go on. Without a cause, the other process is gone."""
        raise NotImplementedError

    def exception_for(self, kind: int, message: "Any") -> BaseException:
        """What a request raises for an answer of kind RAISED or REFUSED."""
        error: BaseException = message[0] if kind == format.RAISED else ValueError(message)
        return error

    def call(self, *message: object) -> "Any":
        return self.request(*message)

    def ask(self, *message: object) -> "Any":
        """A request that should change nothing."""
        return self.request(*message)

    def attribute(self, target: object, name: str) -> "Any":
        return self.request("getattr", target, name)

    def special(self, target: object, name: str, arguments: "tuple[Any, ...]") -> "Any":
        return self.request("special", target, name, *arguments)

    def is_metadata(self, target: object, name: str) -> bool:
        """Whether a special name, such as a package's `__title__`, may be asked for after all."""
        return False

    def check_inequality(self, target: object, other: object, are_equal: bool) -> None:
        """For a `!=` that is worked out from `==`, though the object's class has its own."""

    def twin(self, name: "str | None") -> "type | None":
        """The solution's own class that takes the place of one of the tests'."""
        return None

    # The conversation.

    def request(self, *message: "Any") -> "Any":
        """An operation, its target and its arguments."""
        thread = get_ident()
        if self.coder == thread or thread in self.waiting:
            raise TypeError("an object of the other process cannot be used here")
        strand = self.strands.get(thread) or self.own_strand()
        self.send(strand, [format.REQUEST, message])
        interruption: BaseException | None = None
        while True:
            try:
                frame = self.receive(strand)
            except BaseException as error:
                if self.trusted or interruption:
                    self.stop_waiting(thread)
                    raise
                interruption = error  # By a signal's handler. The answer is still on its way.
                continue
            self.stop_waiting(thread)
            self.catch_up()
            if frame[0] != format.REQUEST:
                break
            self.serve(strand, frame)
        if interruption:
            raise interruption
        kind, answer = frame
        if kind == format.RESULT:
            return answer
        if kind == format.SAME and type(answer) is int and 0 < answer < len(message):
            return message[answer]
        raise self.exception_for(kind, answer)

    def own_strand(self) -> int:
        if not hasattr(self.own, "strand"):
            self.own.strand = Strand(self)
        number: int = self.own.strand.number
        return number

    def end_strand(self, strand: int) -> None:
        # A fork drops the other threads' strands, which go on in the parent.
        if posix.getpid() != self.process:
            return
        self.start_waiting(get_ident())
        with self.sending:
            self.write(bytearray(HEADER.pack(0, format.ENDED, format.THREADED, strand)))
        self.stop_waiting(get_ident())
        if self.exchange:
            self.exchange.mailboxes.pop(strand, None)

    def start_waiting(self, thread: int) -> None:
        self.pause.begin(thread)
        self.waiting.add(thread)

    def stop_waiting(self, thread: int) -> None:
        self.waiting.discard(thread)
        self.pause.end(thread)
        if self.exchange:
            self.pause.make_up()

    def catch_up(self) -> None:
        while self.unheard:
            try:
                self.hear(self.unheard.pop(0))
            except IndexError:
                pass  # Another thread was quicker.
            except ProtocolError as error:
                self.break_off(error)

    def adopt(self, strand: int) -> None:
        """From now on this thread serves one of the other side's strands."""
        self.start_waiting(get_ident())
        self.strands[get_ident()] = strand

    def serve(self, strand: int, frame: "list[Any]") -> None:
        """Frames are lists that are emptied, so that no stale reference keeps a value shared."""
        self.stop_waiting(get_ident())
        self.serving += 1
        widen_stack(self.room_to_serve)
        try:
            self.catch_up()
            reply = self.answer(frame.pop())
            try:
                self.send(strand, reply)
            except MemoryError as error:
                self.send(strand, [format.RAISED, (error, "")])
            except Exception as error:
                cause = str(error) if type(error) is bounds.TooLarge else failures.summary(error)
                self.send(strand, [format.REFUSED, cause])
        finally:
            self.serving -= 1
            try:
                widen_stack(-self.room_to_serve)
            except (RecursionError, ValueError):
                pass  # The call has lowered the limit.

    def answer(self, message: "Any") -> "list[Any]":
        try:
            result = self.perform(*message)
        except BaseException as error:
            if self.trusted:
                return [format.RAISED, (error, "")]
            widen_stack(ROOM_TO_CODE)
            place = failures.describe(error, "")["traceback"]
            widen_stack(-ROOM_TO_CODE)
            return [format.RAISED, (error.with_traceback(None), place)]
        for index in range(3, len(message)):
            if message[index] is result:
                return [format.SAME, index]
        return [format.RESULT, result]

    def send(self, strand: int, frame: "list[Any]") -> None:
        if posix.getpid() != self.process:
            raise RuntimeError("a forked process cannot use the objects of a sealed test")
        threaded = self.exchange is not None or other_threads() > 0
        self.start_waiting(get_ident())
        try:
            with self.sending:
                news = self.news()
                data = self.code(self.encode, frame, news, threaded)
                flags = format.THREADED if threaded else 0
                HEADER.pack_into(data, 0, len(data) - HEADER.size, frame[0], flags, strand)
                self.write(data)
        except BaseException:
            self.stop_waiting(get_ident())
            raise

    def encode(self, frame: "list[Any]", news: object, threaded: bool) -> bytearray:
        self.encoder.encode((frame.pop(), news))
        return self.encoder.finish(self.table.sweep(threaded))

    def code(self, work: "Callable[..., Any]", *arguments: object) -> "Any":
        """Work during which no request can be made. A collection would find no garbage in it."""
        with self.coding:
            widen_stack(ROOM_TO_CODE)
            self.pause.begin(CODING)
            self.coder = get_ident()
            try:
                return work(*arguments)
            finally:
                self.coder = 0
                widen_stack(-ROOM_TO_CODE)
                self.pause.end(CODING)

    def write(self, data: bytearray) -> None:
        # The run may end at any frame. What `sys` has by now may be a stand-in.
        try:
            self.output.flush()
        except (AttributeError, OSError, ValueError):
            pass
        try:
            written = posix.write(OUTGOING, data)
            while written < len(data):
                written += posix.write(OUTGOING, memoryview(data)[written:])
        except OSError:
            self.break_off(None)

    def receive(self, strand: int) -> "list[Any]":
        """The strand's next frame: its kind and its message."""
        if self.exchange is None and not other_threads():
            owner, threaded, frame = self.read_frame()
            if owner == strand and not threaded:
                return frame
            return self.start_exchange().receive(strand, (owner, frame))
        return self.start_exchange().receive(strand)

    def start_exchange(self) -> "Exchange":
        if self.exchange is None:
            from _proctor.proxy.threads import Exchange

            with self.coding:
                self.exchange = self.exchange or Exchange(self)
        return self.exchange

    def read_frame(self) -> "tuple[int, bool, list[Any]]":
        try:
            size, kind, flags, strand = HEADER.unpack(self.read(HEADER.size))
            if kind == format.ENDED and size == 0:
                return strand, True, [kind]
            if size > LARGEST_BODY or kind > format.REFUSED or flags > format.THREADED:
                raise ProtocolError("bytes that are not a frame")
            data = self.read(size)
            message = self.code(self.decoder.decode, data, bool(flags))
            if type(message) is not tuple or len(message) != 2:
                raise ProtocolError("a frame without a message")
            if message[1] is not None:
                self.unheard.append(message[1])
            return strand, bool(flags), [kind, message[0]]
        except (ProtocolError, MemoryError) as error:
            self.break_off(error)

    def read(self, size: int) -> bytes:
        data = self.received
        if len(data) < size:
            parts, missing = [data], size - len(data)
            while missing > 0:
                if self.exchange:
                    self.pause.end(get_ident())
                parts.append(posix.read(INCOMING, 65536))
                if self.exchange:
                    self.pause.begin(get_ident())
                missing -= len(parts[-1]) or self.break_off(None)
            data = b"".join(parts)
        self.received = data[size:]
        return data[:size]
