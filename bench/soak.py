"""Offers a server twice what it can judge, a tenth of it hostile, and checks that it holds up.

It fails on a wrong verdict, a request without an answer, growing memory, or a silent health check.
"""

from __future__ import annotations

import argparse
import itertools
import queue
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from harness import ROOT, process_tree
from serving import Connection, serving

# Each stops by itself, should a limit fail.
HOSTILE = [
    ("for _ in range(10**9): pass", "time_limit"),
    ("hoard = [b'x' * (1 << 20) for _ in range(1024)]", "memory_limit"),
    ("for _ in range(256): print('x' * (1 << 20))", "output_limit"),
]
QUEUE_FOR_EACH_JOB = 16
MOST_GROWTH = 1.15
SLOWEST_HEALTH_SECONDS = 2


def sample(number: int) -> tuple[object, str]:
    """A request and its right status."""
    factor = number % 50 + 2
    body, status = f"return x * {factor}", "passed"
    if number % 10 == 0:
        body, status = HOSTILE[number // 10 % len(HOSTILE)]
    elif number % 3 == 0:
        body, status = "return x", "wrong_answer"
    return {
        "solution": f"def scale(x):\n    {body}\n\nSAMPLE = {number}\n",
        "problem": [f"assert scale({x}) == {x * factor}" for x in range(1, 4)],
        "timeout": 0.25 if status == "time_limit" else 10,
        "memory": "64M",
        "reveal": "class",
    }, status


def tree_memory(pid: int) -> int:
    """Of the server and its sandboxes, in KiB."""
    total = 0
    for member in process_tree(str(pid)):
        with suppress(OSError):
            total += int(Path(f"/proc/{member}/statm").read_text().split()[1]) * 4
    return total


class Soak:
    def __init__(self, port: int, pid: int, jobs: int) -> None:
        self.port, self.pid, self.jobs = port, pid, jobs
        self.numbers = itertools.count()
        self.outcomes: Counter[str] = Counter()
        self.lock = threading.Lock()
        self.health: list[float] = []
        self.memory: list[int] = []

    def ask(self, connection: Connection, number: int) -> str:
        request, expected = sample(number)
        code, answer = connection.ask("/v1/judge", request)
        if code == 429:
            return "refused"
        if answer["status"] == expected:
            return "right"
        print(f"request {number} should be {expected}: {answer}", file=sys.stderr)
        return "wrong"

    def capacity(self, seconds: float) -> float:
        def work(_: int) -> int:
            end, count = time.monotonic() + seconds, 0
            with Connection(self.port) as connection:
                while time.monotonic() < end:
                    count += self.ask(connection, next(self.numbers)) != "refused"
            return count

        with ThreadPoolExecutor(2 * self.jobs) as pool:
            return sum(pool.map(work, range(2 * self.jobs))) / seconds

    def client(self, due: queue.SimpleQueue[int | None]) -> None:
        with Connection(self.port) as connection:
            while (number := due.get()) is not None:
                outcome = self.ask(connection, number)
                with self.lock:
                    self.outcomes[outcome] += 1

    def watch(self, end: float) -> None:
        with Connection(self.port) as connection:
            while (began := time.monotonic()) < end:
                healthy = connection.ask("/health")[0] == 200
                self.health.append(time.monotonic() - began if healthy else float("inf"))
                self.memory.append(tree_memory(self.pid))
                time.sleep(1)

    def overload(self, rate: float, seconds: float) -> int:
        """Sends by the clock, whatever the server does. Gives the number of requests."""
        due: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        clients = 2 * QUEUE_FOR_EACH_JOB * self.jobs
        began, total = time.monotonic(), int(rate * seconds)
        with ThreadPoolExecutor(clients + 1) as pool:
            watcher = pool.submit(self.watch, began + seconds)
            for _ in range(clients):
                pool.submit(self.client, due)
            for sent in range(total):
                time.sleep(max(0, began + sent / rate - time.monotonic()))
                due.put(next(self.numbers))
            for _ in range(clients):
                due.put(None)
        watcher.result()
        return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--program", type=Path, default=ROOT / "build/proctor")
    options = parser.parse_args()

    flags = ("--jobs", options.jobs, "--queue", QUEUE_FOR_EACH_JOB * options.jobs)
    with tempfile.TemporaryDirectory() as folder:
        with serving(options.program, Path(folder), *flags) as (port, pid):
            soak = Soak(port, pid, options.jobs)
            soak.capacity(5)  # Prepares the problems.
            capacity = soak.capacity(10)
            sent = soak.overload(2 * capacity, options.seconds)

    fifth = max(1, len(soak.memory) // 5)
    early, late = (statistics.median(part) for part in (soak.memory[:fifth], soak.memory[-fifth:]))
    lost = sent - sum(soak.outcomes.values())
    print(f"capacity {capacity:.0f} a second; sent {sent:,}: {dict(soak.outcomes)}, lost {lost}")
    print(f"memory {early / 1024:.1f} MiB in the first fifth, {late / 1024:.1f} MiB in the last")
    print(f"{len(soak.health)} health checks, the slowest {max(soak.health) * 1000:.0f} ms")
    steady = late <= MOST_GROWTH * early and max(soak.health) < SLOWEST_HEALTH_SECONDS
    return 0 if steady and not lost and not soak.outcomes["wrong"] else 1


if __name__ == "__main__":
    sys.exit(main())
