"""Runs proctor and its peers on a file of samples, each by its own entry point."""

from __future__ import annotations

import gzip
import json
import os
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from harness import ROOT, Bench, take_turns

HUMANEVAL = "humaneval/HumanEval.jsonl.gz"
HUMANEVAL_PLUS = "evalplus/HumanEvalPlus.jsonl.gz"


@dataclass
class Outcome:
    seconds: float
    passed: list[bool]  # In the order of the samples.

    @property
    def rate(self) -> float:
        return len(self.passed) / self.seconds


def read_lines(path: Path) -> list[Any]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


def typical(rounds: int, *contenders: Callable[[], Outcome]) -> list[Outcome]:
    """Each contender's median outcome, after taking turns."""
    turns = take_turns(rounds, *contenders)
    return [sorted(own, key=lambda outcome: outcome.seconds)[rounds // 2] for own in turns]


def environment(bench: Bench, **more: str) -> dict[str, str]:
    """With caches of the benchmark's own, so that a first run is really a first."""
    return {**os.environ, "XDG_CACHE_HOME": str(bench.folder / "cache"), **more}


def eval_command(
    bench: Bench, problems: Path, samples: Path, jobs: int, python: object = None
) -> list[str]:
    (bench.folder / "results.jsonl").unlink(missing_ok=True)
    files = ["--problems", problems, "--samples", samples, "--out", bench.folder / "results.jsonl"]
    words = [bench.program, "eval", *files, "--jobs", jobs, "--python", python or bench.python]
    return [str(word) for word in words]


def proctor(
    bench: Bench,
    problems: Path,
    samples: Path,
    python: object = None,
    peak_into: Path | None = None,
) -> Outcome:
    """`peak_into` gets the peak of its largest process, in KiB."""
    command = eval_command(bench, problems, samples, bench.jobs, python)
    if peak_into:
        command[:0] = ["time", "--format=%M", f"--output={peak_into}"]
    seconds = bench.run(*command, env=environment(bench))
    results = read_lines(bench.folder / "results.jsonl")
    if any(result["integrity"] != "sealed" for result in results):
        raise RuntimeError("a verdict was not sealed")
    return Outcome(seconds, [result["passed"] for result in results])


def human_eval(bench: Bench, problems: Path, samples: Path) -> Outcome:
    module = "human_eval.evaluate_functional_correctness"
    flags = [f"--problem_file={problems}", f"--n_workers={bench.jobs}"]
    seconds = bench.run(sys.executable, "-m", module, samples, *flags)
    return Outcome(seconds, [row["passed"] for row in read_lines(Path(f"{samples}_results.jsonl"))])


def evalplus(bench: Bench, problems: Path, samples: Path) -> Outcome:
    report = samples.with_name(samples.stem + "_eval_results.json")
    report.unlink(missing_ok=True)
    flags = ["--dataset", "humaneval", "--samples", samples, "--parallel", bench.jobs]
    variables = environment(bench, HUMANEVAL_OVERRIDE_PATH=str(problems))
    seconds = bench.run(sys.executable, "-m", "evalplus.evaluate", *flags, env=variables)
    by_task = json.loads(report.read_text())["eval"]
    seen: dict[str, int] = defaultdict(int)
    passed = []
    for sample in read_lines(samples):
        result = by_task[sample["task_id"]][seen[sample["task_id"]]]
        seen[sample["task_id"]] += 1
        passed.append(result["base_status"] == result["plus_status"] == "pass")
    return Outcome(seconds, passed)


def on_processors(count: int) -> Callable[[], None]:
    """A `preexec_fn` that keeps a process to so many."""
    return lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])


def bare_fork(bench: Bench, problems: Path, samples: Path, cores: int | None = None) -> Outcome:
    report = bench.folder / "bare.json"
    script = ROOT / "bench/bare_fork.py"
    command = [bench.python, script, problems, samples, cores or bench.jobs, report]
    seconds = bench.run(*command, preexec_fn=on_processors(cores) if cores else None)
    return Outcome(seconds, json.loads(report.read_text()))
