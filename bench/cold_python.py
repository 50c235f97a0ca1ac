"""Runs other people's Python tests outside the sandbox, as the peer of the Python suites.

Only programs that keep to a list of modules are run so, in a scratch folder and never as root.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Sequence, TypeVar

from harness import Bench
from judges import Outcome

Item = TypeVar("Item")
NOBODY = 65534
HARMLESS = frozenset(
    """solution pytest unittest doctest typing collections functools itertools math operator heapq
    bisect string copy re random statistics datetime json dataclasses enum abc fractions decimal
    time io array queue calendar cmath textwrap numpy pandas scipy sklearn matplotlib seaborn
    pytz""".split()
)
IMPORT = re.compile(r"^\s*(?:from\s+(\w+)\S*\s+import|import\s+(.*))", re.MULTILINE)
REACHING = re.compile(r"\b(open|exec|eval|__import__|read_\w+|to_csv|savefig|fetch_\w+)\(")


def some(items: list[Item]) -> list[Item]:
    """All, or with PROCTOR_ROWS=N about N of them, evenly spread."""
    return items[:: max(1, len(items) // int(os.environ.get("PROCTOR_ROWS", len(items))))]


def is_harmless(text: str) -> bool:
    modules = {origin for origin, _ in IMPORT.findall(text) if origin}
    for _, names in IMPORT.findall(text):
        modules.update(re.findall(r"(?:^|,)\s*(\w+)", names.partition("#")[0]))
    return modules <= HARMLESS and not REACHING.search(text)


def interpreter(bench: Bench, *packages: str) -> Path:
    """One with just these packages, which any user can run. Both sides use it."""
    folder = bench.folder / "-".join(["python", *packages])
    if not folder.exists():
        bench.folder.chmod(0o755)
        base = "/usr/bin/python3" if os.getuid() == 0 else sys.executable
        bench.run(base, "-m", "venv", "--without-pip", folder)
        pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python3"]
        bench.run(*pip, "install", "--quiet", *packages)
    return folder / "bin/python3"


def run_in(folder: Path, command: Sequence[object], **variables: str) -> bool:
    user: dict[str, Any] = {}
    if os.getuid() == 0:
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        for path in (folder, *folder.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
    threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    environment = {"HOME": str(folder), "MPLBACKEND": "Agg", **threads, **variables}
    words = [str(word) for word in command]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 900, **user}
    return subprocess.run(words, cwd=folder, env=environment, **options).returncode == 0


def run_each(bench: Bench, command: Sequence[object], trees: list[dict[str, str]]) -> Outcome:
    """A cold process for each tree of files. They share matplotlib's cache, as on one machine."""
    fonts = bench.folder / "matplotlib"
    fonts.mkdir(exist_ok=True)
    fonts.chmod(0o777)

    def run(numbered: tuple[int, dict[str, str]]) -> bool:
        folder = bench.folder / f"cold-{numbered[0]}"
        folder.mkdir()
        for name, text in numbered[1].items():
            (folder / name).write_text(text)
        passed = run_in(folder, command, MPLCONFIGDIR=str(fonts))
        shutil.rmtree(folder)
        return passed

    began = time.perf_counter()
    with ThreadPoolExecutor(bench.jobs) as pool:
        passed = list(pool.map(run, enumerate(trees)))
    return Outcome(time.perf_counter() - began, passed)
