"""POST /v1/judge, its batch form, and the server's operation."""

import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from batches import humaneval
from conftest import require_language
from waiting import children, eventually, metric

RIGHT, WRONG = "def double(x): return 2 * x", "def double(x): return x + 2"
TESTS = "from solution import double\nassert double(2) == 4\nassert double(5) == 10\n"
CASES = [{"property": "double", "input": {"x": x}, "expected": 2 * x} for x in (2, 5)]
PASSING = {"solution": RIGHT, "tests": TESTS}


def sleeping(seconds):
    return {
        "solution": f"import time; time.sleep({seconds})\n{RIGHT}",
        "cases": CASES,
        "timeout": 300,
    }


def judge(server, request):
    return server.request("POST", "/v1/judge", request)


def send_only(server, request):
    connection = server.connect()
    connection.request("POST", "/v1/judge", json.dumps(request))
    return connection


@pytest.mark.parametrize("solution", [RIGHT, WRONG, "import os; os._exit(0)", "def ("])
def test_the_verdict_is_that_of_run(server, proctor, solution):
    streams = {"inputs": ["2\n"], "outputs": ["4\n"]}
    program = solution + "\nprint(double(int(input())))"
    pairs = [
        (proctor.tests(solution, TESTS), {"solution": solution, "tests": TESTS}),
        (
            proctor.cases(solution, [case.values() for case in CASES]),
            {"solution": solution, "cases": {"cases": CASES}},
        ),
        (proctor.io(program, [("2\n", "4\n")]), {"solution": program, "io": streams}),
    ]
    for expected, request in pairs:
        assert judge(server, request).json | {"usage": 0} == expected | {"usage": 0}


def test_options(server):
    def status(**request):
        return judge(server, request).json["status"]

    io = {"inputs": [""], "outputs": ["1.0"]}
    assert status(solution="print(1.001)", io=io) == "wrong_answer"
    assert status(solution="print(1.001)", io=io, tolerance=0.01) == "passed"
    checker = "import sys; sys.exit(open(sys.argv[2]).read() != 'yes\\n')"
    assert status(solution="print('yes')", io=io, checker=checker) == "passed"
    assert status(solution="print(1.0)", io=io, checker=checker) == "wrong_answer"
    assert status(solution="from aid import *", support={"aid.py": RIGHT}, tests=TESTS) == "passed"
    assert status(solution="while True: pass", io=io, timeout=0.1) == "time_limit"
    assert status(solution="x = b'x' * (200 << 20)", io=io, memory="64M") == "memory_limit"
    assert status(solution="\ufeff" + RIGHT, tests="\ufeff" + TESTS, language="PYTHON") == "passed"
    hidden = judge(server, {"solution": WRONG, "cases": CASES, "reveal": "class"}).json
    assert (hidden["passed"], hidden["total"], hidden["cases"]) == (1, 2, [])


def test_a_java_test_program_needs_no_file_name(server):
    require_language("java")
    request = {
        "language": "java",
        "solution": "public class Solution { static int one() { return 1; } }",
        "tests": "public class Check { public static void main(String[] words) {"
        " if (Solution.one() != 1) throw new AssertionError(); } }",
        "entry": "Check",
    }
    assert judge(server, request).json["status"] == "passed"


def test_a_batch_shares_fields_and_keeps_its_order(server):
    requests = [
        {"completion": "    return x + x"},
        {"solution": WRONG},
        {"solution": RIGHT, "timeout": "soon"},
        {"solution": WRONG, "problem": ["assert double(1) == 3"]},
    ]
    reply = server.request(
        "POST", "/v1/judge/batch", {"problem": humaneval(), "requests": requests}
    )
    statuses = [result["status"] for result in reply.json["results"]]
    assert statuses == ["passed", "wrong_answer", "bad_input", "passed"]
    assert server.request("POST", "/v1/judge/batch", {"requests": []}).json["results"] == []
    assert server.request("POST", "/v1/judge/batch", {"requests": [{}] * 5000}).status == 413


def test_bad_requests_are_refused_by_name(server):
    for request, cause in [
        ([], "object"),
        ({"solution": RIGHT}, "exactly one of 'tests'"),
        ({"tests": TESTS}, "exactly one of 'solution'"),
        (PASSING | {"solution": 5}, "'solution' must be a string"),
        (PASSING | {"tests": " "}, "empty"),
        (PASSING | {"language": "cobol"}, "unknown language"),
        (PASSING | {"timout": 1}, "timout"),
        (PASSING | {"timeout": 0}, "'timeout'"),
        (PASSING | {"memory": 512}, "memory"),
        (PASSING | {"support": {"../x.py": ""}}, "leaves the working folder"),
        (PASSING | {"solution_name": "/tmp/x.py"}, "leaves the working folder"),
        (PASSING | {"support": {"test_solution.py": ""}}, "two files"),
        ({"solution": RIGHT, "cases": "{"}, "malformed JSON"),
        ({"solution": RIGHT, "problem": {"title": "?"}}, "format is not known"),
        ({"solution": RIGHT, "problem": humaneval(), "language": "java"}, "Python"),
        (b"[" * 100_000, "the body"),
    ]:
        reply = judge(server, request)
        assert (reply.status, reply.json["status"]) == (400, "bad_input"), request
        assert cause in reply.json["message"]
    too_long = {"content-length": str(1 << 30)}
    assert server.request("POST", "/v1/judge", b"", too_long).status == 413


def test_a_slow_sender_takes_no_lane(start_server):
    server = start_server("--jobs", 1)
    with socket.create_connection(("127.0.0.1", server.port)) as slow:
        slow.sendall(b"POST /v1/judge HTTP/1.1\r\ncontent-length: 100\r\n\r\n{")
        assert judge(server, PASSING).json["status"] == "passed"


def test_a_fault_is_no_verdict(start_server):
    server = start_server("--python", "/nowhere/python")
    reply = judge(server, PASSING)
    assert (reply.status, reply.json["status"]) == (500, "judge_error")
    assert metric(server, "proctor_judge_errors_total") == 1


def test_a_full_queue_refuses_and_hanging_up_frees_it(start_server):
    server = start_server("--jobs", 1, "--queue", 1)
    running = send_only(server, sleeping(200))
    eventually(lambda: metric(server, "proctor_lanes_busy") == 1)
    waiting = send_only(server, sleeping(200))
    eventually(lambda: metric(server, "proctor_queue_waiting") == 1)
    refused = judge(server, PASSING)
    assert (refused.status, refused.headers["retry-after"]) == (429, "1")

    waiting.close()
    eventually(lambda: metric(server, "proctor_queue_waiting") == 0)
    running.close()
    eventually(lambda: metric(server, "proctor_lanes_busy") == 0)
    assert judge(server, PASSING).json["status"] == "passed"
    assert metric(server, "proctor_judge_errors_total") == 0


def test_sigterm_lets_accepted_work_finish(start_server):
    server = start_server("--jobs", 1)
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(judge, server, sleeping(1.5)) for _ in range(2)]
        eventually(lambda: metric(server, "proctor_queue_waiting") == 1)
        eventually(lambda: metric(server, "proctor_lanes_busy") == 1)
        assert server.stop() == 0
    assert [reply.result().json["status"] for reply in replies] == ["passed"] * 2


def test_a_lane_that_dies_is_replaced(start_server):
    server = start_server("--jobs", 1)

    def kill_lanes():
        for keeper in eventually(lambda: children(server.process.pid)):
            os.kill(keeper, signal.SIGKILL)

    assert judge(server, sleeping(0)).json["status"] == "passed"
    kill_lanes()
    assert judge(server, sleeping(0)).json["status"] == "passed"
    midway = send_only(server, sleeping(1))
    eventually(lambda: metric(server, "proctor_lanes_busy") == 1)
    kill_lanes()
    assert json.load(midway.getresponse())["status"] == "passed"
    midway.close()


def test_metrics_and_log(start_server, tmp_path):
    with (tmp_path / "log").open("w") as log:
        server = start_server(stderr=log)
    replies = [judge(server, PASSING | {"solution": text}) for text in (RIGHT, RIGHT, WRONG, 5)]
    assert metric(server, 'proctor_verdicts_total{status="passed"}') == 2
    assert metric(server, 'proctor_requests_total{route="/v1/judge",code="400"}') == 1
    assert metric(server, 'proctor_request_seconds_bucket{route="/v1/judge",le="+Inf"}') == 4
    assert metric(server, "proctor_queue_wait_seconds_count") == 3
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [line["id"] for line in lines] == [reply.headers["x-request-id"] for reply in replies]
    assert [line.get("status") for line in lines] == ["passed", "passed", "wrong_answer", None]


def test_a_log_that_nobody_reads_stops_nothing(start_server):
    server = start_server(stderr=subprocess.PIPE)
    assert {judge(server, {}).status for _ in range(600)} == {400}
    assert metric(server, "proctor_log_lines_dropped_total") > 0
    server.process.stderr.close()
