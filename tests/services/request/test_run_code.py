"""SandboxFusion's POST /run_code."""

import json
import shutil
import sys
from base64 import b64decode, b64encode

import pytest
import sandbox_fusion
from conftest import require_language
from waiting import eventually, metric


def run_code(server, code, language="python", **fields):
    reply = server.request("POST", "/run_code", {"code": code, "language": language, **fields})
    assert reply.status == 200, reply.body
    return reply.json


def test_the_published_client_works_unchanged(server):
    def run(**fields):
        request = sandbox_fusion.RunCodeRequest(language="python", **fields)
        return sandbox_fusion.run_code(request, endpoint=server.url, max_attempts=1)

    reply = run(code="print(input()[::-1])", stdin="héllo")
    assert (reply.status, reply.compile_result) == ("Success", None)
    assert (reply.run_result.stdout, reply.run_result.return_code) == ("olléh\n", 0)
    late = run(code="print('so far', flush=True)\nwhile True: pass", run_timeout=0.2)
    assert (late.status, late.run_result.status) == ("Failed", "TimeLimitExceeded")
    assert (late.run_result.stdout, late.run_result.return_code) == ("so far\n", None)


def test_failures_look_as_they_do_in_a_terminal(server):
    for code, return_code, said in [
        ("def f(): 1 / 0\nf()", 1, "ZeroDivisionError: division by zero"),
        ("def (", 1, "SyntaxError"),
        ("import sys; sys.exit(7)", 7, ""),
        ("import os; os.abort()", -6, ""),
        ("x = b'x' * (300 << 20); import time; time.sleep(1)", -9, "limit on memory"),
        ("for _ in range(64): print('x' * (1 << 20))", -9, "limit on output"),
    ]:
        reply = run_code(server, code, memory_limit_MB=128)
        result = reply["run_result"]
        assert (reply["status"], result["status"]) == ("Failed", "Finished")
        assert result["return_code"] == return_code
        assert said in result["stderr"] and "_proctor" not in result["stderr"]


def test_files_go_in_and_come_back(start_server, tier):
    server = start_server("--isolation", tier)
    files = {"./data/in.bin": b64encode(b"\0\xff").decode(), "nothing": None}
    code = """import os
open('data/in.bin', 'ab').write(b'!')
open('data/out.txt', 'w').write('made')
os.symlink('/etc/passwd', 'link')"""
    wanted = ["data/in.bin", "./data/out.txt", "missing", "link"]
    reply = run_code(server, code, files=files, fetch_files=wanted)
    fetched = {name: b64decode(content) for name, content in reply["files"].items()}
    assert fetched == {"data/in.bin": b"\0\xff!", "./data/out.txt": b"made"}, reply
    listing = run_code(server, "python3 -c 'import os; print(os.listdir())'", "bash")
    assert listing["run_result"]["stdout"] == "['main.sh']\n"


def test_each_program_has_its_own_randomness(server):
    code = "import random; print(random.random())"
    assert len({run_code(server, code)["run_result"]["stdout"] for _ in range(3)}) == 3


PROGRAMS = {
    "bash": (None, "read n; echo $((2 * n))"),
    "nodejs": ("typescript", "console.log(`${2 * require('fs').readFileSync(0, 'utf8')}`)"),
    "typescript": (
        "typescript",
        "import * as fs from 'fs'; const n: number = +fs.readFileSync(0, 'utf8');"
        "console.log(`${2 * n}`)",
    ),
    "java": (
        "java",
        "public class Main { public static void main(String[] words) {"
        " System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
    ),
    "kotlin_script": ("kotlin", "println(2 * readLine()!!.toInt())"),
    "cpp": (
        None,
        '#include <cstdio>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2*n); }',
    ),
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_languages(server, language):
    toolchain, code = PROGRAMS[language]
    if toolchain:
        require_language(toolchain)
    if language == "cpp" and not shutil.which("g++"):
        pytest.skip("g++ is not installed")
    limits = {"compile_timeout": 90, "run_timeout": 90}
    reply = run_code(server, code, language, stdin="21\n", **limits)
    assert reply["status"] == "Success", reply
    assert reply["run_result"]["stdout"] == "42\n"
    if reply["compile_result"]:
        broken = run_code(server, code + " }", language, **limits)
        assert (broken["status"], broken["run_result"]) == ("Failed", None)
        assert broken["compile_result"]["return_code"] > 0


def test_pytest_takes_arguments(start_server):
    server = start_server("--python", sys.executable)
    code = "def test_good(): assert 1\ndef test_bad(): assert 0"
    reply = run_code(server, code, "pytest", args=["-k", "good"], run_timeout=60)
    assert reply["status"] == "Success", reply
    assert run_code(server, code, "pytest", run_timeout=60)["status"] == "Failed"


def test_a_missing_toolchain_is_the_servers_fault(start_server):
    reply = run_code(start_server("--python", "/nowhere/python"), "pass")
    assert reply["status"] == "SandboxError" and "/nowhere/python" in reply["message"]


def test_bad_requests_are_refused_by_name(server):
    for fields, cause in [
        ({"language": "cobol"}, "unknown language"),
        ({"code": None}, "'code'"),
        ({"run_timeout": -1}, "'run_timeout'"),
        ({"files": {"../x": ""}}, "leaves the working folder"),
        ({"files": {"/tmp/x": ""}}, "leaves the working folder"),
        ({"fetch_files": ["a/../../x"]}, "leaves the working folder"),
        ({"files": {"x": "not base64!"}}, "base64"),
        ({"files": {"a": "", "a/b": ""}}, "both a file and a folder"),
        ({"files": {"x" * 300: ""}}, "too long"),
        ({"args": [1]}, "'args'"),
    ]:
        reply = server.request("POST", "/run_code", {"code": "", "language": "python"} | fields)
        assert reply.status == 400 and cause in reply.json["detail"], fields


def test_a_request_waits_its_turn_until_it_is_too_late(start_server):
    server = start_server("--jobs", 1, "--queue", 1)
    sleeper = {"code": "import time; time.sleep(200)", "language": "python", "run_timeout": 300}
    connections = [server.connect() for _ in range(3)]
    for count, connection in enumerate(connections):
        connection.request("POST", "/run_code", json.dumps(sleeper))
        eventually(lambda: metric(server, "proctor_lanes_busy") == 1)
        eventually(lambda count=count: metric(server, "proctor_queue_waiting") == count)
    assert server.request("POST", "/run_code", sleeper | {"compile_timeout": 0.1}).status == 504
    for connection in connections:
        connection.close()
    assert run_code(server, "pass")["status"] == "Success"
