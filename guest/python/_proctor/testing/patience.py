"""A test may start more short threads than the sandbox allows at once: then `start` waits."""

import threading
import time

MOST_THREADS = 160
LONGEST_WAIT = 1.0


def wait_for_threads() -> None:
    start = threading.Thread.start

    def start_patiently(self: threading.Thread) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while threading.active_count() >= MOST_THREADS:
            if time.monotonic() > deadline:
                # None has ended, so they are waiting for the rest.
                threading.Thread.start = start  # type: ignore[method-assign]
                break
            time.sleep(0.002)
        start(self)

    threading.Thread.start = start_patiently  # type: ignore[method-assign]
