"""What sealing keeps and costs: BigCodeBench's references, and a long list of the tests' nodes."""

from __future__ import annotations

from typing import Any

import cold_python
import judges
from harness import Bench, Row, medians
from suite_warm import BIGCODEBENCH, SCIENCE

MERGE_SORT = """
def sort_list(head):
    if not head or not head.next:
        return head
    slow, fast = head, head.next
    while fast and fast.next:
        slow, fast = slow.next, fast.next.next
    middle, slow.next = slow.next, None
    a, b = sort_list(head), sort_list(middle)
    start = last = type(head)()
    while a and b:
        if a.val <= b.val:
            last.next, a = a, a.next
        else:
            last.next, b = b, b.next
        last = last.next
    last.next = a or b
    return start.next
"""
LIST_TEST = """
import random
from solution import sort_list
class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next
def test_sorted():
    values = [random.random() for _ in range(5000)]
    head = None
    for value in values:
        head = ListNode(value, head)
    head, found = sort_list(head), []
    while head:
        found.append(head.val)
        head = head.next
    assert found == sorted(values)
"""
SAMPLES = 20


def list_row(bench: Bench) -> Row:
    """In a batch, so that the start of the judge does not flatter the ratio."""
    problems = bench.write_lines("problems.jsonl", [{"question_id": "a", "test_code": LIST_TEST}])
    solutions = [{"question_id": "a", "solution": f"{MERGE_SORT}# {n}\n"} for n in range(SAMPLES)]
    samples = bench.write_lines("samples.jsonl", solutions)

    def seconds(integrity: str) -> float:
        command = judges.eval_command(bench, problems, samples, 1, bench.python)
        taken = bench.run(*command, "--integrity", integrity, env=judges.environment(bench))
        assert all(each["passed"] for each in judges.read_lines(bench.folder / "results.jsonl"))
        return taken / SAMPLES

    seconds("shared")  # Fills the cache of compiled drivers.
    sealed, shared = medians(3, lambda: seconds("sealed"), lambda: seconds("shared"))
    work = "Sorting 5,000 of the tests' nodes, sealed"
    ours, theirs = f"{sealed * 1000:.0f} ms", f"{shared * 1000:.0f} ms"
    return Row(work, ours, "the same, shared", theirs, sealed / shared, 5, at_most=True)


def references_table(bench: Bench) -> str:
    rows = cold_python.some(judges.read_lines(bench.data_file(BIGCODEBENCH)))
    python = cold_python.interpreter(bench, *SCIENCE)
    samples = [{"task_id": row["task_id"], "completion": row["canonical_solution"]} for row in rows]
    files = bench.write_lines("problems.jsonl", rows), bench.write_lines("samples.jsonl", samples)

    def passing(integrity: str) -> dict[str, Any]:
        command = judges.eval_command(bench, *files, bench.jobs, python)
        flags = "--timeout", 60, "--memory", "2G", "--integrity", integrity
        bench.run(*command, *flags, accept=(0, 2, 3), env=judges.environment(bench))
        results = judges.read_lines(bench.folder / "results.jsonl")
        return {each["task_id"]: each["integrity"] for each in results if each["passed"]}

    shared, default = passing("shared"), passing("auto")
    kept = [default[task] for task in shared if task in default]
    for task in shared.keys() - default.keys():
        print(f"{task} passes only with --integrity shared")
    return (
        "| BigCodeBench's references | Pass shared | Of those, pass by default | Sealed |\n"
        "|--:|--:|--:|--:|\n"
        f"| {len(rows)} | {len(shared)} | {len(kept)} | {kept.count('sealed') / len(kept):.1%} |"
    )


def measure(bench: Bench) -> list[Row]:
    rows = [list_row(bench)]
    bench.tables["sealed-references"] = references_table(bench)
    return rows
