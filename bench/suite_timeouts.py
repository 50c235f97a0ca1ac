"""`--timeout auto` beside the fixed 5 s, on real generations, of which a few never end."""

from __future__ import annotations

import sys

import generations
from generations import Generations
from harness import Bench, Row


def compare(bench: Bench, own: Generations) -> Row:
    # The first run fills the cache of prepared problems for both.
    own.judge(bench, "--timeout", "1", python=sys.executable)
    slow, fixed = own.judge(bench, "--timeout", "5", python=sys.executable)
    quick, auto = own.judge(bench, "--timeout", "auto", python=sys.executable)
    lost = [a["task_id"] for a, b in zip(fixed, auto) if a["passed"] and not b["passed"]]
    if lost:
        print(f"{own.name}: lost {lost}")
    endless = sum(result["status"] == "time_limit" for result in fixed)
    work = f"{own.name}: {len(fixed):,} samples, {endless} timed out, {len(lost)} right ones lost"
    return Row(work, f"{quick:.1f} s", "`--timeout 5`", f"{slow:.1f} s", slow / quick, 2.5)


def measure(bench: Bench) -> list[Row]:
    return [
        compare(
            bench,
            generations.reflexion(bench, "HumanEval", "simple_test_run/*", "*ucs_with_output*/*"),
        ),
        compare(bench, generations.kodcode(bench)),
    ]
