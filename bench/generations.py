"""Real generations from public repositories, each with the result that its authors recorded."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import judges
from harness import Bench

Fields = dict[str, Any]


@dataclass
class Generations:
    """Every sample has `recorded`: whether it passed for its authors."""

    name: str
    problems: list[Fields]
    samples: list[Fields]

    def judge(self, bench: Bench, *flags: str, python: object = None) -> tuple[float, list[Fields]]:
        """The seconds taken, and the results. PROCTOR_ROWS=N takes only about N samples."""
        most = int(os.environ.get("PROCTOR_ROWS", len(self.samples)))
        samples = self.samples[:: max(1, len(self.samples) // most)]
        files = (
            bench.write_lines("problems.jsonl", self.problems),
            bench.write_lines("samples.jsonl", samples),
        )
        command = judges.eval_command(bench, *files, bench.jobs, python)
        seconds = bench.run(*command, *flags, accept=(0, 3), env=judges.environment(bench))
        return seconds, judges.read_lines(bench.folder / "results.jsonl")


def failed_on_a_public_test(run: Fields, problem: Fields) -> bool:
    failing = json.loads(run["metadata"][0]).get("inputs")
    return any(
        failing == test["input"]
        if test["testtype"] == "stdin"
        else failing == str([json.loads(line) for line in test["input"].split("\n")])
        for test in json.loads(problem["public_test_cases"])
    )


def livecodebench(bench: Bench, model: str, listing: str) -> Generations:
    """Only the public tests are to be had, so a failure on a private one tells nothing."""
    rows = judges.read_lines(bench.checkout("XZC888/MavenCoder") / "data/lcb.jsonl")
    problems = {row["question_id"]: row for row in rows}
    [path] = bench.checkout("LiveCodeBench/submissions").glob(f"{model}-*/*_eval_all.json")
    samples = [
        {"question_id": name, listing: run[listing], "recorded": run["graded_list"][0]}
        for run in json.loads(path.read_text())
        if (name := run["question_id"]) in problems
        and (run["graded_list"][0] or failed_on_a_public_test(run, problems[name]))
    ]
    what = "code" if listing == "code_list" else "whole replies"
    return Generations(f"LiveCodeBench, {model}'s {what}", rows, samples)


def code_contests(bench: Bench) -> Generations:
    """Three models' attempts. The problems' public tests are put back into the published shape."""
    problems, samples = {}, []
    for path in sorted(bench.checkout("XZC888/MavenCoder").glob("results/code_contests_*.jsonl")):
        for row in judges.read_lines(path):
            name, tests = row["task_id"], json.loads(row["public_test_cases"]["input_output"])
            cases = {"input": tests["inputs"], "output": tests["outputs"]}
            problems[name] = {"task_id": name, "public_tests": cases}
            recorded = row["passing_public_tests"]
            samples.append({"task_id": name, "solution": row["solution"], "recorded": recorded})
    return Generations("CodeContests, from MavenCoder", list(problems.values()), samples)


def reflexion(bench: Bench, name: str, *patterns: str) -> Generations:
    """Each row holds both the problem and the attempt."""
    root = bench.checkout("noahshinn/reflexion") / "programming_runs/root"
    problems, samples = {}, []
    for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
        for row in judges.read_lines(path):
            task = row.get("task_id") or row["name"]
            kept = ("prompt", "entry_point", "test", "canonical_solution")
            problems[task] = {"task_id": task, **{key: row[key] for key in kept if key in row}}
            samples.append(
                {"task_id": task, "completion": row["solution"], "recorded": row["is_solved"]}
            )
    return Generations(f"reflexion, {name}", list(problems.values()), samples)


def kodcode(bench: Bench) -> Generations:
    """DeepSeek-R1's attempts at rows whose reference another model wrote."""
    problems, samples = {}, []
    for trial in sorted(bench.checkout("KodCode-AI/kodcode").glob("demo/SFT_*/cross*/*/trial*")):
        row = json.loads(read(trial / "data.json"))
        task = row["question_id"]
        problems[task] = {key: row[key] for key in ("question_id", "solution", "test_code")}
        recorded = read(trial / "test_result.txt").startswith("Pass")
        samples.append(
            {"task_id": task, "solution": read(trial / "solution.py"), "recorded": recorded}
        )
    return Generations("KodCode, R1's attempts", list(problems.values()), samples)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
