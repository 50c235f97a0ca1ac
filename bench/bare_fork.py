"""The plainest way to be fast: a fork of a warm interpreter for each sample, with no sandbox.

Usage: bare_fork.py PROBLEMS SAMPLES JOBS REPORT

For HumanEval+ it makes the calls and compares nothing, so it takes only the solutions' own time.
"""

import contextlib
import gc
import importlib
import json
import mmap
import os
import sys
from typing import Any

# What proctor's fork server has ready, too.
WARM = "typing collections functools itertools math operator heapq bisect string copy re"


def passes(problem: Any, sample: Any) -> bool:
    module = sys.modules["solution"] = type(sys)("solution")
    names = vars(module)
    if "test_list" in problem:
        parts = [sample["solution"], *problem["test_imports"], *problem["test_list"]]
        exec("\n".join(parts), names)
    elif "plus_input" in problem:
        exec(problem["prompt"] + sample["completion"], names)
        for arguments in problem["base_input"] + problem["plus_input"]:
            names[problem["entry_point"]](*arguments)
    elif "complete_prompt" in problem:
        exec(f"{problem['complete_prompt']}{sample['completion']}\n{problem['test']}", names)
        run = sys.modules["unittest"].main(module, argv=[""], exit=False, failfast=True)
        return bool(run.result.wasSuccessful())
    else:
        code = problem["prompt"] + sample["completion"]
        exec(f"{code}\n{problem['test']}\ncheck({problem['entry_point']})", names)
    return True


def import_libraries(problem: Any) -> None:
    """Those of a BigCodeBench problem, once for all workers."""
    for line in (problem["complete_prompt"] + problem["test"]).splitlines():
        if line.startswith(("import ", "from ")):
            with contextlib.suppress(Exception):
                exec(line, {})


def main(problems_path: str, samples_path: str, jobs: str, report_path: str) -> None:
    for name in WARM.split():
        importlib.import_module(name)
    with open(problems_path) as file:
        problems = {problem["task_id"]: problem for problem in map(json.loads, file)}
    with open(samples_path) as file:
        work = [(problems[sample["task_id"]], sample) for sample in map(json.loads, file)]
    for problem in problems.values():
        if "complete_prompt" in problem:
            import_libraries(problem)
    passed = mmap.mmap(-1, len(work))
    compile("pass", "", "exec")
    gc.freeze()

    # Workers take the next sample from a pipe, so that a slow one idles no other.
    queue, queue_writer = os.pipe()
    for _ in range(int(jobs)):
        if os.fork() == 0:
            os.close(queue_writer)
            while ticket := os.read(queue, 4):
                index = int.from_bytes(ticket, "little")
                if (child := os.fork()) == 0:
                    try:
                        os._exit(not passes(*work[index]))
                    finally:
                        os._exit(1)
                passed[index] = os.waitpid(child, 0)[1] == 0
            os._exit(0)
    for index in range(len(work)):
        os.write(queue_writer, index.to_bytes(4, "little"))
    os.close(queue_writer)
    for _ in range(int(jobs)):
        os.wait()
    with open(report_path, "w") as file:
        json.dump([bool(flag) for flag in passed[:]], file)


if __name__ == "__main__":
    main(*sys.argv[1:])
