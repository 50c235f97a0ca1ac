"""Samples for the batches: all distinct, so that no cache of verdicts could help."""

from __future__ import annotations

import json
import random
import time
from typing import Any, Iterator

from harness import Bench

RIGHT_SHARE = 0.6
SLOW_SECONDS = 0.01


def humaneval_samples(problems: list[Any], each: int) -> Iterator[object]:
    chance = random.Random(0)
    for problem in problems:
        for number in range(each):
            body = problem["canonical_solution"]
            if chance.random() >= RIGHT_SHARE:
                body = chance.choice(["    return None\n", "    return [][0]\n"])
            yield {"task_id": problem["task_id"], "completion": f"{body}\nSAMPLE = {number}\n"}


def mbpp_samples(problems: list[Any], each: int) -> Iterator[object]:
    chance = random.Random(0)
    for problem in problems:
        for number in range(each):
            code = problem["code"]
            if chance.random() >= RIGHT_SHARE:
                code = code.replace("return ", "return None and ")
            yield {"task_id": problem["task_id"], "solution": f"{code}\nSAMPLE = {number}\n"}


def mbpp_problems(bench: Bench) -> list[Any]:
    problems: list[Any] = json.loads(bench.data_file("mbpp/sanitized-mbpp.json").read_text())
    return problems


def quick_mbpp_problems(bench: Bench) -> list[Any]:
    """Without the few references that take so long that they would hide any judge's own cost."""

    def is_quick(problem: Any) -> bool:
        began = time.process_time()
        exec("\n".join([problem["code"], *problem["test_imports"], *problem["test_list"]]), {})
        return time.process_time() - began < SLOW_SECONDS

    return [problem for problem in mbpp_problems(bench) if is_quick(problem)]
