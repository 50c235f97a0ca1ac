"""Commands and files in a session."""

import io
import json
import os
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from boxline_fixtures import SHELL_ONLY, eventually, refused
from conftest import require_language
from scripted_model import KEY


def test_exec_reports_a_failure_as_a_result(shell):
    result = shell.exec(r"printf 'a\377é'; echo b >&2; exit 3")
    assert result.pop("durationMs") >= 0
    expected = {"stdout": "a\ufffdé", "stderr": "b\n", "exitCode": 3}
    assert result == {**expected, "timedOut": False, "truncated": False}


def test_the_shell_lasts_but_cwd_and_env_do_not(shell):
    shell.exec("mkdir a b; cd a; export A=1")
    assert shell.exec("echo $A$B $PWD", cwd="b", env={"B": "'2"})["stdout"] == "1'2 /workspace/b\n"
    result = shell.exec("sleep 100", timeout_ms=200)
    assert (result["timedOut"], result["exitCode"]) == (True, None)
    assert shell.exec("echo $A$B $PWD")["stdout"] == "1 /workspace/a\n"
    for other in (False, "second"):
        assert shell.exec("echo $A $PWD", shell=other)["stdout"] == "/workspace\n"
    shell.restart_shell()
    assert shell.exec("echo $A $PWD")["stdout"] == "/workspace\n"
    with refused(400, "invalid_path"):
        shell.exec("true", cwd="/etc")
    with refused(404, "not_found", "missing"):
        shell.exec_stream("true", cwd="missing").wait()


def test_commands_for_one_shell_take_turns(shell):
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda _: shell.exec("m=$n; sleep 0.01; echo $((n=m+1))"), range(16))
    assert sorted(int(result["stdout"]) for result in results) == list(range(1, 17))


def test_long_output_is_cut_in_a_reply_but_not_in_a_stream(shell):
    whole = "".join(f"{number}\n" for number in range(1, 200_001))
    result = shell.exec("seq 200000")
    gap = f"\n[… {len(whole) - (512 << 10)} characters not shown …]\n"
    assert result["truncated"]
    assert result["stdout"] == whole[: 64 << 10] + gap + whole[-(448 << 10) :]
    assert "".join(text for _, text in shell.exec_stream("seq 200000")) == whole


def test_output_is_live_and_hanging_up_ends_the_command(shell):
    with shell.exec_stream("echo first; sleep 100; touch finished") as command:
        assert next(iter(command)) == ("stdout", "first\n")
    assert shell.exec("ls; grep -lx sleep /proc/*/comm")["stdout"] == ""


def test_a_command_ends_at_its_timeout_though_nobody_reads_it(boxline_server, shell):
    body = {"command": "touch began; yes", "stream": True, "timeoutMs": 1000, "shell": "stalled"}
    with closing(boxline_server.connect()) as connection:
        connection.request("POST", f"/v1/sessions/{shell.id}/shell/exec", json.dumps(body))
        eventually(lambda: shell.exec("ls; grep -lx yes /proc/*/comm")["stdout"] == "began\n")
        last = json.loads(connection.getresponse().read().splitlines()[-1])
    assert (last["type"], last["timedOut"]) == ("exit", True)


def test_the_stream_is_what_the_node_sdk_reads(boxline_server, shell):
    command = r"printf '\342\200'; sleep 0.1; printf '\250\302\205'; echo e >&2; false"
    reply = boxline_server.request(
        "POST",
        f"/v1/sessions/{shell.id}/shell/exec",
        {"command": command, "stream": True},
        {"accept": "application/json", "boxline-sdk": "node/3.0.0"},
    )
    assert (reply.status, reply.headers["content-type"]) == (200, "application/x-ndjson")
    assert reply.body.isascii() and reply.body.endswith(b"\n")
    *lines, last = map(json.loads, reply.body.splitlines())
    assert lines == [{"type": "stdout", "data": "\u2028\x85"}, {"type": "stderr", "data": "e\n"}]
    assert last.pop("durationMs") >= 0
    assert last == {"type": "exit", "exitCode": 1, "timedOut": False, "truncated": False}


def test_a_stop_reaches_a_streaming_command_as_an_error(shell):
    with shell.exec_stream("sleep 100") as command:
        shell.stop()
        with refused(409, "session_not_running"):
            command.wait()


def test_a_session_sees_no_key_no_data_and_no_other_session(bx, boxline_server, shell):
    other = bx.sessions.create(**SHELL_ONLY, env={"THEIRS": "their-secret"})
    other.exec("echo $THEIRS | tee file /tmp/file; sleep 100 &")
    result = shell.exec(f"cat /proc/*/environ /tmp/* * ; env; ls -R {boxline_server.data}")
    for secret in (KEY, "their-secret", other.id, "proctor.db"):
        assert secret not in result["stdout"]


@pytest.mark.parametrize(
    "language, name, source, command",
    [
        ("python", "a.py", "import ssl, sqlite3; print(6 * 7)", "python3 a.py"),
        ("typescript", "a.ts", "console.log(6 * 7)", "tsc a.ts && node a.js"),
        (
            "java",
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(6 * 7); } }",
            "javac A.java && java A",
        ),
        ("kotlin", "a.kt", "fun main() = println(6 * 7)", "kotlinc a.kt -d a && kotlin -cp a AKt"),
    ],
    ids=["python", "typescript", "java", "kotlin"],
)
def test_the_toolchains_are_on_the_path(shell, language, name, source, command):
    require_language(language)
    shell.files.write(name, source)
    result = shell.exec(command, timeout_ms=600_000)
    assert result["stdout"] == "42\n", result


def test_files_are_shared_with_the_shell(shell):
    content = os.urandom(3 << 20)
    assert shell.files.write("/workspace/a b/ü+.bin", content) == {
        "path": "a b/ü+.bin",
        "size": len(content),
    }
    assert shell.files.read("a b/./ü+.bin") == content
    shell.files.write("a b/ü+.bin", b"")
    assert shell.exec("cd 'a b'; echo x >> ü+.bin; mkdir d; ln -s d l; mkfifo p")["stderr"] == ""
    listed = [(entry["name"], entry["type"]) for entry in shell.files.list("a b")]
    assert listed == [("d", "dir"), ("l", "symlink"), ("p", "other"), ("ü+.bin", "file")]
    assert shell.files.read("a b/ü+.bin") == b"x\n"
    shell.files.delete("a b")
    assert shell.files.list() == []


def test_bad_paths_are_refused(shell):
    shell.exec("ln -s / root; mkdir folder; touch file; mkfifo fifo")
    for path in ("../x", "/etc/passwd", "/workspace-2/x", "root", "root/x", "a/../../x", "a\0b"):
        for call in (shell.files.read, shell.files.list, shell.files.archive):
            with refused(400, "invalid_path"):
                call(path)
        with refused(400, "invalid_path"):
            shell.files.write(path, "x")
    for call, path, status, code in [
        (shell.files.read, "missing", 404, "not_found"),
        (shell.files.read, "folder", 400, "invalid_request"),
        (shell.files.read, "fifo", 400, "invalid_request"),
        (shell.files.list, "file", 400, "not_a_directory"),
        (shell.files.archive, "file", 400, "not_a_directory"),
        (shell.files.delete, ".", 400, "invalid_path"),
    ]:
        with refused(status, code):
            call(path)


def test_an_upload_may_be_chunked_but_not_oversized(boxline_server, shell):
    connection = boxline_server.connect()
    connection.request("PUT", f"/v1/sessions/{shell.id}/files?path=a+b", iter([b"one", b"two"]))
    assert json.load(connection.getresponse()) == {"path": "a b", "size": 6}
    connection.close()
    with refused(413, "payload_too_large", "128 MiB"):
        shell.files.write("large", bytes((128 << 20) + 1))


def test_an_archive_keeps_links_modes_and_long_names(shell):
    content, long = os.urandom(200_001), "n" * 150
    shell.files.write(f"a/{long}", content)
    shell.exec(f"mkdir .boxline; touch .boxline/x; ln -s /{long} link; chmod 750 a/{long}")
    shell.stop()
    with tarfile.open(fileobj=io.BytesIO(shell.files.archive()), mode="r:gz") as archive:
        assert archive.getnames() == ["a", f"a/{long}", "link"]
        assert archive.extractfile(f"a/{long}").read() == content
        assert archive.getmember(f"a/{long}").mode == 0o750
        assert archive.getmember("link").linkname == f"/{long}"
    with tarfile.open(fileobj=io.BytesIO(shell.files.archive("a"))) as archive:
        assert archive.getnames() == [long]
    shell.resume().exec("for n in 1 2 3; do truncate -s 400M sparse$n; done")
    with refused(413, "archive_too_large"):
        shell.files.archive()


def test_a_wait_ends_when_the_file_is_finished(shell):
    with refused(408, "timeout"):
        shell.files.wait_for("*.csv", timeout_ms=50)
    shell.exec("mkdir -p a/b; { echo 1; sleep 1; echo 2; } > a/b/rows.csv &")
    assert shell.files.wait_for("**/*.csv") == {"path": "a/b/rows.csv", "size": 4}
