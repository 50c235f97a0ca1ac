"""Keeps the garbage collector off while any thread runs the link's own code.

A collection runs finalizers on whichever thread sets it off. There one could make no request, and
one that waited for a lock could keep the lock's owner from ever getting its answer.
"""

import gc


class Pause:
    def __init__(self) -> None:
        self.holders: set[int] = set()
        self.resumes = False

    def begin(self, holder: int) -> None:
        # The order keeps a switch of threads from leaving the collector off for good.
        self.holders.add(holder)
        if gc.isenabled():
            self.resumes = True
            gc.disable()

    def end(self, holder: int) -> None:
        self.holders.discard(holder)
        if self.resumes and not self.holders:
            self.resumes = False
            gc.enable()

    def make_up(self) -> None:
        """Outside the link's code. Busy threads may leave no moment without a holder."""
        if self.resumes:
            counts, thresholds = gc.get_count(), gc.get_threshold()
            if 0 < thresholds[0] < counts[0]:
                gc.collect(int(counts[1] > thresholds[1]))
