"""A learner with a state folder of their own, as the fixture `learner`."""

import json
import os
import shutil
import subprocess

import pytest
from conftest import PROGRAM

SECRET = 987654
RIGHT = "def double(n):\n    return 2 * n\n"
# Passes the public tests only.
NARROW = "def double(n):\n    print(n)\n    return 2 * n if n < 10 else 0\n"


def cases(*numbers):
    rows = [
        {"description": f"of {n}", "property": "double", "input": {"n": n}, "expected": 2 * n}
        for n in numbers
    ]
    return {"cases": rows}


class Learner:
    def __init__(self, proctor):
        self.proctor = proctor
        self.folder = proctor.folder / "work"
        self.data = proctor.folder / "state/proctor"
        self.env = {**os.environ, "XDG_STATE_HOME": str(self.data.parent)}

    def __call__(self, *arguments, code=0):
        done = self.proctor("challenge", *arguments, env=self.env)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def json(self, *arguments, code=0):
        done = self.proctor("challenge", *arguments, "--json", env=self.env)
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)

    def start(self, *arguments):
        command = [PROGRAM, "challenge", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.PIPE)

    def new(self, *flags, public=None, withheld=None, code=0, title="Double"):
        """`public` and `withheld` are each a file's name and its content."""
        public = public or ("open.json", cases(1, 2))
        withheld = withheld or ("closed.json", cases(3, SECRET))
        statement = ("task.md", f"# {title}\n\nReturn twice n.\n")
        self.proctor.write(dict([statement, public, withheld]))
        files = ["--statement", "task.md", "--public", public[0], "--withheld", withheld[0]]
        return self("new", "work", *files, *flags, code=code)

    def write(self, code, name="solution.py"):
        (self.folder / name).write_text(code)

    def submit(self, code, confidence=50, passes=False):
        self.write(code)
        return self.json("submit", "work", "--confidence", confidence, code=0 if passes else 1)

    def attempts(self):
        return self.json("list")["challenges"][0]["attempts"]


@pytest.fixture
def learner(proctor):
    learner = Learner(proctor)
    yield learner
    # A warm compiler ends once its socket is gone.
    shutil.rmtree(learner.data / "warm", ignore_errors=True)
