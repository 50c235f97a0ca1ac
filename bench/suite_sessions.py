"""Shell sessions over HTTP, beside a bare `bash -c true`."""

from __future__ import annotations

import json
import os
import socket
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, Callable
from urllib.parse import urlsplit

from harness import Bench, Row, Skipped, process_tree

ROUNDS = 100
IDLE_SESSIONS = 200
PAUSE = 0.05  # Between sessions, as when agents start one at a time.


class Client:
    """Plain HTTP on one connection: a library's own time would be most of what is measured."""

    def __init__(self, port: int | None) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.lines = self.socket.makefile("rb")

    def post(self, path: str, body: object = None) -> Any:
        data = json.dumps(body or {})
        head = f"POST /v1/sessions{path} HTTP/1.1\r\nContent-Length: {len(data)}\r\n\r\n"
        self.socket.sendall((head + data).encode())
        size = 0
        while line := self.lines.readline().strip():
            if line.startswith(b"content-length:"):
                size = int(line.split()[1])
        reply = json.loads(self.lines.read(size))
        if "id" not in reply and "error" in reply:
            kind = Skipped if reply["error"]["code"] == "not_supported" else RuntimeError
            raise kind(reply["error"]["message"])
        return reply

    def run_true(self, session: str) -> None:
        if self.post(f"/{session}/shell/exec", {"command": "true"})["exitCode"] != 0:
            raise RuntimeError("the command failed")

    def ready_session(self) -> str:
        """Ready means that it has run a command."""
        session: str = self.post("", {"browser": False, "shell": True})["id"]
        self.run_true(session)
        return session


def bare_bash() -> None:
    os.waitpid(os.posix_spawn("/bin/bash", ["bash", "-c", "true"], {}), 0)


def median_time(action: Callable[[], object], pause: float = 0) -> float:
    times = []
    for _ in range(ROUNDS):
        time.sleep(pause)
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def mebibytes(pid: str) -> float:
    """Proportional set size; or, for a process that only root may inspect, all that is resident."""
    try:
        text, label = Path(f"/proc/{pid}/smaps_rollup").read_text(), "\nPss:"
    except PermissionError:
        text, label = Path(f"/proc/{pid}/status").read_text(), "\nVmRSS:"
    return int(text.split(label)[1].split()[0]) / 1024


def compare(client: Client, server: int) -> list[Row]:
    first = client.ready_session()
    bare = median_time(bare_bash)
    round_trip = median_time(lambda: client.run_true(first))
    ready = median_time(client.ready_session, PAUSE)
    burst = median_time(client.ready_session)
    time.sleep(1)
    each = sum(map(mebibytes, process_tree(str(server)))) / IDLE_SESSIONS

    def beside_bash(work: str, seconds: float, target: float) -> Row:
        ours, theirs = (f"{1000 * figure:.2f} ms" for figure in (seconds, bare))
        return Row(work, ours, "`bash -c true`", theirs, seconds / bare, target, at_most=True)

    memory = f"Memory of each of {IDLE_SESSIONS} idle sessions, with the server"
    return [
        beside_bash("A new session and its first command", ready, 5),
        beside_bash(f"The same, {ROUNDS} without a pause", burst, 5),
        beside_bash("A command in a session", round_trip, 1),
        Row(memory, f"{each:.2f} MiB", "the target", "5 MiB", each / 5, 1, at_most=True),
    ]


def measure(bench: Bench) -> list[Row]:
    command = [str(bench.program), "serve", "--json", "--port", "0", "--data", str(bench.folder)]
    settings = {**os.environ, "HOST": "127.0.0.1", "PROCTOR_API_KEY": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=settings) as server:
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            return compare(Client(urlsplit(url).port), server.pid)
        finally:
            server.terminate()
