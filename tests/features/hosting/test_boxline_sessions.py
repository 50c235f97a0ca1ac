"""The life of sessions, their lists and events, and what all of Boxline's routes share."""

import json
import os
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import waiting
from boxline.types import SessionData
from boxline_fixtures import SHELL_ONLY, client, eventually, refused
from conftest import require_tier
from serving import clean_environment


def test_the_key_is_checked(start_server):
    server = start_server(env={"PROCTOR_API_KEY": "bxl_right"})
    assert client(server, "bxl_right").has_feature("shell")
    assert client(server, "bxl_wrong").health() == {"ok": True}
    with refused(401, "unauthorized"):
        client(server, "bxl_wrong").me()
    bearer = {"Authorization": "Bearer bxl_right", "Host": "judge.example"}
    assert server.request("GET", "/v1/auth/me", headers=bearer).status == 200
    reply = server.request("POST", "/v1/sessions", SHELL_ONLY)
    assert (reply.status, reply.json["error"]["requestId"]) == (401, reply.headers["x-request-id"])


def test_a_session_has_every_field_that_the_sdk_declares(bx):
    made = bx.sessions.create(**SHELL_ONLY, user_metadata={"a": [1, None]}, env={"N": 1})
    data = bx.request("GET", f"/v1/sessions/{made.id}")
    assert set(SessionData.__annotations__) <= set(data)
    assert (data["status"], data["workspacePath"], data["timeout"]) == (
        "RUNNING",
        "/workspace",
        300,
    )
    assert (data["userMetadata"], data["env"]) == ({"a": [1, None]}, ["N"])


@pytest.mark.parametrize(
    "spec, status, code, mentions",
    [
        ({}, 501, "not_supported", "browser: false, shell: true"),
        ({"browser": False}, 400, "invalid_request", "shell"),
        ({**SHELL_ONLY, "timeout": "long"}, 400, "invalid_request", "timeout"),
        ({**SHELL_ONLY, "timeout": 10**6}, 402, "plan_limit", "timeout"),
        ({**SHELL_ONLY, "idleTimeout": 301}, 400, "invalid_request", "idleTimeout"),
        ({**SHELL_ONLY, "env": {"PATH": "/x"}}, 400, "invalid_request", "PATH"),
        ({**SHELL_ONLY, "env": {"A;B": "x"}}, 400, "invalid_request", "A;B"),
        ({**SHELL_ONLY, "setup": "ls"}, 400, "invalid_request", "setup"),
        ({**SHELL_ONLY, "proxy": True}, 501, "not_supported", "proxy"),
        ([], 400, "invalid_request", "object"),
        (b"{", 400, "invalid_request", "JSON"),
        (b" " * (9 << 20), 413, "payload_too_large", "8 MiB"),
    ],
    ids=lambda value: str(value)[:70].strip(),
)
def test_a_bad_spec_is_refused(server, spec, status, code, mentions):
    reply = server.request("POST", "/v1/sessions", spec)
    assert (reply.status, reply.json["error"]["code"]) == (status, code)
    assert mentions in reply.json["error"]["message"]
    assert server.request("GET", "/v1/sessions").json["total"] == 0


def test_what_is_out_of_scope_says_so(bx, shell):
    with refused(409, "browser_disabled"):
        shell.goto("about:blank")
    for call in (bx.pricing, bx.usage, lambda: list(bx.tasks.list())):
        with refused(501, "not_supported"):
            call()
    for call in (lambda: bx.sessions.get("a/b"), lambda: bx.request("PUT", "/v1/sessions")):
        with refused(404, "not_found"):
            call()
    assert list(shell.pages()) == []
    assert shell.recording() == {"frames": [], "durationMs": 0}


def test_stop_keeps_files_and_delete_erases_them(bx, boxline_server):
    session = bx.sessions.create(**SHELL_ONLY, env={"KEPT": True})
    session.exec("echo one > note; LOST=1")
    assert (session.stop().status, session.stop().stopReason) == ("STOPPED", "requested")
    assert session.deletesAt > session.stoppedAt
    assert session.files.read_text("note") == "one\n"
    for call in (lambda: session.exec("true"), lambda: session.files.write("a", "b")):
        with refused(409, "session_not_running"):
            call()
    assert (session.resume().status, session.resume().stoppedAt) == ("RUNNING", None)
    assert session.exec("echo $KEPT$LOST >> note; cat note")["stdout"] == "one\ntrue\n"

    assert (session.delete().status, session.refresh().deleteReason) == ("DELETED", "requested")
    assert not (boxline_server.data / "workspaces" / session.id).exists()
    assert list(session.events()) == []
    with refused(409, "session_not_stopped"):
        session.resume()


def test_update(bx, shell):
    shell.update(timeout=600, idle_timeout=45, keep_alive=True, user_metadata={"b": 2})
    assert (shell.timeout, shell.idleTimeout, shell.userMetadata) == (600, 45, {"b": 2})
    assert shell.update(idle_timeout=None).idleTimeout is None
    with refused(400, "invalid_request", "60 s"):
        shell.update(timeout=30)
    with refused(400, "not_updatable", "env"):
        bx.request("PATCH", f"/v1/sessions/{shell.id}", {"env": {}})
    with refused(409, "session_not_running"):
        shell.stop().update(keep_alive=False)


def test_sessions_stop_at_their_timeout_and_when_idle(bx):
    busy, idle = (bx.sessions.create(**SHELL_ONLY, idle_timeout=30) for _ in range(2))
    with busy.exec_stream("sleep 100"):
        brief = bx.sessions.create(**SHELL_ONLY, timeout=2)
        with refused(409, "session_not_running", "timeout"):
            brief.exec("sleep 100")
        assert eventually(lambda: idle.refresh().stopReason) == "idle"
        assert busy.refresh().status == "RUNNING"


def test_setup_runs_before_any_command_and_again_after_a_resume(bx):
    session = bx.sessions.create(**SHELL_ONLY, setup=["sleep 0.3", "echo ran >> log"])
    assert session.exec("cat log")["stdout"] == "ran\n"
    assert session.stop().resume().exec("cat log")["stdout"] == "ran\nran\n"
    assert session.refresh().setupStatus == "done"
    broken = bx.sessions.create(**SHELL_ONLY, setup=["ls nothing", "touch later"])
    assert broken.exec("ls")["stdout"] == ""
    assert (broken.refresh().setupStatus, "nothing" in broken.setupError) == ("failed", True)


def test_lists_are_filtered_sorted_and_paged(bx):
    made = [bx.sessions.create(**SHELL_ONLY, user_metadata={"n": f"Zoë {n}"}) for n in range(5)]
    ids = [session.id for session in made]
    results = bx.sessions.bulk("stop", [ids[1], "unknown"])["results"]
    assert [(result["ok"], "error" in result) for result in results] == [
        (True, False),
        (False, True),
    ]

    def listed(**filters):
        return [session.id for session in bx.sessions.list(limit=2, **filters)]

    assert listed() == ids[::-1]
    assert listed(sort="created_asc", status=["RUNNING", "STOPPED"], kind="shell") == ids
    assert sorted(listed(sort="duration_desc")) == sorted(ids)
    assert listed(sort="duration_desc", status="RUNNING") == [ids[0], *ids[2:]]
    assert listed(status="STOPPED") == listed(q="zoë 1") == listed(q=ids[1][:13]) == [ids[1]]
    assert ids[2] in listed(from_=made[2].createdAt, to=made[2].createdAt.replace("Z", "+00:00"))
    assert listed(to="2001-01-01") == listed(kind="browser") == []
    assert bx.request("GET", "/v1/sessions", params={"limit": 1})["total"] == 5
    with refused(400, "invalid_cursor"):
        listed(after="nonsense")
    with refused(400, "invalid_request", "from"):
        listed(from_="yesterday")


def test_a_repeated_request_is_served_once(boxline_server):
    def create(body=SHELL_ONLY):
        return boxline_server.request("POST", "/v1/sessions", body, {"idempotency-key": "k"})

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: create(), range(8)))
    assert {(reply.status, reply.body) for reply in replies} == {(201, replies[0].body)}
    assert boxline_server.request("GET", "/v1/sessions").json["total"] == 1
    assert create({**SHELL_ONLY, "timeout": 99}).json["error"]["code"] == "idempotency_mismatch"


def test_events_are_paged_and_streamed(shell):
    shell.files.write("a", "12")
    shell.exec("echo '\u2028'; false")
    events = list(shell.events(limit=1))
    assert [(event["seq"], event["type"]) for event in events] == list(
        enumerate(["lifecycle", "files", "exec"], 1)
    )
    assert events[1]["data"] == {"op": "write", "path": "a", "bytes": 2, "by": "api"}
    assert events[2]["data"] == {"by": "api", "exitCode": 1}
    assert list(shell.events(types=["exec", "files"], after=2)) == events[2:]

    stream = shell.stream_events(after=2)
    assert next(stream) == events[2]
    shell.files.delete("a")
    assert next(stream)["data"]["op"] == "delete"
    shell.stop()
    assert [event["type"] for event in stream] == ["lifecycle"]


def test_silent_streams_send_signs_of_life(boxline_server, shell):
    path = f"/v1/sessions/{shell.id}"
    with closing(boxline_server.connect()) as events, closing(boxline_server.connect()) as command:
        events.request("GET", f"{path}/events/stream?after=1")
        command.request("POST", f"{path}/shell/exec", '{"command": "sleep 100", "stream": true}')
        assert events.getresponse().readline() == b": ping\n"
        assert json.loads(command.getresponse().readline()) == {"type": "ping"}


def test_a_session_is_deleted_30_days_after_it_stopped(start_boxline):
    server = start_boxline()
    ids = {}
    for days in (29, 31):
        session = client(server).sessions.create(**SHELL_ONLY)
        session.files.write(f"note-{days}", "saved")
        ids[days] = session.stop().id
    server.stop()
    day = 24 * 3600 * 1000
    with closing(sqlite3.connect(server.data / "proctor.db")) as database, database:
        for days, session_id in ids.items():
            database.execute(
                "UPDATE sessions SET started = started - ?, document = "
                "json_set(document, '$.stoppedAt', json_extract(document, '$.stoppedAt') - ?) "
                "WHERE id = ?",
                (40 * day, days * day, session_id),
            )
    assert list(server.data.rglob("note-31"))

    sessions = client(start_boxline()).sessions
    eventually(lambda: sessions.get(ids[31]).deleteReason == "retention")
    eventually(lambda: not any("note-31" in names for _, _, names in os.walk(server.data)))
    assert sessions.get(ids[29]).resume().exec("cat note-29")["stdout"] == "saved"


def is_running(marker):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if path.read_bytes().startswith(marker.encode()):
                return True
        except OSError:
            continue
    return False


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_workspace_outlives_its_server_and_no_process_does(start_boxline, how):
    server = start_boxline()
    session = client(server).sessions.create(**SHELL_ONLY)
    session.exec(f"echo saved > note; setsid bash -c 'exec -a {session.id} sleep 200' &")
    eventually(lambda: is_running(session.id))
    server.stop(how)
    eventually(lambda: not is_running(session.id))

    session = client(start_boxline()).sessions.get(session.id)
    assert (session.status, session.stopReason) == ("STOPPED", "api_restart")
    assert session.resume().exec("echo more >> note; cat note")["stdout"] == "saved\nmore\n"


def test_a_sandbox_that_is_killed_is_reported_and_can_be_resumed(boxline_server, shell):
    threads = Path(f"/proc/{boxline_server.process.pid}/task")
    for keeper in [pid for file in threads.glob("*/children") for pid in file.read_text().split()]:
        os.kill(int(keeper), signal.SIGKILL)
    with refused(409, "session_not_running", "machine_lost"):
        shell.exec("sleep 100")
    assert shell.resume().exec("echo back")["stdout"] == "back\n"


def test_a_spare_sandbox_that_is_killed_is_not_handed_out(start_boxline):
    server = start_boxline()
    client(server).sessions.create(**SHELL_ONLY).stop()
    eventually(lambda: len(waiting.children(server.process.pid)) == 4)
    time.sleep(0.5)  # The last of them may still be starting.
    keepers = waiting.children(server.process.pid)
    inner = [pid for keeper in keepers for pid in waiting.children(keeper)]
    for keeper in keepers:
        os.kill(keeper, signal.SIGKILL)
    eventually(lambda: not any(waiting.is_running(pid) for pid in keepers + inner))
    assert client(server).sessions.create(**SHELL_ONLY).exec("echo up")["stdout"] == "up\n"


def test_two_servers_do_not_share_sessions(shell, start_boxline):
    with refused(503, "no_capacity", "--data"):
        client(start_boxline()).sessions.get(shell.id)
    assert shell.refresh().status == "RUNNING"


def test_data_from_a_newer_proctor_is_refused(proctor, server):
    server.stop()
    with closing(sqlite3.connect(server.data / "proctor.db")) as database:
        database.execute("PRAGMA user_version = 999")
    done = proctor("serve", "--port", 0, "--data", server.data, env=clean_environment())
    assert (done.returncode, "format 999" in done.stderr) == (2, True)


def test_without_namespaces_the_workspace_is_a_real_folder(start_server):
    require_tier("landlock")
    server = start_server("--isolation", "landlock")
    with client(server).sessions.create(**SHELL_ONLY) as session:
        session.files.write("a.py", "print(6 * 7)")
        assert session.exec("python3 a.py; pwd")["stdout"] == f"42\n{session.workspace_path}\n"
        assert session.exec(f"head -c 6 {server.data}/proctor.db")["stdout"] == ""
