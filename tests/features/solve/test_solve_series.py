"""`solve` on several exercises, on a language track, and with the user's own agent."""

import json

from conftest import require_tier
from scripted_model import KEY, bash, fail
from solving import CASES, RIGHT, RUN, claim, true_claim, write

WRONG = "def triangle(n):\n    return 0\n"


def agent(sources):
    """Writes the source for the exercise that the task names, and claims full marks."""

    def turn(request):
        source = next(text for slug, text in sources.items() if f'"{slug}"' in request.task)
        if source is None:
            return fail(400, "down")
        return claim() if request.contents("result") else bash(f"{write(source)}\n{RUN}")

    return turn


def test_several_exercises_resume_and_check(solver):
    for slug in ("second", "third"):
        solver.add(slug, CASES)
    sources = {"triangle-numbers": RIGHT, "second": WRONG, "third": None}
    done = solver.solve(agent(sources), "--jobs", "2", slug="--all", MODEL_PRICE="1000,10000")
    summary = json.loads((solver.out / "summary.json").read_text())
    assert done.returncode == 3
    assert [summary[key] for key in ("total", "solved", "falseClaims", "errors")] == [3, 1, 1, 1]
    assert summary["costUsd"] == 0.8
    assert "1 of 3 solved" in done.stdout

    solver.model.requests.clear()
    done = solver.solve(agent(sources | {"third": RIGHT}), "--resume", "--json", slug="--all")
    assert (done.returncode, json.loads(done.stdout)["solved"]) == (1, 2)
    assert all('"third"' in request.task for request in solver.model.requests)

    path = solver.out / "summary.json"
    path.write_text(path.read_text().replace('"ok": false', '"ok": true'))
    done = solver.proctor("check", "output", "--json", env=solver.environment())
    reports = {report["exercise"]: report for report in json.loads(done.stdout)["exercises"]}
    assert (done.returncode, [reports[slug]["ok"] for slug in sources]) == (1, [True, False, True])
    assert not reports["second"]["findings"]["summary_true"]["ok"]


def test_a_slip_in_a_name_costs_no_run(solver):
    done = solver.solve([], "triangle-number")
    assert (done.returncode, solver.model.requests) == (2, [])


def test_an_exercise_of_a_track(solver):
    files = {"solution": ["sums.py"], "test": ["sums_test.py"], "example": [".meta/example.py"]}
    exercise = {
        ".meta/config.json": {"files": files},
        ".meta/example.py": RIGHT,
        ".docs/instructions.md": "Sum the numbers from 1 to n.",
        "sums.py": "def triangle(n):\n    pass\n",
        "sums_test.py": "from sums import triangle\ndef test_4():\n    assert triangle(4) == 10\n",
    }
    place = "bench/python/exercises/practice/sums"
    solver.proctor.write({f"{place}/{name}": text for name, text in exercise.items()})

    script = [bash("ls -A exercise"), bash(write(RIGHT, "sums.py")), bash(RUN), true_claim]
    assert solver.solve(script, slug="python/sums", specs="bench").returncode == 0
    assert ".meta" not in solver.model.requests[1].last_output
    assert solver.check(specs="bench")["ok"]

    script = [bash("echo > exercise/sums_test.py"), bash(RUN), true_claim]
    assert solver.solve(script, slug="python/sums", specs="bench").returncode == 1
    assert (solver.result["testsChanged"], solver.result["tests"]["passed"]) == (True, 0)


def test_an_own_agent_gets_only_what_is_named(solver):
    require_tier("namespaces")
    script = f"""#!/bin/sh
        echo "key=$OPENAI_API_KEY other=$OTHER"
        grep -q triangle "$PROCTOR_TASK_FILE" && cd .. && {write(RIGHT)}
        curl -s {solver.model.url}/v1/models
        {RUN}
    """
    solver.proctor.write({"agent": script})
    (solver.proctor.folder / "agent").chmod(0o755)
    flags = ["--agent-command", solver.proctor.folder / "agent", "--env", "OPENAI_API_KEY"]

    def output(*more):
        done = solver.solve([], *flags, *more, OTHER="set")
        assert done.returncode == 0, done.stdout + done.stderr
        return solver.result["agentRuns"][0]["steps"][0]["output"]

    closed = output()
    assert "key=[key] other=\n" in closed
    assert KEY not in closed and "scripted-newest" not in closed
    assert "scripted-newest" in output("--allow-host", solver.model.url.removeprefix("http://"))
    assert solver.check()["ok"]


def test_an_own_agents_claim_is_measured(solver):
    boast = """echo '{"passed": 10, "total": 10}'"""
    assert solver.solve([], "--agent-command", boast).returncode == 1
    assert not solver.result["findings"]["claim_true"]["ok"]
    done = solver.solve([], "--agent-command", "no-such-agent")
    assert (done.returncode, "could not start" in done.stderr) == (2, True)


def test_resume_keeps_no_result_of_other_settings(solver):
    script = agent({"triangle-numbers": RIGHT})
    solver.solve(script, slug="--all")
    for flags, model in ((["--withhold", "0.3"], {}), (["--withhold", "0.3"], {"MODEL_NAME": "b"})):
        solver.model.requests.clear()
        solver.solve(script, "--resume", *flags, slug="--all", **model)
        assert solver.model.requests
