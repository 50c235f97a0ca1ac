"""One tour of the commands and routes, which notes their interface and leaves stored data behind.

To pin a release, run this in its clone's place: `PROCTOR=PROGRAM PYTHONPATH=CLONE/python:tests:
tests/support python3 tests/release/tour.py tests/release/VERSION`.
"""

import inspect
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from boxline_fixtures import SHELL_ONLY, eventually
from conftest import Proctor
from learning import NARROW, Learner
from scripted_model import ScriptedModel, bash
from serving import Server
from solving import RIGHT, Solver, honest

import proctor as package
from proctor import rewards

COMMANDS = "run signatures doctor eval audit solve check serve pipe review infer".split() + [
    f"challenge {name}" for name in "new list show test submit reveal stats".split()
]
CASES = "specs/exercises/triangle-numbers/canonical-data.json"
EVAL = ["eval", "--problems", "problems.jsonl", "--samples", "samples.jsonl"]
STORED = ["state", "work", "output", "specs", "problems.jsonl", "samples.jsonl", "results.jsonl"]
PAGES = (
    "/healthz /v1/ping /health /metadata /schema /state /tasks /tasks/py-review-easy /history "
    "/config /v1/solves /v1/challenges /v1/challenges/stats /v1/sessions /v1/agent/runs "
    "/v1/agent/models /v1/auth/me"
).split()


def fields(value, path=""):
    """Every path of keys in a JSON value."""
    if isinstance(value, list):
        return {found for item in value for found in fields(item, path + "[]")}
    if not isinstance(value, dict):
        return set()
    own = {f"{path}.{key}" for key in value}
    return own | {found for key, item in value.items() for found in fields(item, f"{path}.{key}")}


def python_calls():
    """The public names, and the parameters of each function: by position, and by name."""
    names = {name: getattr(package, name) for name in package.__all__}
    names |= {f"rewards.{name}": item for name, item in vars(rewards).items()}
    for name, owner in list(names.items()):
        if inspect.isclass(owner):
            names |= {f"{name}.{member}": item for member, item in vars(owner).items()}
    found = set()
    for name, item in names.items():
        ours = getattr(item, "__module__", "proctor") or ""
        if not ours.startswith("proctor") or re.search(r"\._(?!_(init|call)__)", name):
            continue
        if name.startswith("rewards.") and ours != "proctor.rewards":
            continue
        found.add(name)
        for at, (word, parameter) in enumerate(parameters_of(item).items()):
            positional = parameter.kind == parameter.POSITIONAL_OR_KEYWORD
            found.add(f"{name}({at}:{word})" if positional else f"{name}({word})")
    return found


def parameters_of(item):
    return inspect.signature(item).parameters if inspect.isfunction(item) else {}


def tour_commands(proctor, model):
    solver, learner = Solver(proctor, model), Learner(proctor)
    solver.solve(honest(), "--withhold", "0.3")
    learner.new()
    row = {"task_id": 1, "test_list": ["assert f(1) == 2"], "code": "def f(x): return 2"}
    samples = [{"task_id": 1, "solution": f"def f(x): return {n}"} for n in (2, 3)]
    proctor.write({"problems.jsonl": row, "samples.jsonl": "\n".join(map(json.dumps, samples))})
    proctor.write({"wrong.py": RIGHT.replace("+ 1", "+ 2"), "bad.py": "eval(input())\n"})

    def document(*arguments):
        return json.loads(proctor(*arguments, "--json").stdout)

    return {
        "run": document("run", "--solution", "wrong.py", "--cases", CASES),
        "run, refused": document("run", "--solution", "none.py", "--cases", CASES),
        "signatures": document("signatures", "--cases", CASES),
        "eval": document(*EVAL, "--out", "results.jsonl"),
        "eval --out": json.loads((proctor.folder / "results.jsonl").read_text().splitlines()[0]),
        "audit": document("audit", "--problems", "problems.jsonl"),
        "review": document("review", "bad.py"),
        "solve": solver.result,
        "check": solver.check() | {"failed": None},
        "challenge submit": learner.submit(NARROW),
        **{f"challenge {name}": learner.json(name, "work") for name in ("show", "test", "reveal")},
        **{f"challenge {name}": learner.json(name) for name in ("list", "stats")},
    }


def tour_routes(server, model):
    documents = {}

    def ask(method, route, body=None, key=""):
        reply = server.request(method, route.replace("{id}", key), body)
        assert reply.status < 300, (route, reply.body)
        documents[f"{method} {route}"] = reply.json if reply.body else None
        return documents[f"{method} {route}"]

    judged = {"solution": "def f(x): return 2", "problem": ["assert f(1) == 2"]}
    ask("POST", "/v1/judge", judged)
    ask("POST", "/v1/judge/batch", {"requests": [judged]})
    ask("POST", "/run_code", {"language": "python", "code": "print(1)"})
    ask("PUT", "/config", ask("GET", "/config") | {"hint_penalty": 0.25})
    ask("POST", "/reset", {"task_id": "py-review-easy"})
    ask("POST", "/step", {"action": {"operation": "finalize"}})
    ask("POST", "/tasks/{id}/grade", {"operation": "finalize"}, "py-review-easy")
    ask("POST", "/review", {"code": "eval(input())\n"})

    session = ask("POST", "/v1/sessions", SHELL_ONLY)["id"]
    ask("POST", "/v1/sessions/{id}/shell/exec", {"command": "echo kept > note"}, session)
    model.play([bash("cat note")])
    task = {"task": "Read the note.", "sessionId": session, "maxSteps": 1}
    run = ask("POST", "/v1/agent/runs", task)["id"]
    eventually(lambda: ask("GET", "/v1/agent/runs/{id}", key=run)["status"] == "failed")
    for route in ("", "/events", "/files?path=/workspace&list=1"):
        ask("GET", "/v1/sessions/{id}" + route, key=session)
    ask("POST", "/v1/sessions/{id}/stop", key=session)
    for route in PAGES:
        ask("GET", route)
    return documents


def tour(folder):
    proctor = Proctor(folder)
    with ScriptedModel() as model:
        documents = tour_commands(proctor, model)
        server = Server(folder / "state/proctor", env=model.variables())
        try:
            documents |= tour_routes(server, model)
        finally:
            server.stop()
    interface = {name: fields(document) for name, document in documents.items()}
    for command in COMMANDS:
        manual = proctor(*command.split(), "--help").stdout
        interface[f"{command} --help"] = set(re.findall(r"^ +(--[a-z-]+)", manual, re.MULTILINE))
    return interface | {"import proctor": python_calls()}


if __name__ == "__main__":
    target = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        lines = [
            f"{name}\t{' '.join(sorted(found))}\n" for name, found in tour(Path(scratch)).items()
        ]
        target.mkdir()
        for name in STORED:
            shutil.move(Path(scratch, name), target / name)
    (target / "interface.tsv").write_text("".join(lines))
