"""Batches that import pytest or pandas, beside a cold process for each sample."""

from __future__ import annotations

import json
import random
import shutil
import time
from pathlib import Path

import cold_python
import judges
import kodcode
from harness import ROOT, Bench, Row
from judges import Outcome
from suite_eval import BARE_FORK, compare

BIGCODEBENCH = "bigcodebench/BigCodeBench-part.jsonl.gz"
COLD_TRIALS = 300
SCIENCE = "numpy pandas scipy scikit-learn matplotlib seaborn pytz openpyxl".split()


def kodcode_row(bench: Bench) -> Row:
    python = cold_python.interpreter(bench, "pytest", "numpy")
    trials = kodcode.trials(bench)
    trials = [each for each in trials if cold_python.is_harmless(each.solution + "\n" + each.tests)]
    trials = list({(each.solution, each.tests): each for each in trials}.values())
    # A first pass finds the samples that end: only those may run outside the sandbox.
    _, results = kodcode.judge(bench, python, trials, [each.solution for each in trials])
    ends = ("passed", "wrong_answer", "runtime_error", "compile_error")
    trials = [
        each
        for each, result in zip(trials, results)
        if result["status"] in ends and "Timed Out" not in each.recorded
    ]
    random.Random(0).shuffle(trials)
    seconds, results = kodcode.judge(bench, python, trials, [each.solution for each in trials])
    ours = Outcome(seconds, [result["passed"] for result in results])
    trees = [{"solution.py": each.solution, "test_solution.py": each.tests} for each in trials]
    # A cold run costs about the same each time, so its rate is taken from the first of them.
    theirs = cold_python.run_each(bench, [python, "-m", "pytest", "-x", "-q"], trees[:COLD_TRIALS])
    return compare("KodCode's samples that end", ours, "a cold `pytest` each", theirs, 15)


def bare_fork(bench: Bench, python: Path, problems: Path, samples: Path) -> Outcome:
    folder = bench.folder / "bare"
    folder.mkdir()
    command = [python, shutil.copy(ROOT / "bench/bare_fork.py", folder), problems, samples]
    began = time.perf_counter()
    cold_python.run_in(folder, [*command, bench.jobs, "report.json"])
    return Outcome(time.perf_counter() - began, json.loads((folder / "report.json").read_text()))


def bigcodebench_rows(bench: Bench) -> list[Row]:
    rows = judges.read_lines(bench.data_file(BIGCODEBENCH))
    python = cold_python.interpreter(bench, *SCIENCE)
    for row in rows:
        row["whole"] = f"{row['complete_prompt']}{row['canonical_solution']}\n{row['test']}"
    rows = cold_python.some([row for row in rows if cold_python.is_harmless(row["whole"])])
    trees = [{"test_task.py": row.pop("whole")} for row in rows]
    samples = [{"task_id": row["task_id"], "completion": row["canonical_solution"]} for row in rows]
    files = bench.write_lines("problems.jsonl", rows), bench.write_lines("samples.jsonl", samples)
    command = judges.eval_command(bench, *files, bench.jobs, python)
    seconds = bench.run(*command, "--timeout", 60, accept=(0, 2, 3), env=judges.environment(bench))
    results = judges.read_lines(bench.folder / "results.jsonl")
    ours = Outcome(seconds, [result["passed"] for result in results])
    theirs = cold_python.run_each(bench, [python, "-m", "unittest", "-f", "test_task"], trees)
    return [
        compare("BigCodeBench", ours, "a cold `python -m unittest` each", theirs, 4),
        compare("BigCodeBench", ours, BARE_FORK, bare_fork(bench, python, *files), None),
    ]


def measure(bench: Bench) -> list[Row]:
    return [kodcode_row(bench), *bigcodebench_rows(bench)]
