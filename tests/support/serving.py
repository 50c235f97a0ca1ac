"""A running `proctor serve`, as the fixtures `server` and `start_server`."""

import http.client
import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from conftest import PROGRAM

SETTINGS = (
    "HOST PORT WORKERS MAX_CONCURRENT_ENVS PROCTOR_API_KEY PROCTOR_NO_AUTH API_BASE_URL "
    "OPENAI_BASE_URL MODEL_NAME OPENAI_API_KEY HF_TOKEN ANTHROPIC_API_KEY ANTHROPIC_BASE_URL"
).split()


def clean_environment(**settings):
    return {name: value for name, value in os.environ.items() if name not in SETTINGS} | settings


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """Listens on a free port of loopback. `env` holds its settings."""

    def __init__(self, data, *flags, env=None, **options):
        self.data = data
        self.process = subprocess.Popen(
            [PROGRAM, "serve", "--port", "0", "--data", data, "--json", *map(str, flags)],
            env=clean_environment(**(env or {})),
            stdout=subprocess.PIPE,
            **options,
        )
        with self.process.stdout as output:
            self.url = json.loads(output.readline())["url"]
        self.port = urlsplit(self.url).port

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, method, path, body=None, headers=None):
        """Bytes are sent as they are, anything else as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        connection = self.connect()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(timeout=60)


@pytest.fixture
def start_server(tmp_path):
    """Starts servers that share one data folder. Each must still stop cleanly at the end."""
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path / "data", *flags, **options))
        return servers[-1]

    yield start
    codes = [server.stop() for server in servers]
    assert set(codes) <= {0, -signal.SIGKILL}


@pytest.fixture(scope="module")
def warm_judge(tmp_path_factory):
    """Posts its keywords to `/v1/judge` of a server that lasts, and gives the answer."""
    flags = ("--jobs", 1, "--timeout", 60, "--python", sys.executable)
    server = Server(tmp_path_factory.mktemp("data"), *flags, stderr=subprocess.DEVNULL)
    yield lambda **request: server.request("POST", "/v1/judge", request).json
    server.stop()


@pytest.fixture
def server(start_server):
    return start_server()
