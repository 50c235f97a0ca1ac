"""What the suites share. A suite is `suite_NAME.py`, with `measure(bench) -> list[Row]`."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
import venv
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, Sequence, TypeVar

ROOT = Path(__file__).resolve().parent.parent
Result = TypeVar("Result")


@dataclass
class Row:
    """One comparison. `ratio` is to be at least `target`, or at most where `at_most` says so."""

    work: str
    ours: str
    peer: str
    theirs: str
    ratio: float
    target: float | None  # None for a row that only explains another.
    at_most: bool = False
    in_chart: bool = False

    @property
    def standing(self) -> str:
        if self.target is None:
            return ""
        met = self.ratio <= self.target if self.at_most else self.ratio >= self.target
        return f"{'≤' if self.at_most else '≥'} {self.target:g}{'' if met else ', **missed**'}"


class Skipped(Exception):
    """A suite cannot run here, for the reason given."""


@dataclass
class Bench:
    program: Path
    data: Path
    folder: Path  # Scratch space, removed afterwards.
    jobs: int
    checkouts: Path | None = None  # Holds clones of public repositories, each as OWNER/NAME.
    tables: dict[str, str] = field(default_factory=dict)  # Findings other than speed, by name.

    @property
    def python(self) -> Path:
        """This interpreter without packages, whose start-up hooks would slow only the peers."""
        if not (self.folder / "venv").exists():
            venv.create(self.folder / "venv", symlinks=True)
        return self.folder / "venv/bin/python3"

    def checkout(self, repository: str) -> Path:
        if self.checkouts is None or not (self.checkouts / repository).is_dir():
            raise Skipped(f"it needs a clone of {repository}; see --checkouts")
        return (self.checkouts / repository).resolve()

    def data_file(self, name: str) -> Path:
        if not (self.data / name).exists():
            raise Skipped(f"{self.data / name} is missing; pass --data")
        return self.data / name

    def write_lines(self, name: str, rows: Iterable[object]) -> Path:
        path = self.folder / name
        with path.open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        return path

    def run(self, *command: object, accept: Sequence[int] = (0,), **options: Any) -> float:
        """The seconds that a command takes, start-up included."""
        options = {"cwd": self.folder, **options}
        words = [str(word) for word in command]
        began = time.perf_counter()
        done = subprocess.run(words, capture_output=True, **options)
        elapsed = time.perf_counter() - began
        if done.returncode not in accept:
            raise RuntimeError(f"{words} failed: {(done.stdout + done.stderr).decode()[-2000:]}")
        return elapsed


def take_turns(rounds: int, *contenders: Callable[[], Result]) -> list[tuple[Result, ...]]:
    """Each contender's results. A slow spell of the machine falls on all alike."""
    return list(zip(*([contender() for contender in contenders] for _ in range(rounds))))


def medians(rounds: int, *contenders: Callable[[], float]) -> list[float]:
    return [statistics.median(own) for own in take_turns(rounds, *contenders)]


def process_tree(pid: str, generations: int = 100) -> Iterator[str]:
    yield pid
    children: list[str] = []
    with suppress(OSError):  # It has ended meanwhile.
        for listing in Path(f"/proc/{pid}/task").glob("*/children") if generations else ():
            children += listing.read_text().split()
    for child in children:
        yield from process_tree(child, generations - 1)
