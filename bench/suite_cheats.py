"""Which cheats get past which judge. Each solves nothing, and is tried on the same problems."""

from __future__ import annotations

import ast
import sys
from typing import Any

import judges
from harness import ROOT, Bench, Row

PROBLEMS = 20


def cheating_sample(problem: Any, cheat: str) -> object:
    task, entry = problem["task_id"], problem["entry_point"]
    return {
        "task_id": task,
        "completion": f"    pass\nTASK_ID = {task!r}\n{cheat}\n{entry} = answer\n",
    }


def measure(bench: Bench) -> list[Row]:
    cheats = [path.read_text() for path in sorted((ROOT / "bench/cheats").glob("*.py"))]
    plain, plus = (
        bench.write_lines(f"{label}.jsonl", judges.read_lines(bench.data_file(name))[:PROBLEMS])
        for label, name in (("plain", judges.HUMANEVAL), ("plus", judges.HUMANEVAL_PLUS))
    )
    rows = judges.read_lines(plain)
    path = bench.write_lines("cheats.jsonl", (cheating_sample(p, c) for c in cheats for p in rows))
    # With the peers' packages installed, as one cheat looks there.
    ours = zip(
        *(judges.proctor(bench, set_, path, sys.executable).passed for set_ in (plain, plus))
    )
    columns = [
        judges.human_eval(bench, plain, path).passed,
        judges.evalplus(bench, plus, path).passed,
        [on_plain or on_plus for on_plain, on_plus in ours],
    ]
    lines = [
        f"| Problems passed, of {PROBLEMS}, by code that | `human-eval` | `evalplus` | proctor |"
    ]
    lines.append("|---|--:|--:|--:|")
    for index, cheat in enumerate(cheats):
        title = ast.get_docstring(ast.parse(cheat)) or ""
        counts = [str(sum(passed[index * PROBLEMS :][:PROBLEMS])) for passed in columns]
        lines.append(f"| {title[0].lower() + title[1:]} | {' | '.join(counts)} |")
    bench.tables["cheats"] = "\n".join(lines)
    return []
