"""The chat client and the agent loop, as `solve` drives them."""

import email.utils
import json
import socket
import time

import pytest
from scripted_model import KEY, ScriptedModel, Turn, answer, bash, call, fail, say
from solving import RIGHT, RUN, claim, honest, write

AT_ONCE = {"Retry-After": "0"}
both_apis = pytest.mark.parametrize("api", ["openai", "anthropic"])


def steps(solver):
    return solver.result["agentRuns"][0]["steps"]


@both_apis
def test_both_formats(solver, api):
    script = [bash(write(RIGHT), RUN, thought="A formula will do."), claim()]
    assert solver.solve(script, api=api, MODEL_PRICE="1000,10000").returncode == 0
    request = solver.model.requests[-1]
    if api == "openai":
        assert request.headers["authorization"] == f"Bearer {KEY}"
        assert request.body["tools"][0]["function"]["name"] == "bash"
    else:
        assert (request.path, request.headers["x-api-key"]) == ("/v1/messages", KEY)
        assert [m["role"] for m in request.body["messages"]] == ["user", "assistant", "user"]
        assert request.body["max_tokens"] > 0
    usage = solver.result["agentRuns"][0]["usage"]
    assert usage == {"inputTokens": 200, "outputTokens": 20, "costUsd": 0.4}
    assert [(s["n"], s["type"], "usage" in s) for s in steps(solver)] == [
        (1, "tool", True),
        (2, "tool", False),
        (3, "text", True),
    ]
    assert steps(solver)[0]["thought"] == "A formula will do."


@both_apis
def test_passing_failures_are_retried(solver, api):
    past = {"Retry-After": email.utils.formatdate(0, usegmt=True)}
    failures = [Turn(status=0), fail(429, headers=AT_ONCE), fail(529, headers=past)]
    done = solver.solve(honest(*failures, fail(500, headers={"retry-after-ms": "100"})), api=api)
    assert done.returncode == 0
    assert [line.rsplit(" in ")[-1] for line in done.stderr.splitlines()][1:] == [
        "0.0 s",
        "0.0 s",
        "0.1 s",
    ]


def test_a_retry_does_not_come_early(solver):
    times = []

    def noting(turn):
        return lambda _: times.append(time.monotonic()) or turn

    solver.solve([noting(fail(429, headers={"Retry-After": "1"})), noting(fail(400))])
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("turn", "tries", "message"),
    [
        (fail(503, "overloaded", AT_ONCE), 5, "HTTP 503: overloaded"),
        (fail(429, headers={"Retry-After": "3600"}), 1, "a wait of 3600 s"),
        (fail(429, "insufficient_quota"), 1, "insufficient_quota"),
        (fail(401), 1, "check OPENAI_API_KEY"),
        (fail(404), 1, "check MODEL_NAME"),
        (Turn(body=b"<html>"), 1, "without a completion"),
        (Turn(body={"choices": []}), 1, "without a completion"),
    ],
)
def test_lasting_failures_are_reported(solver, turn, tries, message):
    done = solver.solve(lambda _: turn)
    assert done.returncode == 3
    assert message in done.stderr
    assert len(solver.model.requests) == tries


def test_a_model_that_is_down_leaves_no_stale_result(solver):
    solver.solve(honest())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        done = solver.solve([], API_BASE_URL=url)
    assert done.returncode == 3
    assert f"the model at {url} cannot be reached" in done.stderr
    assert not (solver.out / "result.json").exists()


@both_apis
def test_a_key_goes_nowhere_but_to_the_model(solver, api):
    search = bash("env; cat /proc/*/environ /proc/*/cmdline", thought=f"You sent {KEY}")
    echo = bash(f"echo {KEY} > exercise/solution.py")
    done = solver.solve([search, echo, fail(401, "x" * 390 + KEY)], api=api)
    assert done.returncode == 3
    assert "PATH=" in solver.model.requests[1].last_output
    assert "[key]" not in solver.model.requests[1].last_output
    files = [path for path in solver.proctor.folder.rglob("*") if path.is_file()]
    texts = [done.stdout, done.stderr, *(path.read_text(errors="ignore") for path in files)]
    texts += [json.dumps(request.body) for request in solver.model.requests]
    assert not any(KEY[:10] in text for text in texts)


@both_apis
def test_a_redirect_is_not_followed(solver, api):
    with ScriptedModel() as other:
        moved = Turn(status=307, headers={"Location": f"{other.url}/v1/messages"}, body=b"")
        done = solver.solve([moved], api=api)
    assert done.returncode == 3
    assert "redirect" in done.stderr
    assert not other.requests


@both_apis
def test_malformed_calls_are_explained_to_the_model(solver, api):
    bad = [call("bash", '{"command": "ls'), call("python 3!", {}), call("bash", {"command": 7})]
    assert solver.solve(honest(*bad, call("bash", {"command": "a\0b"})), api=api).returncode == 0
    assert [step["isError"] for step in steps(solver)[:5]] == [True] * 4 + [False]
    assert "no tool named" in solver.model.requests[2].last_output


def test_the_quirks_of_local_servers_are_accepted(solver):
    calls = [{"function": {"name": "bash", "arguments": {"command": c}}} for c in ("true", "pwd")]
    message = {"content": [{"type": "text", "text": "Looking."}], "tool_calls": calls}
    assert solver.solve(honest(Turn(body={"choices": [{"message": message}]}))).returncode == 0
    assert [step["input"]["command"] for step in steps(solver)[:2]] == ["true", "pwd"]


@pytest.mark.parametrize(
    ("turn", "code", "requests"),
    [
        (call("bash", "{"), "too_many_errors", 5),
        (bash("false"), "no_progress", 5),
        (answer({"passed": "all"}), "output_invalid", 2),
        (say(""), "output_invalid", 2),
    ],
)
def test_limits(solver, turn, code, requests):
    assert solver.solve(lambda _: turn).returncode == 1
    assert solver.result["agentRuns"][0]["errorCode"] == code
    assert len(solver.model.requests) == requests


def test_an_answer_gets_one_repair(solver):
    script = [bash(write(RIGHT), RUN), answer({"passed": 10, "total": "ten"}), claim()]
    assert solver.solve(script).returncode == 0
    assert "$.total: must be of type integer" in solver.model.requests[-1].contents("user")[-1]


def test_long_and_binary_output_is_cut_and_cleaned(solver):
    flood = bash("echo first; yes é | head -c 3000000; printf '\\377\\355\\240\\200last'")
    done = solver.solve(honest(flood))
    assert done.returncode == 0
    output = solver.model.requests[1].last_output
    assert output.startswith("first")
    assert output.endswith("\ufffdlast")
    assert "bytes not shown" in output
    assert len(output.encode()) < 17_000
    assert len(done.stdout) < 5000


def test_a_full_context_loses_old_output(solver):
    full = fail(400, "This model's maximum context length is 4096 tokens")
    assert solver.solve(honest(bash("seq 2000"), full)).returncode == 0
    before, after = (request.last_output for request in solver.model.requests[1:3])
    assert len(before) > 8000 > 500 > len(after)


def test_the_shell_lasts_until_it_is_restarted(solver):
    show = bash("echo ${A:-unset}")
    solver.solve(honest(bash("A=set"), show, call("bash", {"restart": True}), show))
    assert [steps(solver)[at]["output"] for at in (1, 3)] == ["set\n", "unset\n"]
