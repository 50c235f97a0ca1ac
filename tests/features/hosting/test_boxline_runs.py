"""Agent runs, with a scripted model."""

import signal
import threading

import pytest
from boxline.types import AgentRun
from boxline_fixtures import SHELL_ONLY, client, eventually, refused
from scripted_model import KEY, answer, bash, fail, say

COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}


def wait(bx, run):
    return bx.agent.wait(run["id"], poll=0.02, timeout=100)


def kinds(steps):
    return [step["type"] for step in steps]


@pytest.fixture
def hold():
    """Makes a turn of the model wait until `hold.release` is set."""

    def holding(turn):
        def play(_):
            holding.reached.set()
            holding.release.wait(100)
            return turn

        return play

    holding.reached, holding.release = threading.Event(), threading.Event()
    yield holding
    holding.release.set()


def test_a_run_works_in_the_sessions_own_shell(bx, shell, scripted):
    scripted.play([bash("mkdir a; cd a; echo hi > f; false"), answer({"count": 2}, "Counted.")])
    started = bx.agent.run("Count.", session_id=shell.id, output=COUNT)
    assert (started["status"], started["model"]) == ("running", "scripted")
    run = wait(bx, started)
    assert set(AgentRun.__annotations__) <= set(run)
    assert (run["status"], run["result"], run["resultText"]) == (
        "completed",
        {"count": 2},
        "Counted.",
    )
    assert run["usage"] == {"inputTokens": 200, "outputTokens": 20, "costUsd": None}
    assert run["steps"][0]["shell"] == {"exitCode": 1, "files": [{"path": "a/f", "bytes": 3}]}
    assert shell.exec("pwd")["stdout"] == "/workspace/a\n"
    (event,) = shell.events(run_id=run["id"])
    assert (event["data"]["by"], event["data"]["step"]) == ("agent", 1)
    assert kinds(bx.agent.stream(run["id"])) == ["tool", "text", "done"]
    assert bx.agent.cancel(run["id"]) == run


def test_its_own_session_stops_with_it_unless_it_is_kept(bx, scripted):
    scripted.play(lambda _: say("Done."))
    runs = [
        wait(bx, bx.agent.run("Go.", session=SHELL_ONLY, keep_session=keep))
        for keep in (False, True, None)
    ]
    sessions = [bx.sessions.get(run["sessionId"]) for run in runs]
    assert [session.stopReason for session in sessions] == ["agent_run", None, "agent_run"]
    assert list(bx.agent.list(limit=2)) == runs[::-1]
    assert wait(bx, bx.agent.run("Again.", session_id=sessions[0].id))["result"] == "Done."
    assert sessions[0].refresh().status == "RUNNING"


def test_a_run_that_never_stops_meets_its_limit_and_can_go_on(bx, scripted):
    scripted.play(lambda request: bash(f"echo {len(request.contents('call'))}"))
    run = wait(bx, bx.agent.run("Go.", session=SHELL_ONLY, max_steps=2))
    assert (run["status"], run["errorCode"], len(run["steps"])) == ("failed", "max_steps", 2)
    assert run["resumable"]["until"] > run["finishedAt"]
    assert bx.sessions.get(run["sessionId"]).status == "RUNNING"

    scripted.play([lambda request: say(request.contents("user")[-1])])
    run = wait(bx, bx.agent.resume(run["id"], note="Wrap up.", max_steps=None))
    assert (run["result"], run["error"], run["maxSteps"]) == ("Wrap up.", None, None)
    assert kinds(run["steps"]) == ["tool", "tool", "message", "text"]
    with refused(409, "not_resumable"):
        bx.agent.resume(run["id"])
    with refused(409, "invalid_state"):
        bx.agent.send_message(run["id"], "Too late.")


def test_pause_message_and_resume_show_in_the_stream(bx, shell, scripted, hold):
    scripted.play([bash("true"), hold(bash("echo out", thought="Hm.")), say("Done.")])
    run = bx.agent.run("Go.", session_id=shell.id)
    assert hold.reached.wait(100)
    stream = bx.agent.stream(run["id"])
    assert next(stream)["type"] == "tool"
    assert bx.agent.pause(run["id"], "Look.")["handover"] == {"by": "user", "reason": "Look."}
    with refused(409, "invalid_state"):
        bx.agent.pause(run["id"])
    hold.release.set()
    assert kinds(next(stream) for _ in range(3)) == ["status", "thought", "handover"]
    sent = bx.agent.send_message(run["id"], "Hurry.")
    assert bx.agent.resume(run["id"])["status"] == "running"
    rest = list(stream)
    assert kinds(rest) == ["status", "resume", "exec", "output", "tool", "message", "text", "done"]
    assert (rest[5]["id"], rest[-1]["result"]) == (sent["id"], "Done.")
    assert [step["n"] for step in bx.agent.get(run["id"])["steps"]] == [1, 2, 3, 4, 5, 6]


def test_a_late_watcher_sees_the_running_command_and_cancel_ends_it(bx, shell, scripted):
    scripted.play([bash("echo begun; sleep 100")])
    run = bx.agent.run("Go.", session_id=shell.id)
    for _ in range(2):
        stream = bx.agent.stream(run["id"])
        assert kinds([next(stream), next(stream)]) == ["exec", "output"]
    for number in range(50):
        bx.agent.send_message(run["id"], str(number))
    with refused(409, "too_many_messages"):
        bx.agent.send_message(run["id"], "One more.")
    assert bx.agent.cancel(run["id"])["status"] == list(stream)[-1]["status"] == "canceled"
    assert shell.exec("echo free")["stdout"] == "free\n"


def test_a_run_ends_with_its_session(bx, shell, scripted, hold):
    scripted.play(hold(say("Late.")))
    stopped = bx.agent.run("Go.", session_id=shell.id)
    shell.stop()
    assert wait(bx, stopped)["errorCode"] == "session_ended"
    timed = bx.agent.run("Go.", session={**SHELL_ONLY, "timeout": 1})
    assert wait(bx, timed)["errorCode"] == "session_timeout"


@pytest.mark.parametrize(
    "script, code",
    [
        (lambda _: fail(503, headers={"retry-after": 0}), "model_error"),
        ([fail(401, f"bad key {KEY}")], "model_key_rejected"),
        ([answer({"count": "two"}), say("No.")], "output_invalid"),
    ],
)
def test_a_failure_is_named_and_stops_the_session(bx, scripted, script, code):
    scripted.play(script)
    run = wait(bx, bx.agent.run("Go.", session=SHELL_ONLY, output=COUNT))
    assert (run["status"], run["errorCode"], run["resumable"]) == ("failed", code, None)
    assert KEY not in str(run)
    assert bx.sessions.get(run["sessionId"]).status == "STOPPED"


def test_bad_runs_are_refused_and_leave_no_session(bx):
    for options, status, code, mentions in [
        ({"session": None}, 501, "not_supported", "browser"),
        ({"session_id": "x"}, 400, "invalid_request", "not both"),
        ({"session": None, "session_id": "x"}, 404, "not_found", "session"),
        ({"max_steps": 0}, 400, "invalid_request", "maxSteps"),
        ({"mode": "computer"}, 400, "invalid_request", "mode"),
        ({"output": {"$ref": "other.json"}}, 400, "invalid_request", "$ref"),
        ({"variables": {"a": "b"}}, 501, "not_supported", "variables"),
        ({"provider": "anthropic"}, 503, "provider_unavailable", "ANTHROPIC_API_KEY"),
    ]:
        with refused(status, code, mentions):
            bx.agent.run("Go.", **{"session": SHELL_ONLY, **options})
    assert list(bx.sessions.list()) == list(bx.agent.list()) == []
    assert bx.agent.models()["default"] == {"provider": "openai", "model": "scripted"}


def test_without_a_model_it_says_what_to_set(server):
    with refused(503, "provider_unavailable", "API_BASE_URL"):
        client(server).agent.run("Go.", session=SHELL_ONLY)
    assert not any(each["available"] for each in client(server).agent.models()["providers"])


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_runs_outlast_a_restart(start_boxline, scripted, how):
    server = start_boxline()
    bx = client(server)
    scripted.play([say("First."), bash("echo kept > note"), bash("touch begun; sleep 100")])
    finished = wait(bx, bx.agent.run("One.", session=SHELL_ONLY))
    cut = bx.agent.run("Two.", session=SHELL_ONLY)
    eventually((server.data / "workspaces" / cut["sessionId"] / "begun").exists)
    server.stop(how)

    bx = client(start_boxline())
    assert bx.agent.get(finished["id"]) == finished
    cut = bx.agent.get(cut["id"])
    assert (cut["status"], cut["errorCode"]) == ("failed", "server_restarted")
    scripted.play([bash("cat note"), lambda request: say(request.last_output)])
    assert wait(bx, bx.agent.resume(cut["id"]))["result"] == "kept\n"
    assert KEY.encode() not in b"".join(path.read_bytes() for path in server.data.glob("*.db*"))
