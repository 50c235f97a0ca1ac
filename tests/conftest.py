"""Fixtures for the tests that drive the built program.

PROCTOR names the program, and PROCTOR_DATA the public data. With PROCTOR_REQUIRE_LANGUAGES set, as
in CI, a missing toolchain fails its tests instead of skipping them.
"""

import functools
import json
import os
import subprocess
from pathlib import Path

import pytest

pytest_plugins = ["serving", "boxline_fixtures", "solving", "learning", "browsing", "jvm_samples"]

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("PROCTOR", ROOT / "build" / "proctor"))
DATA = Path(os.environ.get("PROCTOR_DATA", ROOT.parent / "shared" / "data"))
# Where the Python package looks for it.
os.environ["PROCTOR"] = str(PROGRAM)


@functools.cache
def doctor(*flags):
    done = subprocess.run([PROGRAM, "doctor", "--json", *flags], capture_output=True, timeout=300)
    return json.loads(done.stdout)


def require_language(name):
    report = doctor()["languages"][name]
    if not report["available"]:
        give_up = pytest.fail if os.environ.get("PROCTOR_REQUIRE_LANGUAGES") else pytest.skip
        give_up(report["message"])


def require_tier(name):
    report = doctor("--isolation", name)
    if report["isolation"] != name:
        pytest.skip(report["message"])


class Proctor:
    """Runs the program in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        """Text and bytes are written as they are, anything else as JSON."""
        for name, content in files.items():
            if not isinstance(content, (str, bytes)):
                content = json.dumps(content)
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def __call__(self, *arguments, **options):
        options = {"cwd": self.folder, "timeout": 600, **options}
        command = [PROGRAM, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    def json(self, *arguments, **options):
        """The verdict of `run`, whose exit code must agree with it."""
        done = self("run", *arguments, "--json", **options)
        verdict = json.loads(done.stdout)
        assert done.returncode == (0 if verdict["status"] == "passed" else 1), done.stderr
        return verdict

    def tests(self, solution, tests, *flags, names=("solution.py", "test_solution.py"), **options):
        self.write({names[0]: solution, names[1]: tests})
        return self.json("--solution", names[0], "--tests", names[1], *flags, **options)

    def cases(self, solution, cases, *flags, name="solution.py", **options):
        """`cases` is a list of (property, input, expected)."""
        rows = [dict(zip(("property", "input", "expected"), case)) for case in cases]
        self.write({name: solution, "cases.json": {"cases": rows}})
        return self.json("--solution", name, "--cases", "cases.json", *flags, **options)

    def io(self, solution, cases, *flags, name="solution.py", **options):
        """`cases` is a list of (input, answer)."""
        inputs, outputs = zip(*cases)
        self.write({name: solution, "io.json": {"inputs": inputs, "outputs": outputs}})
        return self.json("--solution", name, "--io", "io.json", *flags, **options)


@pytest.fixture
def proctor(tmp_path):
    return Proctor(tmp_path)


@pytest.fixture(params=["namespaces", "landlock"])
def tier(request):
    require_tier(request.param)
    return request.param


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip(f"the public data is not in {DATA}; set PROCTOR_DATA")
    return DATA
