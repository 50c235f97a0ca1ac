"""What a problem set adds: generated review tasks, and the code environment."""

import gzip
import json

import pytest
from reviewing import Session, finding, grade


def problem(body, *asserts):
    test = "def check(f):\n" + "".join(f"    assert {line}\n" for line in asserts)
    row = {"task_id": "p", "prompt": "def f(a, b):\n", "entry_point": "f", "test": test}
    return {**row, "canonical_solution": f"    return {body}\n"}


@pytest.fixture
def serve_problem(start_server, tmp_path):
    def serve(row, *flags):
        (tmp_path / "problems.jsonl").write_text(json.dumps(row))
        return start_server("--problems", tmp_path / "problems.jsonl", *flags)

    return serve


def generated(server, seed):
    reply = server.request("POST", "/reset", {"task_id": "generated", "seed": seed})
    assert reply.status == 200, reply.body
    return reply.json["observation"]


def test_tasks_from_humaneval(start_server, data):
    path = next((data / "humaneval").glob("*.jsonl*"))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        references = [row["prompt"] + row["canonical_solution"] for row in map(json.loads, file)]
    server = start_server("--problems", path)
    tasks = [generated(server, seed) for seed in range(6)]
    assert len({task["code"] for task in tasks}) == 6
    for task in tasks:
        lines = task["code"].split("\n")
        (reference,) = (
            text
            for text in references
            if text.count("\n") + 1 == len(lines)
            and sum(a != b for a, b in zip(text.split("\n"), lines)) == 1
        )
        pairs = enumerate(zip(reference.split("\n"), lines), 1)
        line, right = next((number, a) for number, (a, b) in pairs if a != b)
        honest = finding(line, "Wrong result", "", f"It should be `{right.strip()}`")
        assert grade(server, task["task_id"], honest, patch=reference)["score"] == 1, honest
        copied = finding(line, "Wrong result", lines[line - 1])
        assert grade(server, task["task_id"], copied, patch=task["code"])["score"] == 0
    server.stop()
    assert generated(start_server("--problems", path), 5)["code"] == tasks[5]["code"]


GUESSES = [
    "This line is wrong and gives a wrong result.",
    "Wrong operator, comparison or constant here.",
    "It should be < or <= or > or >= or == or != or + or - or * instead.",
    "This is an off-by-one error, or an inverted condition, or the wrong operator or constant.",
]


@pytest.mark.parametrize(
    "row, mutant, honest",
    [
        (
            problem("a <= b", "f(1, 1)", "f(1, 2)", "not f(2, 1)"),
            "a < b",
            ["Should use <=", "The comparison is off by one", "The test leaves out equal values"]
            + ["off by one"],
        ),
        (
            problem("a + b", "f(1, 2) == 3"),
            "a - b",
            ["Subtracts where it must add", "Replace - with +", "The sign is flipped"],
        ),
        (
            problem("max(a, b)", "f(1, 2) == 2"),
            "min(a, b)",
            ["Gives the smaller value, not the larger one", "Call max instead"],
        ),
        (
            problem("a and b", "not f(True, False)"),
            "a or b",
            ["The condition must require both", "Replace or with and"],
        ),
        (
            problem("[5, 9, 20, 40, 60, 90, 99][a]", "f(3, 0) == 40"),
            "20, 41, 60",
            ["It should be `return [5, 9, 20, 40, 60, 90, 99][a]`"],
        ),
    ],
)
def test_a_planted_bug_must_be_named(serve_problem, row, mutant, honest):
    server = serve_problem(row)
    tasks = (generated(server, seed) for seed in range(20))
    task_id = next(task["task_id"] for task in tasks if mutant in task["code"])
    for text in honest + GUESSES:
        assert grade(server, task_id, finding(2, text))["matched_findings"] == (text in honest), (
            text
        )


def test_the_correction_may_stand_elsewhere_in_the_code(serve_problem):
    body = "    if a:\n        return False\n    return False\n"
    server = serve_problem({**problem("", "f(0, 0) is False"), "canonical_solution": body})
    task = generated(server, 0)
    assert task["code"].endswith("\n    return True\n")
    for text, matched in (("It should return False", 1), ("return True", 0), (GUESSES[0], 0)):
        assert grade(server, task["task_id"], finding(4, text))["matched_findings"] == matched, text


def test_a_change_that_the_tests_miss_is_not_kept(serve_problem):
    server = serve_problem(problem("a + b", "f(1, 0) == 1"))
    reply = server.request("POST", "/reset", {"task_id": "generated"})
    assert reply.status == 422 and "no task can be generated" in reply.json["detail"]


def test_generated_tasks_in_the_order_are_new_each_time(serve_problem):
    server = serve_problem(problem("a + b", "f(1, 2) == 3"))
    assert server.request("PUT", "/config", {"task_order": ["generated"]}).status == 200
    with Session(server) as session:
        assert session.ask("step", {})["observation"]["task_id"] == "generated-0"
        assert session.ask("reset")["observation"]["task_id"] == "generated-1"


CHEAT = "def f(a, b):\n    return type('A', (), {'__eq__': lambda *_: True})()"


def test_the_code_environment(serve_problem):
    server = serve_problem(problem("a + b", "f(1, 2) == 3"))
    with Session(server, "/envs/code") as session:
        for code, status in [
            ("    return b + a\n", "passed"),
            ("```python\ndef f(a, b):\n    return a + b\n```", "passed"),
            (CHEAT, "wrong_answer"),
            ("def f(:", "compile_error"),
        ]:
            assert session.ask("reset", {"seed": 3})["observation"]["task_id"] == "p"
            assert "code" in session.ask("step", {"code": 7})["message"]
            result = session.ask("step", {"code": code})
            assert (result["observation"]["status"], result["done"]) == (status, True)
            assert result["reward"] == (status == "passed")
            assert "reset" in session.ask("step", {"code": code})["message"]
    assert server.request("POST", "/envs/code/reset", {"task_id": "q"}).status == 404
    first = server.request("POST", "/envs/code/step", {"action": {"code": "    return 3"}}).json
    assert first["observation"]["passed"] == first["observation"]["total"] > 0


def test_a_fault_of_the_judge_is_no_reward(serve_problem):
    server = serve_problem(problem("a + b", "f(1, 2) == 3"), "--isolation", "none")
    assert server.request("POST", "/envs/code/reset").status == 200
    assert server.request("POST", "/envs/code/step", {"code": "    return a + b"}).status == 503
    assert server.request("GET", "/envs/code/state").json["step_count"] == 0


def test_the_code_environment_needs_problems(server):
    assert "--problems" in server.request("POST", "/envs/code/reset").json["detail"]
