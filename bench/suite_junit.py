"""Real JUnit suites, sealed: Aider's Java and Exercism's Kotlin, beside the real runner."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import judges
from harness import Bench, Row, Skipped

TRACKS = {
    "java": ("Aider-AI/polyglot-benchmark", "java"),
    "kotlin": ("exercism/kotlin", "."),
}
# A cold run costs about the same each time, so its rate is taken from a few exercises.
COLD_EXERCISES = {"java": 12, "kotlin": 4}
SWITCHED_OFF = re.compile(r'@(Disabled|Ignore)\b(\("[^"]*"\))?')
CONSOLE = "org.junit.platform.console.ConsoleLauncher"
NOBODY = 65534


def exercises_of(track: Path) -> list[Path]:
    """All of them, or the first PROCTOR_ROWS."""
    found = [path.parent.parent for path in sorted(track.glob("exercises/*/*/.meta/config.json"))]
    return found[: int(os.environ.get("PROCTOR_ROWS", len(found)))]


def sources_in(folder: Path) -> dict[str, str]:
    paths = (path for path in folder.rglob("*") if path.suffix in (".java", ".kt"))
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def starter_of(exercise: Path) -> dict[str, str]:
    names = json.loads((exercise / ".meta/config.json").read_text())["files"]["solution"]
    return {name: (exercise / name).read_text() for name in names if (exercise / name).exists()}


class RealRunner:
    """The compiler and JUnit's own console, started afresh and without a sandbox."""

    def __init__(self, bench: Bench, language: str) -> None:
        self.bench, self.language = bench, language
        kotlinc = Path(shutil.which("kotlinc") or "")
        self.kotlin = kotlinc.resolve().parent.parent / "lib"
        self.jars = sorted((kotlinc.parent.parent / "share/proctor/jars").glob("*.jar"))
        if not self.jars:
            raise Skipped("Kotlin or the usual jars are missing; run ./dev toolchains")
        bench.folder.chmod(0o755)  # The compiler runs as an unprivileged user.

    def passes(self, exercise: Path, with_reference: bool = True) -> bool:
        folder = self.bench.folder / f"{self.language}-{exercise.name}-{with_reference}"
        files = sources_in(exercise / "src/main")
        if with_reference:
            files |= sources_in(exercise / ".meta/src/reference")
        tests = sources_in(exercise / "src/test")
        files |= {f"test/{name}": SWITCHED_OFF.sub("", text) for name, text in tests.items()}
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        (folder / "out").mkdir(mode=0o777)
        (folder / "out").chmod(0o777)

        jars = list(self.jars)
        if self.language == "kotlin":
            five = any("org.junit.jupiter" in text for text in tests.values())
            names = ("stdlib", "test", "test-junit5" if five else "test-junit")
            jars += [self.kotlin / f"kotlin-{name}.jar" for name in names]
        path = ":".join(map(str, jars))
        compiler = ["kotlinc"] if self.language == "kotlin" else ["javac", "-encoding", "UTF-8"]
        console = [
            "java",
            "-ea",
            "-cp",
            f"out:{path}",
            CONSOLE,
        ]
        scan = [
            "execute",
            "--scan-classpath",
            "out",
            "--include-classname=.*",
            "--fail-if-no-tests",
        ]
        user = NOBODY if os.geteuid() == 0 else None
        return all(
            subprocess.run(command, cwd=folder, capture_output=True, user=user).returncode == 0
            for command in ([*compiler, "-cp", path, "-d", "out", *files], [*console, *scan])
        )


def evaluate(bench: Bench, track: Path, *source: object) -> tuple[float, dict[str, Any]]:
    results = bench.folder / "results.jsonl"
    results.unlink(missing_ok=True)
    flags = ["--problems", track, "--out", results, "--jobs", bench.jobs, "--timeout", 120]
    seconds = bench.run(bench.program, "eval", *flags, *source, env=judges.environment(bench))
    return seconds, {result["task_id"]: result for result in judges.read_lines(results)}


def measure_track(bench: Bench, language: str) -> tuple[Row, str]:
    repository, folder = TRACKS[language]
    exercises = exercises_of(bench.checkout(repository) / folder)
    track = bench.folder / language
    for exercise in exercises:
        shutil.copytree(exercise, track / exercise.name)
    runner = RealRunner(bench, language)

    # The starters go first, and leave the cache as a user's second batch finds it.
    rows = [{"task_id": path.name, "files": starter_of(path)} for path in exercises]
    _, starters = evaluate(bench, track, "--samples", bench.write_lines("starters.jsonl", rows))
    seconds, references = evaluate(bench, track, "--references")

    failing = [path for path in exercises if references[path.name]["status"] != "passed"]
    passing = [path for path in exercises if starters[path.name]["status"] == "passed"]
    wrong = sum(map(runner.passes, failing))
    wrong += sum(not runner.passes(path, with_reference=False) for path in passing)
    sealed = sum(result["integrity"] == "sealed" for result in references.values())

    few = [path for path in exercises if path not in failing][: COLD_EXERCISES[language]]
    began = time.perf_counter()
    with ThreadPoolExecutor(bench.jobs) as pool:
        if not all(pool.map(runner.passes, few)):
            raise RuntimeError(f"the real runner fails a {language} reference that proctor passes")
    cold, rate = len(few) / (time.perf_counter() - began), len(exercises) / seconds

    work = f"JUnit suites in {language.title()}, {len(exercises)} exercises"
    rates = [f"{each:.3g} a second" for each in (rate, cold)]
    counts = [len(exercises), len(exercises) - len(failing), sealed, len(passing), wrong]
    return (
        Row(work, rates[0], "a cold compile and run", rates[1], rate / cold, 3, in_chart=True),
        f"| {repository} | {' | '.join(map(str, counts))} |",
    )


def measure(bench: Bench) -> list[Row]:
    rows, lines = zip(*(measure_track(bench, language) for language in TRACKS))
    head = "| | Exercises | References pass | Sealed | Starters pass | Unlike the real runner |"
    bench.tables["jvm_tracks"] = "\n".join([head, "|---|--:|--:|--:|--:|--:|", *lines])
    return list(rows)
