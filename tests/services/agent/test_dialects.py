"""What today's chat services demand: their own messages back, and their own routes."""

import json

import pytest
from openai.types.responses import Response
from scripted_model import Turn, bash, fail
from solving import RIGHT, RUN, claim, honest, write

COMMAND = {"command": f"{write(RIGHT)}\n{RUN}"}


def error_code(solver):
    return solver.result["agentRuns"][0]["errorCode"]


def chat(message, reason="stop"):
    return Turn(body={"choices": [{"message": message, "finish_reason": reason}]})


def anthropic(blocks, reason):
    return Turn(body={"content": blocks, "stop_reason": reason})


def response(*items, **more):
    body = {"id": "r", "object": "response", "created_at": 0, "model": "m", "output": list(items)}
    body |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], **more}
    Response.model_validate(body)
    return Turn(body=body)


def said(part):
    fields = {"id": "m", "role": "assistant", "status": "completed", "content": [part]}
    return {"type": "message", **fields}


def test_a_chat_message_goes_back_as_it_came(solver):
    function = {"name": "bash", "arguments": json.dumps(COMMAND, indent=1)}
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    made = {"id": "c1", "type": "function", "function": function, **signed}
    message = {
        "role": "assistant",
        "content": None,
        "reasoning_content": "So",
        "tool_calls": [made],
    }
    assert solver.solve([chat(message, "tool_calls"), claim()]).returncode == 0
    assert solver.model.requests[1].body["messages"][2] == message


def test_anthropics_blocks_keep_their_order(solver):
    blocks = [
        {"type": "thinking", "thinking": "a", "signature": "1"},
        {"type": "text", "text": "First"},
        {"type": "tool_use", "id": "t1", "name": "bash", "input": {"command": "true"}},
        {"type": "redacted_thinking", "data": "2"},
        {"type": "text", "text": "Then"},
        {"type": "tool_use", "id": "t2", "name": "bash", "input": COMMAND},
    ]
    assert solver.solve([anthropic(blocks, "tool_use"), claim()], api="anthropic").returncode == 0
    assert solver.model.requests[1].body["messages"][1]["content"] == blocks


def test_a_model_that_wants_the_responses_api_gets_it(solver):
    items = [
        {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "c2ln"},
        {"type": "function_call", "call_id": "c", "name": "bash", "arguments": json.dumps(COMMAND)},
    ]
    answer = said({"type": "output_text", "text": claim().text, "annotations": []})
    refusal = fail(400, "Function tools are not supported here. Please use /v1/responses instead.")
    assert solver.solve([refusal, response(*items), response(answer)]).returncode == 0
    assert [request.path for request in solver.model.requests[1:]] == ["/v1/responses"] * 2
    body = solver.model.requests[-1].body
    assert body["input"][1:3] == items
    assert (body["input"][3]["type"], body["input"][3]["call_id"]) == ("function_call_output", "c")
    assert (body["tools"][0]["name"], body["store"]) == ("bash", False)


HALF_A_CALL = [{"type": "tool_use", "id": "t", "name": "bash", "input": {"command": "echo ran"}}]


@pytest.mark.parametrize(
    ("api", "turn", "code"),
    [
        ("openai", chat({"content": None, "refusal": "No."}), "refusal"),
        ("openai", chat({"content": "I was about"}, "length"), "token_limit"),
        ("anthropic", anthropic([], "refusal"), "refusal"),
        ("anthropic", anthropic(HALF_A_CALL, "max_tokens"), "token_limit"),
        ("anthropic", anthropic([], "model_context_window_exceeded"), "context_full"),
        ("responses", response(said({"type": "refusal", "refusal": "No."})), "refusal"),
        ("responses", response(incomplete_details={"reason": "max_output_tokens"}), "token_limit"),
    ],
)
def test_an_unfinished_reply_is_reported_as_what_it_is(solver, api, turn, code):
    route = {"API_BASE_URL": f"{solver.model.url}/v1/responses"} if api == "responses" else {}
    assert solver.solve(lambda _: turn, api=api, **route).returncode != 0
    assert error_code(solver) == code
    assert solver.result["toolSteps"] == []


def test_a_full_context_is_named(solver):
    solver.solve([bash("true"), fail(400, "prompt is too long")])
    assert error_code(solver) == "context_full"


def test_the_service_is_asked_for_its_models(solver):
    assert solver.solve(honest(), api="anthropic").returncode == 0
    assert solver.model.requests[0].body["model"] == "scripted-newest"

    done = solver.solve([], MODEL_NAME="")
    assert (done.returncode, "scripted-older" in done.stderr) == (2, True)
    solver.model.names = ["only"]
    assert solver.solve(honest(), MODEL_NAME="").returncode == 0
    assert solver.model.requests[-1].body["model"] == "only"
