"""How often proctor's verdict on a real generation is the one that its authors recorded."""

from __future__ import annotations

import sys

import generations
from harness import Bench, Row

TARGET = 0.995


def measure(bench: Bench) -> list[Row]:
    sets = [
        generations.livecodebench(bench, "O1-Mini", "code_list"),
        generations.livecodebench(bench, "O1-Preview", "output_list"),
        generations.code_contests(bench),
        generations.reflexion(bench, "HumanEval", "simple_human_eval_py_logging/*.jsonl"),
        generations.reflexion(bench, "MBPP", "simple_mbpp_py*/*.jsonl"),
    ]
    lines = ["| Generations | Samples | Recorded as failing | Agree | Share |", "|---" * 5 + "|"]
    totals = [0, 0, 0]
    for own in sets:
        _, results = own.judge(bench, "--timeout", "6", python=sys.executable)
        differing = [
            result
            for result in results
            if result["passed"] != result["recorded"] or result["status"] == "judge_error"
        ]
        for result in differing:
            task = result.get("task_id") or result["question_id"]
            print(f"{own.name}, {task}: recorded {result['recorded']}; {result['result']}")
        failing = sum(not result["recorded"] for result in results)
        counts = [len(results), failing, len(results) - len(differing)]
        totals = [total + count for total, count in zip(totals, counts)]
        lines.append(table_line(own.name, counts))
    missed = ", **missed**" if totals[2] / totals[0] < TARGET else ""
    lines.append(table_line(f"All (target {TARGET:.1%}{missed})", totals))
    bench.tables["agreement"] = "\n".join(lines)
    return []


def table_line(name: str, counts: list[int]) -> str:
    cells = [name, *(f"{count:,}" for count in counts), f"{counts[2] / counts[0]:.1%}"]
    return "| " + " | ".join(cells) + " |"
