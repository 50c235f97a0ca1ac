"""What a server holds at once, whatever its clients send."""

import json
from contextlib import ExitStack, closing

from waiting import eventually, metric

SLEEPER = {
    "solution": "import time\ntime.sleep(600)",
    "io": {"inputs": [""], "outputs": [""]},
    "timeout": 600,
}


def send(server, request):
    connection = server.connect()
    connection.request("POST", "/v1/judge", json.dumps(request, separators=(",", ":")))
    return closing(connection)


def test_waiting_requests_take_little_more_than_their_bytes(start_server):
    server = start_server("--jobs", 1)
    with ExitStack() as clients:
        clients.enter_context(send(server, SLEEPER))
        eventually(lambda: metric(server, "proctor_lanes_busy") == 1)
        before = metric(server, "process_resident_memory_bytes")
        for number in range(10):
            case = {"property": "f", "input": {"x": [[1]] * 100_000}, "expected": number}
            clients.enter_context(send(server, {"solution": "", "cases": [case]}))
        eventually(lambda: metric(server, "proctor_queue_waiting") == 10)
        grown = metric(server, "process_resident_memory_bytes") - before
        assert grown < 5 * metric(server, "proctor_queue_bytes") + (4 << 20)
    eventually(lambda: metric(server, "proctor_queue_bytes") == 0)
    eventually(lambda: metric(server, "proctor_lanes_idle") == 1)


def test_signals_are_counted_by_kind(server):
    forger = "import os\ndef f():\n    os.write(4, b'\\xff' * 8)"
    case = {"property": "f", "input": {}, "expected": 1}
    server.request("POST", "/v1/judge", {"solution": forger, "cases": [case], "reveal": "class"})
    assert metric(server, 'proctor_signals_total{kind="broke_protocol"}') == 1
