"""The plainest way to be fast: a fork of a warm interpreter for each sample, with no sandbox.

Usage: bare_fork.py PROBLEMS SAMPLES JOBS REPORT
"""

import gc
import importlib
import json
import mmap
import os
import sys
from typing import Any

# What proctor's fork server has ready, too.
WARM = "typing collections functools itertools math operator heapq bisect string copy re"


def program(problem: Any, sample: Any) -> str:
    if "test_list" in problem:
        return "\n".join([sample["solution"], *problem["test_imports"], *problem["test_list"]])
    code = problem["prompt"] + sample["completion"]
    return "\n".join([code, problem["test"], f"check({problem['entry_point']})"])


def main(problems_path: str, samples_path: str, jobs: str, report_path: str) -> None:
    for name in WARM.split():
        importlib.import_module(name)
    with open(problems_path) as file:
        problems = {problem["task_id"]: problem for problem in map(json.loads, file)}
    with open(samples_path) as file:
        programs = [program(problems[s["task_id"]], s) for s in map(json.loads, file)]
    passed = mmap.mmap(-1, len(programs))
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
                        exec(programs[index], {"__name__": "solution"})
                        os._exit(0)
                    finally:
                        os._exit(1)
                passed[index] = os.waitpid(child, 0)[1] == 0
            os._exit(0)
    for index in range(len(programs)):
        os.write(queue_writer, index.to_bytes(4, "little"))
    os.close(queue_writer)
    for _ in range(int(jobs)):
        os.wait()
    with open(report_path, "w") as file:
        json.dump([bool(flag) for flag in passed[:]], file)


if __name__ == "__main__":
    main(*sys.argv[1:])
