"""Keeps one proctor process running: started on first use, after a fork, and after its death."""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from contextlib import contextmanager
from typing import Iterable, Iterator, Sequence

from proctor._link import Link, Order
from proctor._program import find_program
from proctor._request import Encoded
from proctor._verdict import Document, JudgeError

# So many are sent at a time, so that judging starts while the rest are being encoded.
SLICE = 128

_clients: weakref.WeakSet[Client] = weakref.WeakSet()


class Client:
    def __init__(self, flags: Sequence[str]) -> None:
        self._flags = flags
        self._link: Link | None = None
        # Reentrant, because a collection may close the client on a thread that holds it.
        self._lock = threading.RLock()
        _clients.add(self)

    def send(self, orders: Sequence[Order]) -> None:
        with self._lock:
            while self._link is None or not self._link.send(orders):
                self._link = Link([find_program(), "pipe", "--json", *self._flags], self._ended)

    @contextmanager
    def placed(self, requests: Iterable[Encoded]) -> Iterator[list[Order]]:
        """What is unanswered when the block ends is cancelled."""
        orders: list[Order] = []
        rest = (Order(*request) for request in requests)
        try:
            while some := list(itertools.islice(rest, SLICE)):
                orders += some
                self.send(some)
            yield orders
        except BaseException:
            for order in orders:
                order.future.cancel()
            with self._lock:
                if self._link is not None:
                    self._link.withdraw(orders)
            raise

    def close(self, wait: bool = False) -> None:
        with self._lock:
            link, self._link = self._link, None
            if link is not None:
                link.on_purpose = True
        if link is not None:
            link.close(wait)

    def _ended(self, link: Link, left: list[Order], reason: Document) -> None:
        with self._lock:
            if link.on_purpose:
                reason = {"status": "judge_error", "message": "the judge was closed"}
            elif again := [order for order in left if not order.resent]:
                try:
                    self.send(again)
                    left = [order for order in left if order.resent]
                except JudgeError as error:
                    reason = {"status": "judge_error", "message": str(error)}
                for order in again:
                    order.resent = True
        for order in left:
            order.answer(reason)

    def _after_fork(self) -> None:
        self._lock = threading.RLock()
        if self._link is not None:
            self._link.disown()
        self._link = None


def _after_fork() -> None:
    for client in _clients:
        client._after_fork()


os.register_at_fork(after_in_child=_after_fork)
