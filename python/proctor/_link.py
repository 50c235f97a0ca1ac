"""The conversation with one `proctor pipe` process; src/services/request/pipe.h has its messages.

A thread of its own writes, so that no caller blocks, and no interrupt can tear a line. Another
reads, and completes the futures.
"""

from __future__ import annotations

import itertools
import json
import queue
import socket
import subprocess
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Callable, Iterable, Iterator, Sequence

from proctor._verdict import Document, JudgeError


@dataclass(eq=False)
class Order:
    shared: str
    own: str
    future: Future[Document] = field(default_factory=Future)
    resent: bool = False

    def answer(self, document: Document) -> None:
        with suppress(InvalidStateError):  # It was cancelled.
            self.future.set_result(document)


def lines_from(channel: socket.socket) -> Iterator[bytes]:
    """Without a buffered file, whose lock a fork could inherit held."""
    unfinished: list[bytes] = []
    with suppress(ConnectionResetError):
        while received := channel.recv(1 << 18):
            *lines, rest = received.split(b"\n")
            if lines:
                lines[0] = b"".join([*unfinished, lines[0]])
                unfinished.clear()
            unfinished.append(rest)
            yield from lines


class Link:
    """When the process ends, `on_end` gets the orders that it left, and an answer that says why."""

    def __init__(
        self, command: Sequence[str], on_end: Callable[[Link, list[Order], Document], None]
    ) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        with theirs:
            theirs.settimeout(None)
            try:
                # Its own session: Ctrl-C is for the caller to handle.
                self.process = subprocess.Popen(
                    command, stdin=theirs.fileno(), stdout=theirs.fileno(), start_new_session=True
                )
            except OSError as error:
                self._socket.close()
                raise JudgeError(f"cannot start {command[0]}: {error}") from None
        self.on_purpose = False  # Whether it was asked to end.
        self._on_end = on_end
        self._ids = itertools.count()
        self._waiting: dict[int, Order] = {}
        self._ended = False
        self._lock = threading.Lock()
        self._outbox: queue.SimpleQueue[Iterable[str] | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="proctor writer", daemon=True)
        self._reader = threading.Thread(target=self._read, name="proctor reader", daemon=True)
        self._writer.start()
        self._reader.start()

    def send(self, orders: Sequence[Order]) -> bool:
        """False if the process has ended."""
        groups: dict[str, dict[int, Order]] = {}
        with self._lock:
            if self._ended:
                return False
            for order, number in zip(orders, self._ids):
                self._waiting[number] = groups.setdefault(order.shared, {})[number] = order
        self._outbox.put(map(_batch_line, groups.values()))
        return True

    def withdraw(self, orders: Sequence[Order]) -> None:
        unwanted = set(orders)
        with self._lock:
            numbers = [number for number, order in self._waiting.items() if order in unwanted]
            for number in numbers:
                del self._waiting[number]
        self._outbox.put([json.dumps({"cancel": numbers}) + "\n"])

    def close(self, wait: bool) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
        if wait:
            self._reader.join()

    def disown(self) -> None:
        """In a fork, where the process and the threads are the parent's."""
        self._socket.close()
        self.process.returncode = 0

    def _write(self) -> None:
        with suppress(OSError):
            while (lines := self._outbox.get()) is not None:
                for line in lines:
                    self._socket.sendall(line.encode(), socket.MSG_NOSIGNAL)

    def _read(self) -> None:
        complaint = None
        try:
            for line in lines_from(self._socket):
                message = json.loads(line)
                if "id" not in message:
                    complaint = message
                    continue
                with self._lock:
                    order = self._waiting.pop(message["id"], None)
                if order is not None:
                    order.answer(message["answer"])
        except (ValueError, RecursionError) as error:
            self.process.kill()
            complaint = {"status": "judge_error", "message": f"an unreadable answer: {error}"}
        code = self.process.wait()
        self._outbox.put(None)
        self._writer.join()
        self._socket.close()
        with self._lock:
            self._ended = True
            left = list(self._waiting.values())
            self._waiting.clear()
        ending = {"status": "judge_error", "message": f"proctor ended with code {code}"}
        self._on_end(self, left, complaint or ending)


def _batch_line(orders: dict[int, Order]) -> str:
    shared = next(iter(orders.values())).shared[1:-1]
    requests = ", ".join(order.own for order in orders.values())
    batch = f'"requests": [{requests}]' + (f", {shared}" if shared else "")
    return f'{{"ids": {list(orders)}, "batch": {{{batch}}}}}\n'
