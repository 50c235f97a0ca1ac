"""Spreads requests over the nodes, and gives those of a lost node to the others."""

from __future__ import annotations

import itertools
import math
import threading
import time
import warnings
from collections import Counter, deque
from typing import TYPE_CHECKING, Any, Iterable, Iterator, Sequence

import ray
from ray.exceptions import RayError

from proctor._request import Fields, Request, encode
from proctor._verdict import Document, JudgeError, ProctorError, Verdict, outcome_of, verdict_of
from proctor.ray._node import Node, Work

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_LOSSES = 3  # A node whose judge is lost so often in a row is given no other.
SURVEY_SECONDS = 2.0
PATIENCE_SECONDS = 60.0  # For a node to appear, while there is none.


class Cluster:
    """One judge on each node that has processors, with the arguments of `proctor.Judge`.

    It connects as `ray.init()` does, unless that has been called. Nodes that join are used too.
    Calls from several threads take turns.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        isolation: str = "auto",
        python: str | None = None,
        hide: Sequence[str] = (),
        libraries: Sequence[str] = (),
        **defaults: Unpack[Fields],
    ) -> None:
        if not ray.is_initialized():
            ray.init(include_dashboard=False, log_to_driver=False)
        self._arguments = {
            "jobs": jobs,
            "isolation": isolation,
            "python": python,
            "hide": hide,
            "libraries": libraries,
        }
        self._defaults = defaults
        self._nodes: dict[str, Node] = {}
        self._losses: Counter[str] = Counter()
        self._last_loss = "no node has a processor"
        self._surveyed = self._staffed = -math.inf
        self._lock = threading.Lock()
        self._survey()

    def run_many(self, requests: Iterable[Request], **common: Unpack[Fields]) -> list[Verdict]:
        """The verdicts in order. Raises the error of the first request that has none."""
        return [verdict_of(answer) for answer in self._in_order(requests, common)]

    def try_many(
        self, requests: Iterable[Request], **common: Unpack[Fields]
    ) -> list[Verdict | ProctorError]:
        """Like `run_many`, but a request without a verdict has its error in its place."""
        return [outcome_of(answer) for answer in self._in_order(requests, common)]

    def close(self) -> None:
        for node in self._nodes.values():
            ray.kill(node.actor)
        self._nodes.clear()
        self._surveyed = -math.inf

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _in_order(self, requests: Iterable[Request], common: Fields) -> list[Document]:
        answers: dict[int, Document] = {}
        for some in self.stream(enumerate(encode(requests, {**self._defaults, **common}))):
            answers.update(some)
        return [answers[index] for index in range(len(answers))]

    def stream(self, work: Iterator[Work]) -> Iterator[list[tuple[int, Document]]]:
        """Numbered answers to numbered, encoded requests: exactly one each, as they come."""
        with self._lock:
            waiting: deque[Work] = deque()
            self._staffed = time.monotonic()
            try:
                while True:
                    waiting.extend(itertools.islice(work, max(0, 1 + self._room() - len(waiting))))
                    if not waiting and not any(node.out for node in self._nodes.values()):
                        return
                    self._survey()
                    self._deal(waiting)
                    yield from self._collect(waiting)
            except BaseException:
                self.close()  # Or the next call would get answers that were meant for this one.
                raise

    def _free(self) -> list[Node]:
        return [node for node in self._nodes.values() if node.call is None]

    def _room(self) -> int:
        return sum(node.room for node in self._free())

    def _deal(self, waiting: deque[Work]) -> None:
        share = min(1.0, len(waiting) / max(1, self._room()))
        for node in self._free():
            count = min(len(waiting), math.ceil(share * node.room))
            if count or node.out:
                node.give([waiting.popleft() for _ in range(count)])

    def _collect(self, waiting: deque[Work]) -> Iterator[list[tuple[int, Document]]]:
        calls: dict[Any, str] = {
            node.call: name for name, node in self._nodes.items() if node.call is not None
        }
        if not calls:
            return self._wait_for_a_node()
        self._staffed = time.monotonic()
        ray.wait(list(calls), timeout=SURVEY_SECONDS)
        for call in ray.wait(list(calls), num_returns=len(calls), timeout=0)[0]:
            name = calls[call]
            try:
                answers = self._nodes[name].take()
            except RayError as error:
                waiting.extendleft(reversed(self._lose(name, error)))
                continue
            if answers:
                del self._losses[name]
                yield answers

    def _lose(self, name: str, error: RayError) -> list[Work]:
        node = self._nodes.pop(name)
        ray.kill(node.actor)
        cause = getattr(error, "cause", None)
        # A judge that said why it cannot work would only say so again.
        self._losses[name] += MOST_LOSSES if isinstance(cause, ProctorError) else 1
        self._last_loss = str(cause or error)
        message = f"lost the judge of node {name[:8]}, with {len(node.out)} samples to judge again"
        warnings.warn(f"{message}: {self._last_loss}", RuntimeWarning, stacklevel=2)
        return list(node.out.items())

    def _survey(self) -> None:
        if time.monotonic() - self._surveyed < SURVEY_SECONDS:
            return
        self._surveyed = time.monotonic()
        for name, processors in _living_nodes().items():
            if name not in self._nodes and self._losses[name] < MOST_LOSSES:
                self._nodes[name] = Node(name, processors, self._arguments)

    def _wait_for_a_node(self) -> None:
        living = _living_nodes()
        hopeless = living and all(self._losses[name] >= MOST_LOSSES for name in living)
        if hopeless or time.monotonic() - self._staffed > PATIENCE_SECONDS:
            self._losses.clear()
            raise JudgeError(f"no node of the cluster can judge: {self._last_loss}")
        time.sleep(SURVEY_SECONDS / 4)


def _living_nodes() -> dict[str, int]:
    """The processors of each node that has any."""
    listing: Any = ray.nodes
    return {
        node["NodeID"]: math.ceil(node["Resources"]["CPU"])
        for node in listing()
        if node["Alive"] and node["Resources"].get("CPU")
    }
