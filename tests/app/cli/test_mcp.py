"""`proctor mcp`, with the protocol's own client."""

import asyncio
import json
import os

from conftest import PROGRAM
from learning import NARROW, RIGHT, SECRET, cases
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


def converse(folder, calls):
    """The names of the tools, and the result of each call."""

    async def run():
        arguments = ["mcp", "--data", str(folder / "state")]
        server = StdioServerParameters(
            command=str(PROGRAM), args=arguments, cwd=folder, env=dict(os.environ)
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            names = [tool.name for tool in (await session.list_tools()).tools]
            return names, [await session.call_tool(*call) for call in calls]

    return asyncio.run(run())


def test_the_judge_and_the_doctor(tmp_path):
    tests = "from solution import double\nassert double(2) == 4\n"
    calls = [("judge", {"solution": code, "tests": tests}) for code in (RIGHT, "double = abs")]
    _, (right, wrong, bad, doctor) = converse(tmp_path, [*calls, ("judge", {}), ("doctor", {})])
    assert right.structuredContent["status"] == "passed"
    assert (wrong.isError, wrong.structuredContent["status"]) == (False, "wrong_answer")
    assert bad.isError and "exactly one of" in bad.content[0].text
    assert doctor.structuredContent["languages"]["python"]["available"]


def test_the_challenge_routine_shows_no_withheld_test(tmp_path):
    here = {"folder": "work"}
    own = {"statement": "# Double", "public": cases(1, 2), "withheld": cases(3, SECRET)}
    calls = [
        ("challenge_new", here | own | {"reference": RIGHT}),
        ("challenge_show", here),
        ("challenge_test", here | {"code": NARROW}),
        ("challenge_submit", here | {"code": NARROW, "confidence": 90}),
        ("challenge_submit", here | {"code": RIGHT, "confidence": 60}),
        ("challenge_list", {}),
        ("challenge_stats", {}),
    ]
    names, results = converse(tmp_path, calls)
    assert not any(result.isError for result in results), results
    statuses = [result.structuredContent["status"] for result in results[2:5]]
    assert statuses == ["passed", "wrong_answer", "passed"]
    assert str(SECRET) not in str(results)
    assert set(names) == {"judge", "doctor", *(name for name, _ in calls)}


def test_bad_messages_get_errors_and_the_server_goes_on(proctor):
    lines = [
        "{",
        '{"id": 1, "method": "no"}',
        '{"method": "note"}',
        '{"id": 2, "method": "ping"}',
    ]
    done = proctor("mcp", "--data", "state", input="\r\n".join(lines))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply.get("error", {}).get("code") for reply in replies] == [-32700, -32601, None]
