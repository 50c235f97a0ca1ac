"""Judges many small JavaScript and TypeScript programs through one warm server."""

import subprocess
from pathlib import Path

import pytest
from conftest import doctor, require_language
from serving import Server

PROGRAMS = Path(__file__).parent.parent / "core" / "language" / "node" / "programs"


class NodeJudge:
    def __init__(self, server):
        self.server = server

    def reply(self, solution, tests, language="javascript", **fields):
        """A solution or tests of several files are a dictionary."""
        require_language(language)
        ending = {"javascript": "js", "typescript": "ts"}[language]
        request = {"language": language, "timeout": 30, **fields}
        request["solution" if isinstance(solution, str) else "files"] = solution
        if isinstance(tests, str):
            request = {"tests": tests, "tests_name": f"solution.test.{ending}", **request}
        else:
            request["test_files"] = tests
        return self.server.request("POST", "/v1/judge", request)

    def __call__(self, solution, tests, language="javascript", **fields):
        reply = self.reply(solution, tests, language, **fields)
        assert reply.status == 200, reply.body
        return reply.json

    def error(self, solution, tests, language="javascript", **fields):
        reply = self.reply(solution, tests, language, **fields)
        assert reply.status >= 400, reply.body
        return reply.body.decode()


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"))
    yield NodeJudge(server)
    assert server.stop() == 0


def require_runner(name):
    require_language("javascript")
    extras = doctor()["languages"]["javascript"]["extras"]
    if not any(extra["name"] == name and extra["available"] for extra in extras):
        pytest.skip(f"{name} is not installed; ./dev toolchains installs it")


def program(name):
    return (PROGRAMS / name).read_text()


def plain_node(name, *arguments):
    """Runs one of our own programs in one process, without proctor."""
    command = ["node", PROGRAMS / name, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def statuses(verdict):
    return {case["name"]: case["status"] for case in verdict["cases"]}


def failures(verdict):
    return {
        case["name"]: case["message"] for case in verdict["cases"] if case["status"] != "passed"
    }


def signals(verdict):
    return {signal["kind"] for signal in verdict["signals"]}
