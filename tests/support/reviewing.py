"""What the tests of the review environment share: the tasks' answers, and ways to play."""

import json
from dataclasses import dataclass
from pathlib import Path

from conftest import ROOT
from websockets.sync.client import connect

CATEGORIES = ["security", "bug", "performance", "maintainability", "style", "testing"]
EVAL_FINDING = {
    "title": "eval runs its input",
    "line": 2,
    "category": "security",
    "severity": "critical",
    "rationale": "eval executes whatever the caller sends",
    "recommendation": "Parse with json.loads",
    "rule_id": "avoid-eval",
}


def finding(line, title, rationale="", recommendation="", category="bug"):
    texts = {"title": title, "rationale": rationale, "recommendation": recommendation}
    return {"line": line, "category": category, "severity": "warning", **texts}


@dataclass(frozen=True)
class Task:
    folder: Path

    @property
    def id(self):
        return self.folder.name

    def read(self, name):
        return (self.folder / name).read_text()

    @property
    def code(self):
        return self.read("code.py")

    @property
    def defects(self):
        return json.loads(self.read("task.json"))["defects"]

    @property
    def findings(self):
        return [finding(defect["lines"][0], defect["description"]) for defect in self.defects]

    @property
    def lines(self):
        """(number, text) for those that are not blank."""
        return [pair for pair in enumerate(self.code.splitlines(), 1) if pair[1].strip()]


TASKS = {path.parent.name: Task(path.parent) for path in sorted(ROOT.glob("tasks/*/task.json"))}
FAULTY = [task for task in TASKS.values() if task.defects]
CLEAN = [task for task in TASKS.values() if not task.defects]
EASY = TASKS["py-review-easy"]


def wordings(name, wrong=False):
    """For each (task id, defect number), the right findings of a file of wordings, or the wrong."""
    found = {}
    for line in (ROOT / "tests/features/review/wordings" / name).read_text().splitlines():
        if line.startswith("[") and line.endswith("]"):
            short_id, number = line.strip("[]").split()
            task = TASKS["py-review-" + short_id]
            place = task.defects[int(number)]["lines"][0]
            findings = found.setdefault((task.id, int(number)), [])
        elif not line.startswith("#") and line.startswith("!") == wrong:
            findings.append(finding(place, *(part.strip() for part in line.lstrip("!").split("|"))))
    return found


def grade(server, task_id, *findings, patch=None):
    action = {"findings": findings, "patched_code": patch}
    reply = server.request("POST", f"/tasks/{task_id}/grade", action)
    assert reply.status == 200, reply.body
    return reply.json


class Session:
    """OpenEnv's WebSocket protocol, without its client's slow import."""

    def __init__(self, server, prefix="", **options):
        self._connection = connect(
            f"ws://127.0.0.1:{server.port}{prefix}/ws", proxy=None, **options
        )

    def __enter__(self):
        self.socket = self._connection.__enter__()
        return self

    def __exit__(self, *error):
        self._connection.__exit__(*error)

    def send(self, kind, data=None):
        self.socket.send(json.dumps({"type": kind, "data": data}))

    def receive(self):
        return json.loads(self.socket.recv(timeout=120))

    def ask(self, kind, data=None):
        self.send(kind, data)
        return self.receive()["data"]

    def play(self, task_id, actions):
        """The final score, which the rewards must add up to."""
        total = self.ask("reset", {"task_id": task_id})["reward"]
        for action in [*actions, {"operation": "finalize"}]:
            result = self.ask("step", action)
            total += result["reward"]
            if result["done"]:
                break
        assert abs(total - result["observation"]["score"]) < 1e-6
        return result["observation"]["score"]
