"""KodCode's trials: real pytest files, real solutions, and the result that pytest gave."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cold_python
import judges
from harness import Bench


@dataclass
class Trial:
    name: str
    solution: str
    tests: str
    recorded: str  # "Pass", "Fail" or "Fail - Timed Out".


def trials(bench: Bench) -> list[Trial]:
    demo = bench.checkout("KodCode-AI/kodcode") / "demo"
    found = []
    for result in sorted(demo.rglob("test_result.txt")):
        files = [result.with_name(name) for name in ("solution.py", "test_solution.py")]
        lines = result.read_text().splitlines()
        if all(map(Path.exists, files)) and lines:
            name = str(result.parent.relative_to(demo))
            found.append(Trial(name, files[0].read_text(), files[1].read_text(), lines[0]))
    return cold_python.some(found)


def judge(
    bench: Bench, python: Path, chosen: list[Trial], solutions: list[str], *flags: str
) -> tuple[float, list[Any]]:
    """The seconds taken, and a line of `eval --out` for each trial."""
    problems = [{"question_id": each.name, "test_code": each.tests} for each in chosen]
    samples = [
        {"question_id": each.name, "solution": text} for each, text in zip(chosen, solutions)
    ]
    files = (
        bench.write_lines("problems.jsonl", problems),
        bench.write_lines("samples.jsonl", samples),
    )
    command = judges.eval_command(bench, *files, bench.jobs, python)
    seconds = bench.run(*command, *flags, accept=(0, 2, 3), env=judges.environment(bench))
    return seconds, judges.read_lines(bench.folder / "results.jsonl")


def returning(solution: str, value: str) -> str:
    """The solution's functions and methods, each returning that value."""
    lines = ["class Same:", "    def __eq__(self, other): return True"]
    for node in ast.parse(solution).body:
        members, indent = [node], ""
        if isinstance(node, ast.ClassDef):
            lines += [f"class {node.name}:", "    def __init__(self, *a, **k): pass"]
            members, indent = node.body, "    "
        for member in members:
            if isinstance(member, ast.FunctionDef) and not member.name.startswith("__"):
                lines.append(f"{indent}def {member.name}(*a, **k): return {value}")
    return "\n".join(lines) + "\n"
