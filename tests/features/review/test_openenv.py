"""The routes and the WebSocket of the review environment."""

import json
import signal
from contextlib import ExitStack

import pytest
from reviewing import EASY, EVAL_FINDING, Session, grade

ORDER = ["py-review-easy", "py-review-medium", "py-review-hard"]
DEFAULTS = {
    "task_order": ORDER,
    "max_steps_per_task": 4,
    "hint_penalty": 0.05,
    "false_positive_penalty": 0.08,
    "duplicate_penalty": 0.03,
    "patch_bonus_multiplier": 0.2,
    "max_history_entries": 50,
}
FINALIZE = {"operation": "finalize"}


def get(server, path):
    return server.request("GET", path).json


def post(server, path, body=None):
    reply = server.request("POST", path, body)
    assert reply.status == 200, reply.body
    return reply.json


def test_http_keeps_one_episode(server):
    assert [post(server, "/reset")["observation"]["task_id"] for _ in range(4)] == ORDER + ORDER[:1]
    first = post(server, "/step", {"action": {"findings": [EVAL_FINDING]}, "timeout_s": 5})
    second = post(server, "/step", {"findings": [EVAL_FINDING]})
    assert (first["reward"], second["reward"], second["done"]) == (0.57, -0.03, False)
    state = get(server, "/state")
    assert (state["step_count"], state["task_id"], state["score"]) == (2, EASY.id, 0.54)
    assert [post(server, "/step", {})["done"] for _ in range(2)] == [False, True]

    late = server.request("POST", "/step", {})
    assert late.status == 409 and "reset" in late.json["detail"]
    assert [entry["score"] for entry in get(server, "/history")] == [0.54]


def test_a_step_before_any_reset_starts_an_episode(server):
    assert get(server, "/state")["step_count"] == 0
    assert post(server, "/step", {"findings": [EVAL_FINDING]})["reward"] > 0


def test_grading_touches_no_episode_and_can_be_turned_off(start_server):
    server = start_server()
    without_rule = {key: value for key, value in EVAL_FINDING.items() if key != "rule_id"}
    assert grade(server, EASY.id, without_rule)["score"] == 0.57
    assert get(server, "/state")["episode_id"] is None and get(server, "/history") == []
    server.stop()
    reply = start_server("--no-grade").request("POST", f"/tasks/{EASY.id}/grade", {})
    assert reply.status == 403 and "--no-grade" in reply.json["detail"]


def test_unknown_tasks(server):
    assert server.request("GET", "/tasks/nope").status == 404
    assert server.request("POST", "/tasks/nope/grade", {}).status == 404
    for task_id, hint in [("nope", "/tasks"), ("generated", "--problems")]:
        reply = server.request("POST", "/reset", {"task_id": task_id})
        assert reply.status == 404 and hint in reply.json["detail"]


BAD_ACTIONS = [
    ({"operation": "dance"}, "operation"),
    ({"operation": 1}, "operation"),
    ({"findings": "many"}, "findings"),
    ({"finding": []}, "finding"),
    ({"findings": [EVAL_FINDING, {"line": "two"}]}, "findings[1].line"),
    ({"findings": [{"line": 0}]}, "findings[0].line"),
    ({"findings": [{"line": 1.5}]}, "findings[0].line"),
    ({"findings": [{"line": True}]}, "findings[0].line"),
    ({"findings": [{"category": "vibes"}]}, "findings[0].category"),
    ({"findings": [{"severity": []}]}, "findings[0].severity"),
    ({"findings": ["System.Collections.Hashtable"]}, "-Depth"),
    ({"findings": [{}] * 2001}, "findings"),
    ({"patched_code": 7}, "patched_code"),
    ({"note": {}}, "note"),
]


def test_a_bad_action_is_named_and_changes_nothing(server):
    post(server, "/reset")
    before = get(server, "/state")
    for body, field in [*BAD_ACTIONS, ([], "body"), (b"{", "body"), ({"action": 3}, "action")]:
        reply = server.request("POST", "/step", body)
        assert reply.status == 422 and field in reply.json["detail"], body
    assert "seed" in server.request("POST", "/reset", {"seed": -1}).json["detail"]
    assert get(server, "/state") == before


def test_a_bad_message_is_named_and_the_socket_lives_on(server):
    with Session(server) as session:
        session.ask("reset")
        for action, field in [*BAD_ACTIONS, (None, "data")]:
            error = session.ask("step", action)
            assert error["code"] == "VALIDATION_ERROR" and field in error["message"]
        assert session.ask("dance")["code"] == "UNKNOWN_TYPE"
        for frame in ["{", "", "[]", '{"type": 3}', b"\xff\x00", "[" * 100_000]:
            session.socket.send(frame)
            assert session.receive()["type"] == "error"
        assert session.ask("state")["step_count"] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_bodies_from_windows_powershell(server, encoding):
    one = {key.title(): value for key, value in EVAL_FINDING.items()}
    one |= {"Category": "Security", "Severity": "HIGH", "Line": "2", "Title": "eval, naïvely"}
    for findings in (one, [one], {"value": [one], "Count": 1}):
        action = {"Operation": "Submit_Findings", "findings": findings, "patched_code": ""}
        text = json.dumps(action, indent=4, ensure_ascii=False).replace("\n", "\r\n")
        assert post(server, f"/tasks/{EASY.id}/grade", text.encode(encoding))["score"] == 0.57


def test_a_bad_config_is_named_and_changes_nothing(server):
    assert get(server, "/config") == DEFAULTS
    kept = server.request("PUT", "/config", {"hint_penalty": 0.5}).json
    assert kept == DEFAULTS | {"hint_penalty": 0.5}
    for field, value in [
        ("hint_penalty", -0.1),
        ("duplicate_penalty", float("nan")),
        ("false_positive_penalty", "much"),
        ("task_order", [EASY.id, "nope"]),
        ("task_order", []),
        ("max_steps_per_task", 0),
        ("max_history_entries", 10**30),
        ("hint_cost", 1),
    ]:
        reply = server.request("PUT", "/config", {field: value})
        assert reply.status == 422 and field in reply.json["detail"]
    assert get(server, "/config") == kept
    assert server.request("PUT", "/config", {}).json == DEFAULTS


def test_an_episode_keeps_its_config_and_a_new_order_starts_at_its_head(server):
    post(server, "/reset")
    server.request("PUT", "/config", {"hint_penalty": 0.5, "task_order": ORDER[::-1]})
    assert post(server, "/step", {"operation": "request_hint"})["reward"] == -0.05
    assert post(server, "/reset")["observation"]["task_id"] == ORDER[-1]
    assert post(server, "/step", {"operation": "request_hint"})["reward"] == -0.5


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_history_and_config_survive_a_restart(start_server, how):
    server = start_server()
    server.request("PUT", "/config", {"max_history_entries": 3})
    with Session(server) as session:
        for number in range(5):
            session.ask("reset", {"episode_id": str(number)})
            session.ask("step", FINALIZE)
    if how == signal.SIGKILL:
        get(server, "/history")
    server.stop(how)

    server = start_server()
    assert get(server, "/config")["max_history_entries"] == 3
    assert [entry["episode_id"] for entry in get(server, "/history")] == ["2", "3", "4"]
    assert server.request("DELETE", "/history").status == 200
    server.stop(how)
    assert get(start_server(), "/history") == []


def test_a_full_server_says_so_and_a_closed_session_frees_its_place(start_server):
    server = start_server(env={"MAX_CONCURRENT_ENVS": "2"})
    with ExitStack() as stack:
        first, second = (stack.enter_context(Session(server)) for _ in range(2))
        first.ask("step", {"findings": [EVAL_FINDING]})
        assert second.ask("step", {})["observation"]["score"] == 0
        with Session(server) as third:
            assert third.ask("reset")["code"] == "CAPACITY_REACHED"
        first.send("close")
        assert list(first.socket) == []
        assert stack.enter_context(Session(server)).ask("reset")["done"] is False


def test_a_slow_patch_holds_up_nothing(start_server):
    server = start_server("--timeout", "4")
    with Session(server) as slow, Session(server) as other:
        slow.send("step", {"patched_code": "import time\ntime.sleep(60)"})
        assert slow.socket.ping().wait(60)
        assert other.ask("step", {"findings": [EVAL_FINDING]})["reward"] > 0
        with pytest.raises(TimeoutError):
            slow.socket.recv(timeout=0)
        assert slow.receive()["data"]["reward"] == 0


def test_a_fault_of_the_judge_is_an_error_and_changes_nothing(start_server):
    server = start_server("--isolation", "none")  # Nothing can be sealed there.
    action = {"findings": [EVAL_FINDING], "patched_code": EASY.read("fix.py")}
    post(server, "/reset")
    reply = server.request("POST", "/step", action)
    assert reply.status == 503 and "judge_error" in reply.json["detail"]
    assert get(server, "/state")["step_count"] == 0
    with Session(server) as session:
        assert session.ask("step", action)["code"] == "EXECUTION_ERROR"
        assert session.ask("step", {"findings": [EVAL_FINDING]})["reward"] == 0.57
