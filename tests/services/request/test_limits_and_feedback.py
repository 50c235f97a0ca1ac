"""Time limits that come from the problem, and feedback from public cases."""

import json
import sys

import pytest
from batches import evaluate, humaneval

from proctor import InputError, Judge
from proctor.rewards import compute_score

ENDLESS = "    while True: pass\n"


def after(seconds):
    """Without a use of the processor, so that a busy machine changes little."""
    return f"    import time; time.sleep({seconds})\n    return 2 * x\n"


def once(task_id, **fields):
    return humaneval(task_id, checks=("candidate(2) == 4",), **fields)


@pytest.fixture(scope="module")
def judge():
    with Judge(jobs=2) as judge:
        yield judge


def test_auto_follows_the_reference_and_falls_back_without_a_right_one(proctor):
    problems = [
        once("slow", canonical_solution=after(0.5)),
        once("wrong", canonical_solution="    return 0"),
        once("none", canonical_solution=None),
    ]
    samples = [{"task_id": row["task_id"], "completion": after(1.3)} for row in problems]
    summary, _ = evaluate(proctor, problems, samples, "--timeout", "auto", "--jobs", 3)
    assert summary["passed"] == 3


def test_auto_leaves_time_to_load_a_package_that_the_reference_does_without(proctor):
    samples = [{"task_id": "T/0", "completion": "    import iniconfig\n" + after(1.3)}]
    flags = "--timeout", "auto", "--python", sys.executable
    assert evaluate(proctor, [once("T/0")], samples, *flags)[0]["passed"] == 1


def test_auto_ends_an_endless_loop_early(judge):
    judge.run(completion=after(0), problem=once("T/0"))
    verdict = judge.run(completion=ENDLESS, problem=once("T/0"), timeout="auto")
    assert verdict.status == "time_limit" and verdict["usage"]["cpu_ms"] < 4900


def test_row_takes_the_rows_own_limits(proctor):
    row = {
        "input_output": json.dumps({"inputs": [""], "outputs": ["1"]}),
        "time_limit": "0.5 seconds",
        "memory_limit": "64 megabytes",
    }
    slow, large = "import time; time.sleep(1); print(1)", "x = b'1' * (150 << 20); print(x[0] - 48)"
    samples = [
        {"task_id": 0, "solution": code}
        for code in (slow, "import time\n" + large + "; time.sleep(.2)")
    ]
    _, results = evaluate(proctor, [row], samples, "--timeout", "row")
    assert [r["status"] for r in results] == ["time_limit", "memory_limit"]
    assert evaluate(proctor, [row], samples)[0]["passed"] == 2
    assert compute_score("taco", slow, row, timeout="row") == 0
    assert compute_score("taco", "print(1)", {"inputs": [""], "outputs": ["1"]}, timeout="row") == 1


def test_another_word_is_no_timeout(judge):
    with pytest.raises(InputError, match="auto"):
        judge.run("", problem=["assert f()"], timeout="soon")


def with_private(public, private, **metadata):
    def cases(pairs):
        return json.dumps([{"input": given, "output": wanted} for given, wanted in pairs])

    return {
        "public_test_cases": cases(public),
        "private_test_cases": cases(private),
        "metadata": json.dumps(metadata),
    }


CALLS = with_private([("2", "4")], [("70001", "140002")], func_name="double")
STREAMS = with_private([("2", "4")], [("70001", "140002")])
# Takes the next call off the driver's channel, and returns it as its own answer.
SNOOP = """import sys
def double(x):
    frame = sys._getframe()
    while "channel" not in frame.f_locals: frame = frame.f_back
    return repr(frame.f_locals["channel"].receive())
"""


def test_a_solution_can_pass_on_a_hidden_input_where_all_is_revealed(judge):
    assert "70001" in judge.run(SNOOP, problem=CALLS).cases[0]["got"]


@pytest.mark.parametrize(
    "problem, code, told",
    [
        (CALLS, "def double(x): return 2 * x", "All tests passed."),
        (CALLS, "def double(x): return 5", "Input: [2]\nExpected: 4\nGot: 5"),
        (CALLS, "def double(x): print(x); return 4", "public tests passed. A hidden test failed"),
        (CALLS, "def double(x):\n    if x > 2: raise KeyError(x)\n    return 4", "runtime_error"),
        (CALLS, "def double(x: return", "SyntaxError"),
        (CALLS, SNOOP, "Expected: 4"),
        (STREAMS, "print(input())", "Input:\n2\nExpected:\n4\nGot:\n2"),
        (STREAMS, "import sys; print(input(), file=sys.stderr); print(4)", "A hidden test failed"),
        ({"inputs": ["70001"], "outputs": ["140002"]}, "print(", "SyntaxError"),
        (["assert double(70001) == 140002"], "def double(x): return x", "A hidden test failed"),
        (["assert double(70001) == 140002"], "def double(x: return", "SyntaxError"),
    ],
)
def test_public_feedback_gives_no_hidden_case_away(judge, problem, code, told):
    verdict = judge.run(code, problem=problem, reveal="public", fail_fast=False)
    assert told in verdict.feedback
    shown = json.dumps({name: verdict[name] for name in verdict if name not in ("usage", "sha256")})
    assert "70001" not in shown and "140002" not in shown


def test_a_request_may_say_how_many_cases_are_public(judge):
    streams = {"inputs": ["2", "70001"], "outputs": ["4", "140002"]}
    verdict = judge.run("print(0)", io=streams, reveal="public", public_cases=1)
    assert (verdict.total, [case["input"] for case in verdict.cases]) == (2, ["2"])


def test_run_takes_its_limit_from_a_reference(proctor):
    code = "import time; time.sleep({}); print(1)"
    streams = {"inputs": [""], "outputs": ["1"]}
    proctor.write({"a.py": code.format(1.3), "right.py": code.format(0.5), "io.json": streams})
    flags = ("--io", "io.json", "--reference", "right.py", "--timeout", "auto")
    assert proctor("run", "--solution", "a.py", *flags).returncode == 0
