"""Reads the programs in python_programs/, and runs them in proctor and in plain Python."""

import dataclasses
import re
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "core/language/python/programs"
DEFAULT_SOLUTION = "def double(n): return 2 * n\n"


@dataclasses.dataclass
class Sample:
    files: dict
    expected: list

    def arguments(self):
        roles = {"solution.py": "--solution", "test.py": "--tests"}
        return [word for name in self.files for word in (roles.get(name, "--support"), name)]

    def judge(self, proctor, *flags):
        proctor.write(self.files)
        return proctor.json(*self.arguments(), *flags)

    def run_plainly(self, proctor):
        proctor.write(self.files)
        command = [sys.executable, "-B", "test.py"]
        return subprocess.run(command, cwd=proctor.folder, capture_output=True, text=True)


def _sections(marker, text):
    parts = re.split(rf"^{marker} (.*)\n", text, flags=re.MULTILINE)
    return zip(parts[1::2], parts[2::2])


def samples(pattern):
    """The programs in the matching files, by name."""
    found = {}
    for path in sorted(FOLDER.glob(pattern)):
        for heading, text in _sections("===", path.read_text(encoding="utf-8")):
            name, _, expected = heading.partition(": ")
            files = {"solution.py": DEFAULT_SOLUTION, **dict(_sections("---", text))}
            found[name] = Sample(files, expected.split())
    return found


def each_sample(pattern):
    """Runs a test once for each program in the matching files."""
    found = samples(pattern)
    return pytest.mark.parametrize("sample", found.values(), ids=list(found))


def problems(verdict):
    failed = [case for case in verdict["cases"] if case["status"] != "passed"]
    return "\n".join(map(str, [*failed, verdict.get("notes"), verdict["stderr"][-2000:]]))
