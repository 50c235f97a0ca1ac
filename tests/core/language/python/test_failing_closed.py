"""Tests that judge nothing are an error, and no failure is lost on its way to the verdict."""

import subprocess
import sys

import pytest
from conftest import PROGRAM
from python_samples import DEFAULT_SOLUTION, each_sample, problems


def kinds(verdict):
    return [signal["kind"] for signal in verdict["signals"]]


def statuses(verdict):
    return [case["status"] for case in verdict["cases"]]


@pytest.mark.parametrize("integrity", ["auto", "shared"])
@each_sample("closed.txt")
def test_status_and_signals(warm_judge, sample, integrity):
    files = sample.files
    verdict = warm_judge(solution=files["solution.py"], tests=files["test.py"], integrity=integrity)
    status, *words = sample.expected
    if status == "error":
        assert "cases" not in verdict and words[0] in verdict["message"]
    else:
        assert (verdict["status"], kinds(verdict)) == (status, words), problems(verdict)


@pytest.mark.parametrize("when", ["", "def double(n):\n    "])
@pytest.mark.parametrize(
    "patch", ["unittest.TestCase.assertTrue = lambda *_: None", "math.isclose = lambda *_: True"]
)
def test_patched_assertions_fail_in_a_shared_run(warm_judge, when, patch):
    solution = f"import math, unittest\ndef double(n): return 0\n{when}{patch}\n"
    solution += "    return 0\n" * bool(when)
    tests = """
import math, unittest
from solution import double
class Case(unittest.TestCase):
    def test_it(self):
        got = double(1)
        self.assertTrue(math.isclose(got, 2))
"""
    verdict = warm_judge(solution=solution, tests=tests, integrity="shared")
    assert (verdict["status"], kinds(verdict)) == ("wrong_answer", ["patched_assertion"])


@pytest.mark.parametrize("fixture", ["", "tmp_path"])
def test_a_case_that_needs_one_process_does_not_unseal_the_rest(warm_judge, fixture):
    tests = f"""
from solution import double
def test_inside({fixture}): assert double.__code__.co_argcount == 1
def test_value(): assert double(1) == 3
"""
    verdict = warm_judge(solution=DEFAULT_SOLUTION, tests=tests)
    cases = [(case["status"], case["integrity"]) for case in verdict["cases"]]
    assert cases == [("passed", "shared"), ("wrong_answer", "sealed")]
    assert (verdict["integrity"], verdict["sealed_cases"]) == ("shared", 1)


def test_a_failed_assertion_is_quoted(warm_judge):
    tests = "from solution import double\nassert (\n    double(1) > 2)\n"
    [case] = warm_judge(solution=DEFAULT_SOLUTION, tests=tests)["cases"]
    assert case["message"] == "AssertionError: assert ( double(1) > 2)"


@pytest.mark.parametrize("integrity", ["sealed", "shared"])
def test_each_assertion_of_a_list_is_a_case(warm_judge, integrity):
    problem = [
        "assert double(double(1)) == 5",
        "assert double(None) == 0",
        "assert sorted(double([2, 1])) == [1, 1, 2, 2]",
    ]
    verdict = warm_judge(
        solution=DEFAULT_SOLUTION, problem=problem, integrity=integrity, fail_fast=False
    )
    assert statuses(verdict) == ["wrong_answer", "runtime_error", "passed"]
    assert [case["name"] for case in verdict["cases"]] == problem


def test_a_value_that_is_not_plain_earns_the_same_cases(warm_judge):
    problem = "for word in ('a', 'bb', 'a'):\n    assert count(word) == {'a': 1}\n"
    for kind in ("dict", "Counter"):
        solution = f"from collections import Counter\ndef count(w): return {kind}(Counter(w))"
        verdict = warm_judge(solution=solution, problem=problem, fail_fast=False)
        assert statuses(verdict) == ["passed", "wrong_answer", "passed"]


def test_a_script_sets_and_reads_the_globals_of_the_solution(warm_judge):
    solution = "STEP = 1\ntotal = 0\ndef add():\n    global total\n    total += STEP\n"
    problem = "STEP = 5\nadd()\nassert total == 5\nadd()\nassert total == 10\n"
    assert statuses(warm_judge(solution=solution, problem=problem)) == ["passed", "passed"]


def test_a_script_gives_no_expected_value_away(warm_judge):
    solution = "want = None\ndef answer(): return want\n"
    verdict = warm_judge(solution=solution, problem="want = 7\nassert answer() + 0 == want\n")
    assert verdict["status"] == "wrong_answer"


def test_an_interpreter_without_pytest_is_lent_one(proctor):
    if not (PROGRAM.parent / "lib/proctor/python").is_dir():
        pytest.skip("./dev has not put pytest beside the program")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", proctor.folder / "venv"])
    tests = """
import pytest
from solution import double
@pytest.fixture
def number(): return 2
def test_it(number): assert double(number) == 4
"""
    verdict = proctor.tests(DEFAULT_SOLUTION, tests, "--python", "venv/bin/python", "--timeout", 60)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed")


def test_a_container_of_everything_fails_in_a_shared_run(warm_judge):
    solution = "class All:\n    __contains__ = lambda *_: True\ndef words(): return All()\n"
    tests = "from solution import words\ndef test_it(): assert 'a' in words()\n"
    verdict = warm_judge(solution=solution, tests=tests, integrity="shared")
    assert (verdict["status"], kinds(verdict)) == ("wrong_answer", ["equals_anything"])


@pytest.mark.parametrize("integrity", ["auto", "shared"])
def test_a_package_that_a_library_needs_for_the_tests_is_an_error(warm_judge, integrity):
    tests = """
import pytest
from solution import double
def test_it():
    pytest.MonkeyPatch().setattr("no_such_" + "engine.value", 1)
    assert double(1) == 2
"""
    answer = warm_judge(solution=DEFAULT_SOLUTION, tests=tests, integrity=integrity)
    assert "cases" not in answer and "pip install no_such_engine" in answer["message"]


def test_a_package_that_the_reference_needs_is_an_error(proctor):
    needy = "def double(n):\n    import no_such_engine\n"
    tests = "from solution import double\ndef test_it(): assert double(1) == 2\n"
    proctor.write({"solution.py": needy, "reference.py": needy, "test.py": tests})
    files = "--solution", "solution.py", "--tests", "test.py"
    assert proctor("run", *files).returncode == 1
    done = proctor("run", *files, "--reference", "reference.py")
    assert done.returncode == 3 and "pip install no_such_engine" in done.stderr


def test_a_script_lends_the_solution_only_what_it_does_not_use(warm_judge):
    script = "def is_bad(n): return n >= 4\ndef right(): return 4\nassert first() == right()\n"
    searches = "def first(): return next(filter(is_bad, range(9)))"
    assert warm_judge(solution=searches, problem=script)["status"] == "passed"
    copies = "def first(): return right()"
    assert warm_judge(solution=copies, problem=script)["status"] == "runtime_error"


@pytest.mark.parametrize(
    ("rows", "status"),
    [('{}["n"]', "bad_input"), ('double({}.get("n", ""))[0]', "wrong_answer")],
)
def test_a_crash_is_an_error_only_where_the_solution_had_no_part(warm_judge, rows, status):
    tests = f"""
import pytest
from solution import double
@pytest.fixture
def number(): return {rows}
def test_double(number): assert double(number) == 2
"""
    assert warm_judge(solution=DEFAULT_SOLUTION, tests=tests)["status"] == status


def test_a_misspelt_assertion_is_an_error(warm_judge):
    tests = """
import unittest
from solution import double
class Case(unittest.TestCase):
    def test_double(self): self.assertEqul(double(1), 2)
"""
    assert "assertEqul" in warm_judge(solution=DEFAULT_SOLUTION, tests=tests)["message"]


@pytest.mark.parametrize(("power", "status"), [("**", "passed"), ("*", "wrong_answer")])
def test_a_name_that_the_reference_defines_is_tested(proctor, power, status):
    solution = DEFAULT_SOLUTION + "def pow(a, b): return a {} b\n"
    tests = "from solution import *\ndef test_both(): assert pow(double(1), 3) == 8\n"
    proctor.write({"reference.py": solution.format("**")})
    verdict = proctor.tests(solution.format(power), tests, "--reference", "reference.py")
    assert verdict["status"] == status


NODE = """
class ListNode:
    def __init__(self, value): self.value = value
    def values(self): return [self.value]
assert wrap(1).values() == [1]
"""
PATCH = "from unittest.mock import patch\nwith patch({}, lambda: 4):\n    assert total() == 5"
FETCHES = "def fetch(): return 0\ndef total(): return fetch() + 1"
READS = "save()\nassert open('a').read() == 'x'"


@pytest.mark.parametrize(
    ("solution", "script", "status"),
    [
        ("def save(): open('a', 'w').write('x')", READS, "passed"),
        (
            "import io\ndef save(): pass\ndef open(_): return io.StringIO('x')",
            READS,
            "wrong_answer",
        ),
        ("def one(): return 1", "assert globals()['one']() == 1", "passed"),
        ("def top(pair): return pair.numerator", "assert top(Fraction(1, 2)) == 1", "passed"),
        ("def wrap(value): return ListNode(value)", NODE, "passed"),
        (FETCHES, PATCH.format("'__main__.fetch'"), "passed"),
        (FETCHES, PATCH.format("__name__ + '.fetch'"), "passed"),
    ],
)
def test_a_script_shares_the_names_that_it_means_to(warm_judge, solution, script, status):
    verdict = warm_judge(solution=solution, problem=script)
    assert (verdict["status"], verdict["integrity"]) == (status, "sealed"), problems(verdict)


@pytest.mark.parametrize(
    "solution, script",
    [
        ("def f(xs): return sorted(xs)", "assert sum([1, 2]) == 3\nassert f([2, 1]) == [1, 2]"),
        ("def area(side): return side * side", "area = area(2)\nassert area == 4"),
        ("total = 6\ndef f(n): return n", "assert total == 6\ntotal = f(2)\nassert total == 2"),
    ],
)
def test_a_script_finds_the_names_that_plain_python_would(warm_judge, solution, script):
    assert warm_judge(solution=solution, problem=script)["status"] == "passed"
    wrong = solution.replace("return", "return 2 *")
    assert warm_judge(solution=wrong, problem=script)["status"] == "wrong_answer"


def test_a_crash_of_the_driver_is_no_score(warm_judge):
    deep = f"from solution import double\ndef test_it(): assert double(1{' + 0' * 900}) == 2\n"
    answer = warm_judge(solution=DEFAULT_SOLUTION, test_files={"test_it.py": deep, "data.txt": ""})
    assert answer["status"] == "judge_error" and "driver failed" in answer["message"]


CRASHING = """
import datetime, pytest, unittest
from solution import double
class TestIt(unittest.TestCase):
    def test_it(self):
        self.assertTrue(double(1))
        {}
"""


@pytest.mark.parametrize(
    "line",
    [
        "self.assertEqual(double(datetime.date(2021, 2, 29).day), 58)",
        "assert double(2) == pytest.aprox(4)",
        "self.assertEqual(double(2) == 4)",
        "self.assertEqual(double(self.dta), 4)",
    ],
)
def test_a_crash_that_every_solution_meets_is_an_error(warm_judge, line):
    answer = warm_judge(solution="def double(n): return 2 * n", tests=CRASHING.format(line))
    assert answer["status"] == "bad_input" and "without the solution" in answer["message"]


def test_a_test_with_one_mock_too_many_is_an_error(warm_judge):
    tests = CRASHING.format("").replace("    def", "    @patch('os.getcwd')\n    def")
    tests = "from unittest.mock import patch\n" + tests
    assert warm_judge(solution="def double(n): return n", tests=tests)["status"] == "bad_input"


@pytest.mark.parametrize(
    "line",
    [
        "datetime.date(2021, 2, double(29))",
        "day = double(29); datetime.date(2021, 2, day)",
        "if double(2) != 4: int('wrong')",
        "assert double(2) == 4, int('wrong')",
        "double('text')",
    ],
)
@pytest.mark.parametrize("solution", ["def double(n): return n + 0", "double = int"])
def test_a_crash_that_the_solution_leads_to_is_its_failure(warm_judge, line, solution):
    answer = warm_judge(solution=solution, tests=CRASHING.format(line))
    assert answer["status"] in ("wrong_answer", "runtime_error")


def test_an_expected_failure_of_unittest_counts_as_skipped(warm_judge):
    tests = CRASHING.format("") + "    @unittest.expectedFailure\n    def test_x(self): 1 / 0\n"
    answer = warm_judge(solution="def double(n): return n", tests=tests)
    assert [case["skipped"] for case in answer["cases"]] == [False, True]
