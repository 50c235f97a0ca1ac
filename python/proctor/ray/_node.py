"""What the driver knows of one node."""

from __future__ import annotations

import itertools
from collections import OrderedDict
from typing import Any, Mapping, Sequence, Tuple

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from proctor._request import Encoded
from proctor._verdict import Document
from proctor.ray._actor import NodeJudge

Work = Tuple[int, Encoded]

# Of the tests that a node keeps, in characters.
BUDGET = 512 << 20
# How many samples a lane may have waiting.
LEAST_DEPTH, MOST_DEPTH = 4, 256


class Node:
    def __init__(self, node_id: str, processors: int, arguments: Mapping[str, Any]) -> None:
        self.lanes: int = arguments.get("jobs") or processors
        # It reserves no processor, so that it fits beside a trainer that has reserved them all.
        factory: Any = ray.remote(NodeJudge)
        self.actor = factory.options(
            num_cpus=0, scheduling_strategy=NodeAffinitySchedulingStrategy(node_id, soft=False)
        ).remote({**arguments, "jobs": self.lanes})
        self.call: Any = self.actor.prove.remote()  # The one that is under way, or None.
        self.out: dict[int, Encoded] = {}
        self._depth = LEAST_DEPTH * self.lanes
        self._keys: OrderedDict[str, int] = OrderedDict()  # The least recently used first.
        self._numbers = itertools.count()
        self._held = 0

    @property
    def room(self) -> int:
        return max(0, self._depth - len(self.out))

    def give(self, work: Sequence[Work]) -> None:
        learn = {}
        for _, (shared, _) in work:
            if shared not in self._keys:
                self._keys[shared] = key = next(self._numbers)
                learn[key] = shared
                self._held += len(shared)
            self._keys.move_to_end(shared)
        brief = [(index, self._keys[shared], own) for index, (shared, own) in work]
        forget = []
        while self._held > BUDGET:
            shared, key = self._keys.popitem(last=False)
            self._held -= len(shared)
            forget.append(key)
        self.out.update(work)
        self.call = self.actor.exchange.remote(learn, brief, forget)

    def take(self) -> list[tuple[int, Document]]:
        """The result of the call. Raises a RayError if the node is lost."""
        answers: list[tuple[int, Document]] = ray.get(self.call) or []
        self.call = None
        for index, _ in answers:
            del self.out[index]
        # About a second's work: enough to hide the network, and little to wait for at the end.
        self._depth = min(max(4 * len(answers), LEAST_DEPTH * self.lanes), MOST_DEPTH * self.lanes)
        return answers
