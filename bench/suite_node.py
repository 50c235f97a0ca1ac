"""The JavaScript and TypeScript exercises of two public suites, beside plain jest.

PROCTOR_ROWS=N takes only N exercises of each.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import Bench, Row, Skipped

SUITES = {
    "Aider's polyglot benchmark, JavaScript": ("Aider-AI/polyglot-benchmark", "javascript"),
    "Exercism's TypeScript track": ("exercism/typescript", "."),
}
SWITCHED_OFF = {"xtest(": "test(", "xit(": "it(", "xdescribe(": "describe("}
NOBODY = 65534


def files_of(exercise: Path, kind: str) -> dict[str, str]:
    """The solution's files, with the text of the starter or of the reference."""
    # Some of the track's settings are not valid JSON outside this part.
    settings = (exercise / ".meta/config.json").read_text().partition('"files":')[2]
    names = json.JSONDecoder().raw_decode(settings.lstrip())[0]
    sources = names["solution"] if kind == "starter" else names.get("example") or names["exemplar"]
    return {
        name: (exercise / source).read_text() for name, source in zip(names["solution"], sources)
    }


def sample_of(exercise: Path, kind: str) -> dict[str, str]:
    name, text = next(iter(files_of(exercise, kind).items()))
    return {"task_id": exercise.name, "solution": text, "language": Path(name).suffix[1:]}


def plain_jest(exercise: Path, kind: str, packages: Path) -> bool:
    """Runs an exercise with its own settings, as an unprivileged user in a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(exercise, Path(scratch) / "exercise"))
        (folder / "node_modules").symlink_to(packages)
        for name, text in files_of(exercise, kind).items():
            (folder / name).write_text(text)
        for tests in [*folder.glob("*.spec.js"), *folder.glob("*.test.ts")]:
            text = tests.read_text()
            for off, on in SWITCHED_OFF.items():
                text = text.replace(f" {off}", f" {on}").replace(f"\n{off}", f"\n{on}")
            tests.write_text(text)
        user: dict[str, Any] = {}
        if os.geteuid() == 0:
            os.chown(scratch, NOBODY, NOBODY)
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        command = [str(packages / ".bin/jest"), "--runInBand", "--ci", "--cacheDirectory", scratch]
        environment = {"PATH": os.environ["PATH"], "HOME": scratch, "TMPDIR": scratch}
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, timeout=600, **user
        )
        return done.returncode == 0


def judge(bench: Bench, track: Path, exercises: list[Path], kind: str) -> tuple[list[Any], float]:
    rows = [sample_of(path, kind) for path in exercises]
    samples, out = bench.write_lines("samples.jsonl", rows), bench.folder / "node-results.jsonl"
    out.unlink(missing_ok=True)
    flags = ["--samples", samples, "--out", out, "--jobs", bench.jobs, "--timeout", 60]
    seconds = bench.run(bench.program, "eval", "--problems", track, *flags)
    results = {line["task_id"]: line for line in map(json.loads, out.read_text().splitlines())}
    return [results[path.name] for path in exercises], seconds


def compare(bench: Bench, title: str, track: Path, packages: Path) -> tuple[Row, str]:
    exercises = sorted(path.parent.parent for path in track.glob("exercises/*/*/.meta/config.json"))
    exercises = exercises[: int(os.environ.get("PROCTOR_ROWS", len(exercises)))]
    references, seconds = judge(bench, track, exercises, "reference")
    starters, _ = judge(bench, track, exercises, "starter")
    with ThreadPoolExecutor(bench.jobs) as pool:
        began = time.perf_counter()
        theirs = list(pool.map(lambda path: plain_jest(path, "reference", packages), exercises))
        their_seconds = time.perf_counter() - began
    lost = sum(passed and ours["status"] != "passed" for ours, passed in zip(references, theirs))
    passing = [path for path, ours in zip(exercises, starters) if ours["status"] == "passed"]
    cells = [
        len(exercises),
        sum(theirs),
        sum(ours["status"] == "passed" for ours in references),
        lost,
        sum(ours.get("integrity") == "sealed" for ours in references),
        len(passing),
        sum(not plain_jest(path, "starter", packages) for path in passing),
    ]
    rates = [f"{len(exercises) / taken:.2g} a second" for taken in (seconds, their_seconds)]
    row = Row(
        title,
        rates[0],
        "jest, with each exercise's settings",
        rates[1],
        their_seconds / seconds,
        None,
    )
    return row, f"| {title} | {' | '.join(map(str, cells))} |"


def measure(bench: Bench) -> list[Row]:
    jest = shutil.which("jest")
    if not (jest and shutil.which("tsc")):
        raise Skipped("jest or tsc is missing; run ./dev toolchains")
    packages = next(path for path in Path(jest).resolve().parents if path.name == "node_modules")
    results = [
        compare(bench, title, bench.checkout(repository) / folder, packages)
        for title, (repository, folder) in SUITES.items()
    ]
    head = (
        "| Suite | Exercises | References that pass plain jest | That pass proctor "
        "| That pass only plain jest | Sealed "
        "| Starters that pass proctor | That pass only proctor |"
    )
    lines = [head, "|---" + "|--:" * 7 + "|", *(line for _, line in results)]
    bench.tables["node-tracks"] = "\n".join(lines)
    return [row for row, _ in results]
