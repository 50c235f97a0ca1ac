"""Keeps both processes on one processor while they take quick turns.

Waking another processor for each frame costs twice as much as the frame itself.
"""

import posix
from time import monotonic

QUICK_TURN = 0.002
# Of so many quick turns the first few are free, so that the scheduler can find a better processor.
ROUND, FREE_TURNS = 1024, 32
PROCESSOR_FIELD = 36  # In /proc/self/stat, after the name.


def _current_processor() -> int:
    descriptor = posix.open("/proc/self/stat", posix.O_RDONLY)
    status = posix.read(descriptor, 1024)
    posix.close(descriptor)
    return int(status.rpartition(b")")[2].split()[PROCESSOR_FIELD])


def keep_to(processors: "tuple[int, ...]") -> None:
    try:
        posix.sched_setaffinity(0, processors)
    except OSError:
        pass  # The calls are slower, and no more.


class Pinning:
    def __init__(self) -> None:
        self.allowed = self.processors = tuple(posix.sched_getaffinity(0))
        self.turns = 0
        self.last_turn = 0.0

    def changes(self, has_threads: bool) -> "list[tuple[object, ...]]":
        """Before each frame of the tests. Moves this process, and gives the news for the other."""
        before, self.last_turn = self.last_turn, monotonic()
        is_quick = self.last_turn - before < QUICK_TURN and not has_threads
        self.turns = (self.turns + 1) % ROUND if is_quick else 0
        wanted = self.allowed if self.turns < FREE_TURNS else self.processors
        if self.turns == FREE_TURNS:
            try:
                wanted = (_current_processor(),)
            except (OSError, IndexError):
                return []
        if wanted == self.processors:
            return []
        self.processors = wanted
        keep_to(wanted)
        return [("processors", wanted)]
