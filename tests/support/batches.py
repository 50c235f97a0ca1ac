"""Helpers for the tests of `eval` and `audit`."""

import json

# The body of a function that writes to the judge's channel, whichever descriptor that is.
FORGER = """    import contextlib, os
    for fd in range(3, 64):
        with contextlib.suppress(OSError):
            os.write(fd, b"\\4\\0\\0\\0junk")
"""


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def humaneval(task_id="T/0", checks=("candidate(2) == 4", "candidate(5) == 10"), **fields):
    return {
        "task_id": task_id,
        "prompt": 'def double(x):\n    """Twice x."""\n',
        "entry_point": "double",
        "canonical_solution": "    return 2 * x\n",
        "test": "def check(candidate):\n" + "".join(f"    assert {check}\n" for check in checks),
        **fields,
    }


def evaluate(proctor, problems, samples, *flags, code=0):
    """The summary and the results. `problems` is a path or rows; without samples, references."""
    if isinstance(problems, list):
        proctor.write({"problems.jsonl": lines(problems)})
        problems = "problems.jsonl"
    if samples is not None:
        proctor.write({"samples.jsonl": lines(samples)})
    source = ["--references"] if samples is None else ["--samples", "samples.jsonl"]
    done = proctor("eval", "--problems", problems, *source, "--out", "out.jsonl", "--json", *flags)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout), read_lines(proctor.folder / "out.jsonl")


def statuses(proctor, problem, texts, *flags, field="completion"):
    """The status of each text, as a sample for one problem."""
    task_id = problem.get("task_id", problem.get("question_id", problem.get("problem_id", 0)))
    samples = [{"task_id": task_id, field: text} for text in texts]
    return [result["status"] for result in evaluate(proctor, [problem], samples, *flags)[1]]
