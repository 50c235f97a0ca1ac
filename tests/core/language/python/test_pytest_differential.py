"""Each case ends as it does under pytest itself, whether or not proctor starts a session."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from python_samples import DEFAULT_SOLUTION, samples

FILES = {name: sample.files["test.py"] for name, sample in samples("pytest_files.txt").items()}


@pytest.fixture(scope="module")
def by_pytest(tmp_path_factory):
    """The outcome of each case of each file, from one run of pytest."""
    folder = tmp_path_factory.mktemp("pytest")
    (folder / "solution.py").write_text(DEFAULT_SOLUTION)
    for number, text in enumerate(FILES.values()):
        (folder / f"test_{number}.py").write_text(text)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--junitxml=out.xml"]
    subprocess.run(command, cwd=folder, capture_output=True)
    outcomes = {name: {} for name in FILES}
    for case in ElementTree.parse(folder / "out.xml").iter("testcase"):
        module, *classes = case.get("classname").split(".")
        tags = {child.tag for child in case}
        outcome = "failed" if tags & {"failure", "error"} else "skipped" if tags else "passed"
        own = outcomes[list(FILES)[int(module.removeprefix("test_"))]]
        own[".".join([*classes, case.get("name")])] = outcome
    return outcomes


def outcome_of(case):
    return "skipped" if case["skipped"] else "passed" if case["status"] == "passed" else "failed"


@pytest.mark.parametrize("settings", [{}, {"runner": "pytest"}, {"integrity": "shared"}], ids=str)
@pytest.mark.parametrize("name", FILES)
def test_the_cases_are_those_of_pytest(warm_judge, by_pytest, name, settings):
    verdict = warm_judge(solution=DEFAULT_SOLUTION, tests=FILES[name], **settings)
    outcomes = [(case["name"], outcome_of(case)) for case in verdict["cases"]]
    assert outcomes == list(by_pytest[name].items())
    assert verdict["integrity"] == settings.get("integrity", "sealed"), verdict["notes"]


LITERAL_FILE = """
import math, pytest
from solution import *
def test_first():
    assert step(1) == 1
    assert step(2) == 3, "the total is kept"
def test_variables():
    numbers = [1, 2]
    result = step(len(numbers))
    assert result == 5
def test_close():
    assert math.isclose(step(0.5), 5.5)
"""


@pytest.mark.parametrize("fail_fast", [True, False])
@pytest.mark.parametrize(
    "body",
    [
        "return total",
        "return 0",
        "return n",
        "return total if n > 1 else 1 / 0",
        "return total if n >= 1 else 1 / 0",
        "return type('Number', (float,), {})(total)",
        "exit()",
        "pass\ndel step",
        "pass\ndef step(): pass",
        "(",
    ],
)
def test_a_file_of_literals_gets_the_verdict_of_its_program(warm_judge, body, fail_fast):
    """A global variable keeps a file from being turned into data."""
    solution = f"total = 0\ndef step(n):\n    global total\n    total += n\n    {body}\n"
    verdicts = [
        warm_judge(solution=solution, tests=LITERAL_FILE + ending, fail_fast=fail_fast)
        for ending in ("", "UNUSED = 1\n")
    ]
    keys = ("name", "status", "integrity", "message", "traceback")
    as_data, as_program = ([[case[key] for key in keys] for case in v["cases"]] for v in verdicts)
    assert as_data == as_program


@pytest.mark.parametrize(
    ("solution", "start", "check", "status"),
    [
        ("def f(x): return set(x)", "", "list(f([100, 3, 17, 64])) == [3, 17, 64, 100]", "failed"),
        ("def f(x): return set(x)", "", "list(f([8, 0])) == [8, 0]", "passed"),
        ("def f(x): return list(x)", "", "f({8, 0}) == [0, 8]", "failed"),
        ("def f(x): return list(x[0])", "", "f([{8, 0}]) == [8, 0]", "passed"),
        ("def f(x): return x", "import math", "f([math.nan]) == [math.nan]", "passed"),
        ("def f(x): return x[0] is 'north'", "", "f(['north'])", "passed"),
        ("def f():\n global f\n f = int\n return 1", "", "f() == 1; assert f() == 0", "failed"),
        ("def f(): return 'é'", "# coding: latin-1", "f() == 'é'", "failed"),
        ("def f(): return 'é'", "# coding: utf-8", "f() == 'é'", "passed"),
        ("def f(): return 1", "from .math import pi", "f() == 1", "failed"),
        ("def f(): return 1", "", "f() == 1, (f := 0)", "failed"),
        ("def f(x): return 1", "", "f(x=1, x=2) == 1", "bad_input"),
    ],
)
def test_a_file_that_only_looks_like_data_runs(warm_judge, solution, start, check, status):
    tests = f"{start}\nfrom solution import f\ndef test_f():\n    assert {check}\n"
    got = warm_judge(solution=solution, tests=tests).get("status", "bad_input")
    assert ("failed" if got in ("wrong_answer", "runtime_error") else got) == status


@pytest.mark.parametrize("integrity", ["sealed", "shared"])
@pytest.mark.parametrize(("listed", "passes"), [("f", True), ("g", False), ("fh", False)])
def test_a_star_import_heeds_all(warm_judge, listed, passes, integrity):
    solution = f"__all__ = {list(listed)}\ndef f(): return 1\ndef g(): pass"
    tests = "from solution import *\ndef test_f():\n    assert f() == 1\n"
    verdict = warm_judge(solution=solution, tests=tests, integrity=integrity)
    assert verdict["status"] == ("passed" if passes else "wrong_answer")
