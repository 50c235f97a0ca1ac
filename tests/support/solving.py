"""A small collection of exercises, and a way to run `solve` and `check` on it."""

import json

import pytest
from scripted_model import ScriptedModel, answer, bash

RIGHT = """\
def triangle(n):
    if n < 0:
        raise ValueError("negative")
    return n * (n + 1) // 2
"""
CASES = [
    {"description": f"of {n}", "property": "triangle", "input": {"n": n}, "expected": expected}
    for n, expected in [*((n, n * (n + 1) // 2) for n in range(7001, 7010)), (-1, {"error": "no"})]
]
RUN = "python3 exercise/run_tests.py"


def write(source, name="solution.py"):
    return f"cat > exercise/{name} <<'END'\n{source}\nEND"


def claim(passed=10, total=10):
    return answer({"passed": passed, "total": total, "approach": "a formula"})


def last_run(request):
    return json.loads([x for x in request.last_output.splitlines() if x.startswith("{")][-1])


def true_claim(request):
    return claim(last_run(request)["passed"], last_run(request)["total"])


def honest(*before, source=RIGHT, name="solution.py"):
    return [*before, bash(write(source, name)), bash(RUN), true_claim]


class Solver:
    def __init__(self, proctor, model):
        self.proctor, self.model = proctor, model
        self.out = proctor.folder / "output"
        self.variables = {"XDG_STATE_HOME": str(proctor.folder / "state")}
        self.add("triangle-numbers", CASES)

    def add(self, slug, cases, folder="specs/exercises"):
        self.proctor.write(
            {
                f"{folder}/{slug}/canonical-data.json": {"exercise": slug, "cases": cases},
                f"{folder}/{slug}/instructions.md": "Sum the numbers from 1 to n.",
            }
        )

    def environment(self, api="openai", **more):
        return self.model.environment(api, **{**self.variables, **more})

    def solve(self, script, *flags, slug="triangle-numbers", specs="specs", **variables):
        self.model.play(script)
        env = self.environment(**variables)
        return self.proctor("solve", slug, "--specs", specs, *flags, env=env)

    def check(self, *flags, folder="output", specs="specs", **variables):
        """The report, whose `failed` names the findings that do not hold."""
        env = self.environment(**variables)
        done = self.proctor("check", folder, "--specs", specs, "--json", *flags, env=env)
        report = json.loads(done.stdout)
        assert done.returncode == (0 if report.get("ok") else 1), done.stderr
        return {**report, "failed": {k for k, v in report["findings"].items() if not v["ok"]}}

    @property
    def result(self):
        return json.loads((self.out / "result.json").read_text())

    def edit_result(self, **changes):
        (self.out / "result.json").write_text(json.dumps({**self.result, **changes}))


@pytest.fixture
def solver(proctor):
    with ScriptedModel() as model:
        yield Solver(proctor, model)
