"""A scripted model on loopback, which speaks OpenAI's and Anthropic's chat formats.

    with ScriptedModel([bash("ls"), say("done")]) as model:
        subprocess.run([...], env=model.environment())
        model.requests[1].last_output

A script is a list of turns, or a function from a Request to a turn. A turn is made by `say`,
`answer`, `bash`, `call` or `fail`, or is itself such a function. Like the real services, the server
refuses a conversation in which a tool call has no result.
"""

import json
import os
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted-0123456789abcdef"
MODEL_VARIABLES = ("API_BASE_URL", "HF_TOKEN", "MODEL_", "OPENAI_", "ANTHROPIC_")


@dataclass
class Turn:
    text: str = ""
    calls: list = field(default_factory=list)  # Of (name, arguments); a str is sent as it is.
    status: int = 200  # 0 closes the connection without a reply.
    headers: dict = field(default_factory=dict)
    body: object = None  # Replaces the whole reply.


def say(text):
    return Turn(text)


def answer(value, summary="Done."):
    return Turn(f"{summary}\n```json\n{json.dumps(value)}\n```")


def bash(*commands, thought=""):
    return Turn(thought, [("bash", {"command": command}) for command in commands])


def call(name, arguments):
    return Turn(calls=[(name, arguments)])


def fail(status, message="scripted failure", headers=None):
    return Turn(status=status, headers=headers or {}, body={"error": {"message": message}})


def without_model(environment=os.environ):
    """The environment, less every variable that configures a model."""
    return {k: v for k, v in environment.items() if not k.startswith(MODEL_VARIABLES)}


@dataclass
class Request:
    path: str
    headers: dict  # By names in lower case.
    body: dict

    @property
    def anthropic(self):
        return self.path.endswith("/messages")

    def entries(self):
        """(kind, id, content) in either format; a kind is a role, "call" or "result"."""
        for message in self.body["messages"]:
            content = message.get("content")
            if message["role"] == "tool":
                yield "result", message["tool_call_id"], content
            elif isinstance(content, str):
                yield message["role"], None, content
            for block in content if isinstance(content, list) else []:
                if block["type"] == "text":
                    yield message["role"], None, block["text"]
                elif block["type"] == "tool_use":
                    yield "call", block["id"], block["input"]
                elif block["type"] == "tool_result":
                    yield "result", block["tool_use_id"], block["content"]
            for made in message.get("tool_calls", []):
                yield "call", made["id"], json.loads(made["function"]["arguments"])

    def contents(self, kind):
        return [content for found, _, content in self.entries() if found == kind]

    @property
    def task(self):
        return self.contents("user")[0]

    @property
    def last_output(self):
        return self.contents("result")[-1]

    def is_well_formed(self):
        calls, results = (
            [key for found, key, _ in self.entries() if found == kind]
            for kind in ("call", "result")
        )
        return calls == results and len(set(calls)) == len(calls)


def openai_reply(turn, number):
    message = {"role": "assistant", "content": turn.text or None}
    for at, (name, arguments) in enumerate(turn.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        function = {"name": name, "arguments": text}
        made = {"id": f"call_{number}_{at}", "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(made)
    reason = "tool_calls" if turn.calls else "stop"
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


def anthropic_reply(turn, number):
    blocks = [{"type": "text", "text": turn.text}] if turn.text else []
    for at, (name, value) in enumerate(turn.calls):
        made = {"type": "tool_use", "id": f"toolu_{number}_{at}", "name": name, "input": value}
        blocks.append(made)
    return {
        "type": "message",
        "role": "assistant",
        "content": blocks,
        "stop_reason": "tool_use" if turn.calls else "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        listing = {"data": [{"id": name} for name in self.server.model.names]}
        self.send(Turn(status=200 if self.path == "/v1/models" else 404), listing)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        turn, number = self.server.model.turn_for(request)
        if turn.status == 0:
            self.close_connection = True
            return
        reply = turn.body
        if reply is None:
            reply = (anthropic_reply if request.anthropic else openai_reply)(turn, number)
        self.send(turn, reply)

    def send(self, turn, reply):
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        try:
            self.send_response(turn.status)
            for name, value in {"content-type": "application/json", **turn.headers}.items():
                self.send_header(name, str(value))
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *_):
        pass


class ScriptedModel:
    """Each reply counts 100 input and 10 output tokens."""

    def __init__(self, script=()):
        self.requests = []
        self.names = ["scripted-newest", "scripted-older"]
        self.lock = threading.Lock()
        self.play(script)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.model = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def play(self, script):
        """Replaces what is left of the script."""
        self.script = script if callable(script) else list(script)

    def variables(self, api="openai"):
        if api == "anthropic":
            return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
        return {"API_BASE_URL": f"{self.url}/v1", "MODEL_NAME": "scripted", "OPENAI_API_KEY": KEY}

    def environment(self, api="openai", **more):
        return {**without_model(), **self.variables(api), **more}

    def turn_for(self, request):
        with self.lock:
            self.requests.append(request)
            number = len(self.requests)
            if request.path not in ("/v1/chat/completions", "/v1/messages", "/v1/responses"):
                turn = fail(404, "no such route")
            elif "messages" in request.body and not request.is_well_formed():
                turn = fail(400, "each tool call needs an id of its own and one result")
            elif callable(self.script):
                turn = self.script
            else:
                turn = self.script.pop(0) if self.script else fail(400, "the script has ended")
        while callable(turn):
            turn = turn(request)
        return (say(turn) if isinstance(turn, str) else turn), number
