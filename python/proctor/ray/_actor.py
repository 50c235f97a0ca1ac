"""The actor that holds a node's judge."""

from __future__ import annotations

import queue
import time
from concurrent.futures import Future
from functools import partial
from typing import Any, Mapping, Sequence

from proctor._client import Client
from proctor._judge import flags_for
from proctor._link import Order
from proctor._request import to_json
from proctor._verdict import Document, verdict_of

LONGEST_WAIT = 0.25


class NodeJudge:
    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self._client = Client(flags_for(**arguments))
        self._shared: dict[int, str] = {}
        self._answers: queue.SimpleQueue[tuple[int, Document]] = queue.SimpleQueue()
        self._backlog = 0

    def prove(self) -> None:
        """Raises unless this node can judge: one that cannot would fail samples fast."""
        tests = to_json({"io": {"inputs": [""], "outputs": [""]}})
        with self._client.placed([(tests, to_json({"solution": ""}))]) as orders:
            verdict_of(orders[0].future.result())

    def exchange(
        self, learn: dict[int, str], work: Sequence[tuple[int, int, str]], forget: Sequence[int]
    ) -> list[tuple[int, Document]]:
        """Takes more work, and gives the answers so far once half the backlog is done.

        So the lanes stay busy while the next call travels, and a slow sample holds up no other.
        """
        self._shared.update(learn)
        orders = [Order(self._shared[key], own) for _, key, own in work]
        for key in forget:
            del self._shared[key]
        for order, (index, _, _) in zip(orders, work):
            order.future.add_done_callback(partial(self._finished, index))
        self._client.send(orders)
        self._backlog += len(orders)

        answers: list[tuple[int, Document]] = []
        deadline = time.monotonic() + LONGEST_WAIT
        while True:
            patience = deadline - time.monotonic() if 2 * len(answers) < self._backlog else 0
            try:
                answers.append(self._answers.get(timeout=max(patience, 0)))
            except queue.Empty:
                self._backlog -= len(answers)
                return answers

    def _finished(self, index: int, future: Future[Document]) -> None:
        self._answers.put((index, future.result()))
