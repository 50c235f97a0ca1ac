"""What every protocol of `proctor serve` shares: settings, access, and HTTP itself."""

import json
import signal
import socket

import pytest
from serving import clean_environment


def exchange(server, sent):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(sent)
        return connection.makefile("rb").read()


def test_health_needs_no_key_and_echoes_the_request_id(start_server):
    server = start_server(env={"PROCTOR_API_KEY": "secret"})
    reply = server.request("GET", "/healthz", headers={"x-client-request-id": "mine-1"})
    assert (reply.status, reply.json) == (200, {"ok": True})
    assert reply.headers["x-client-request-id"] == "mine-1"
    assert reply.headers["x-request-id"].startswith("req_")


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "pages.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_web_page_cannot_drive_a_server_without_a_key(server, headers, status):
    assert server.request("GET", "/healthz", headers=headers).status == status


def test_no_auth_takes_any_host_name(start_server):
    server = start_server(env={"PROCTOR_NO_AUTH": "1"})
    assert server.request("GET", "/healthz", headers={"Host": "judge.example"}).status == 200


@pytest.mark.parametrize(
    "flags, settings, cause",
    [
        (["--host", "0.0.0.0", "--port", "0"], {}, "PROCTOR_API_KEY"),
        (["--port", "70000"], {}, "--port"),
        ([], {"PORT": "eighty"}, "PORT"),
        (["--port", "0"], {"WORKERS": "0"}, "WORKERS"),
        (["--port", "0", "--data", "/dev/null"], {}, "--data"),
    ],
)
def test_bad_settings_are_named(proctor, flags, settings, cause):
    done = proctor("serve", "--data", "data", *flags, env=clean_environment(**settings))
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_port_in_use_is_named(proctor, server):
    done = proctor("serve", "--data", "other", "--port", server.port, env=clean_environment())
    assert done.returncode == 2
    assert f"port {server.port}" in done.stderr


def test_pipelined_requests_are_answered_in_order(server):
    answer = exchange(
        server,
        b"HEAD /healthz HTTP/1.1\r\n\r\nGET /nowhere HTTP/1.1\r\n\r\nGET /healthz HTTP/1.0\r\n\r\n",
    )
    head, missing, last = answer.split(b"HTTP/1.1 ")[1:]
    assert head.startswith(b"200") and head.endswith(b"\r\n\r\n")
    assert missing.startswith(b"404")
    assert json.loads(last.split(b"\r\n\r\n")[1]) == {"ok": True}


@pytest.mark.parametrize(
    "sent, status",
    [
        (b"\x16\x03\x01 hello\r\n\r\n", 400),
        (b"GET /healthz HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 400),
        (b"GET /healthz HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (b"GET /healthz HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", 413),
        (b"GET /healthz HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nfffffff\r\n", 413),
        (b"GET /healthz HTTP/1.1\r\nPadding: " + b"x" * 40000 + b"\r\n\r\n", 431),
        (b"DELETE /healthz HTTP/1.0\r\n\r\n", 405),
    ],
    ids=lambda value: str(value)[:60],
)
def test_bad_requests_are_refused(server, sent, status):
    assert exchange(server, sent).startswith(b"HTTP/1.1 %d " % status)


def test_a_client_that_expects_continue_gets_it(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        lines = connection.makefile("rb")
        connection.sendall(
            b"GET /healthz HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
        )
        assert [lines.readline(), lines.readline()] == [b"HTTP/1.1 100 Continue\r\n", b"\r\n"]
        connection.sendall(b"{}")
        assert lines.readline() == b"HTTP/1.1 200 OK\r\n"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_stalled_clients_hold_up_neither_others_nor_the_stop(server, how):
    stalled = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(100)]
    for connection in stalled:
        connection.sendall(b"GET /healthz HTT")
    assert server.request("GET", "/healthz").status == 200
    assert server.stop(how) == 0
    for connection in stalled:
        connection.close()
