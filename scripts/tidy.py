"""Runs clang-tidy on the named files, except those that it has already passed as they are."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLAGS = ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-fno-caret-diagnostics"]
# Version 22 passes over the standard headers, and so takes a fraction of the time.
PROGRAM = "clang-tidy-22" if shutil.which("clang-tidy-22") else "clang-tidy-19"
COMMAND = [PROGRAM, "-p", "build", "--quiet", *FLAGS]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "proctor-tidy"


def with_headers(path: Path, found: set[Path]) -> set[Path]:
    if path.exists() and path not in found:
        found.add(path)
        for header in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            for folder in (Path("src"), path.parent):
                with_headers(folder / header, found)
    return found


def stamp(source: str) -> Path:
    digest = hashlib.sha256(repr([source, COMMAND]).encode())
    for path in sorted(with_headers(Path(source), {Path(".clang-tidy")})):
        digest.update(path.read_bytes())
    return PASSED / digest.hexdigest()


def passes(source: str) -> bool:
    passed = stamp(source)
    if not passed.exists() and subprocess.run([*COMMAND, source]).returncode == 0:
        passed.touch()
    return passed.exists()


if __name__ == "__main__":
    # Huge pages: a large part of its time is otherwise page faults.
    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, sys.argv[1:]))
    sys.exit(not all(results))
