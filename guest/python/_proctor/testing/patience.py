"""A test may start more short threads than the sandbox allows at once: then `start` waits."""

import threading
import time

LONGEST_WAIT = 2.0


def wait_for_threads() -> None:
    start = threading.Thread.start

    def start_patiently(self: threading.Thread) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while True:
            try:
                return start(self)
            except RuntimeError as error:
                if "start new thread" not in str(error) or time.monotonic() > deadline:
                    raise
            time.sleep(0.002)

    threading.Thread.start = start_patiently  # type: ignore[method-assign]
