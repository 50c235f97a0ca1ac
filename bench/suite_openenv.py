"""The review environment beside one that does nothing on OpenEnv's own server."""

from __future__ import annotations

import json
import os
import resource
import selectors
import socket
import struct
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Iterator

from harness import ROOT, Bench, Row, medians

CONNECTIONS = 32
SESSIONS = 2048
FINDING = {
    "title": "eval runs its input",
    "line": 2,
    "category": "security",
    "severity": "critical",
    "rationale": "eval executes whatever the caller sends",
    "recommendation": "Parse with json.loads",
}


def frame(kind: str, data: object) -> bytes:
    """With a mask of zeros. A WebSocket library would cost more than the server under test."""
    text = json.dumps({"type": kind, "data": data}).encode()
    size = struct.pack("!B", 0x80 + len(text)) if len(text) < 126 else b""
    return b"\x81" + (size or struct.pack("!BH", 0xFE, len(text))) + bytes(4) + text


# Resets take time, and are not counted as steps.
EPISODE = [frame("reset", {"task_id": "py-review-easy"})]
EPISODE += [frame("step", {"findings": [FINDING]})] * 4


class Session:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.sendall(
            b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        if b" 101 " not in self.socket.recv(4096):
            raise RuntimeError("the server refused a WebSocket")
        self.sent = 0

    def send(self) -> None:
        self.socket.send(EPISODE[self.sent % len(EPISODE)])
        self.sent += 1

    def receive(self) -> bool:
        """Whether the reply was to a step. Raises unless it is an observation."""
        data = self.socket.recv(65536)
        while len(data) < 4 or len(data) < (
            2 + data[1] if data[1] < 126 else 4 + (data[2] << 8) + data[3]
        ):
            more = self.socket.recv(65536)
            if not more:
                raise RuntimeError("the server closed a session")
            data += more
        if b'"observation"' not in data[:40]:
            raise RuntimeError(f"the server answered {data!r}")
        return self.sent % len(EPISODE) != 1


@contextmanager
def sessions(port: int, count: int) -> Iterator[list[Session]]:
    with ExitStack() as stack:
        opened = []
        for _ in range(count):
            opened.append(Session(port))
            stack.enter_context(opened[-1].socket)
        yield opened


def steps_a_second(opened: list[Session], seconds: float = 2) -> float:
    steps, began = 0, time.perf_counter()
    with selectors.DefaultSelector() as selector:
        for session in opened:
            selector.register(session.socket, selectors.EVENT_READ, session)
            session.send()
        while (elapsed := time.perf_counter() - began) < seconds:
            for key, _ in selector.select():
                steps += key.data.receive()
                key.data.send()
    for session in opened:
        session.receive()
    return steps / elapsed


def peak_mebibytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serving(*command: object) -> Iterator[tuple[int, int]]:
    """The port, which is added to the command, and the process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {**os.environ, "MAX_CONCURRENT_ENVS": str(SESSIONS + CONNECTIONS)}
    words = [*map(str, command), str(port)]
    with subprocess.Popen(words, env=settings, stdout=subprocess.DEVNULL) as process:
        try:
            while True:
                with socket.socket() as attempt:
                    if attempt.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if process.poll() is not None:
                    raise RuntimeError(f"{words} did not start")
                time.sleep(0.05)
            yield port, process.pid
        finally:
            process.terminate()


def measure(bench: Bench) -> list[Row]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as stack:
        servers = [
            stack.enter_context(serving(bench.program, "serve", "--data", bench.folder, "--port")),
            stack.enter_context(serving(sys.executable, ROOT / "bench/idle_environment.py")),
        ]
        few, their_few = (stack.enter_context(sessions(port, CONNECTIONS)) for port, _ in servers)
        rate, their_rate = medians(
            3, lambda: steps_a_second(few, 1.5), lambda: steps_a_second(their_few, 1.5)
        )
        memory, their_memory = (peak_mebibytes(pid) for _, pid in servers)
        many = stack.enter_context(sessions(servers[0][0], SESSIONS))
        steps_a_second(many)
        served = sum(session.sent > 1 for session in many)

    peer = "OpenEnv's server, doing nothing"
    steps = f"Review steps, {CONNECTIONS} connections"
    sizes = (f"{memory:.0f} MiB", peer, f"{their_memory:.0f} MiB")
    return [
        Row(steps, f"{rate:,.0f}/s", peer, f"{their_rate:,.0f}/s", rate / their_rate, 5),
        Row("Peak memory meanwhile", *sizes, memory / their_memory, 0.25, at_most=True),
        Row(
            "Open sessions, no error",
            f"{served:,}",
            "opened",
            f"{SESSIONS:,}",
            served / SESSIONS,
            1,
        ),
    ]
