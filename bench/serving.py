"""A `proctor serve` on loopback, and a client light enough to share its processors."""

from __future__ import annotations

import json
import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator


@contextmanager
def serving(program: Path, folder: Path, *flags: object) -> Iterator[tuple[int, int]]:
    """Gives its port and its process id. Its log goes to `folder`."""
    command = [program, "serve", "--host", "127.0.0.1", "--port", 0, "--data", folder, "--json"]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            [str(word) for word in (*command, *flags)],
            stdout=subprocess.PIPE,
            stderr=log,
            env={**os.environ, "PROCTOR_API_KEY": ""},
        )
    with server:
        try:
            assert server.stdout is not None
            yield int(json.loads(server.stdout.readline())["url"].rpartition(":")[2]), server.pid
        finally:
            server.terminate()


class Connection:
    """One request at a time, kept alive."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=600)
        self._replies = self._socket.makefile("rb")

    def ask(self, path: str, body: object = None) -> tuple[int, Any]:
        """The status, and the reply's JSON. Without a body it is a GET."""
        text = "" if body is None else json.dumps(body)
        head = f"{'POST' if text else 'GET'} {path} HTTP/1.1\r\nhost: localhost\r\n"
        self._socket.sendall(f"{head}content-length: {len(text)}\r\n\r\n{text}".encode())
        first, size = self._replies.readline(), 0
        if not first:
            raise ConnectionError("the server closed the connection")
        while line := self._replies.readline().strip():
            if line.startswith(b"content-length:"):
                size = int(line.partition(b":")[2])
        return int(first.split()[1]), json.loads(self._replies.read(size))

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *exception: object) -> None:
        self._replies.close()
        self._socket.close()
