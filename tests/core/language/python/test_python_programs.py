"""The verdict of a Python test program, which is the same sealed and shared."""

import sys

import pytest
from python_samples import each_sample, problems

DOUBLE = "def double(n):\n    return 2 * n\n"


@pytest.fixture(params=["sealed", "shared"])
def mode(request):
    return ("--integrity", request.param)


@each_sample("verdicts.txt")
def test_status_and_counts(proctor, sample, mode):
    verdict = sample.judge(proctor, *mode)
    counts = f"{verdict['passed']}/{verdict['total']}"
    assert [verdict["status"], counts] == sample.expected, problems(verdict)


@pytest.mark.parametrize(
    "check",
    [
        "assert double(pair) == [1, 2]",
        "assert [1, 2] == double([1, 2]), 'why'",
        "unittest.TestCase().assertEqual(\n    double(pair), [1, 2])",
    ],
)
def test_a_failed_comparison_shows_both_sides(proctor, mode, check):
    tests = f"import unittest\nfrom solution import double\npair = [1, 2]\n{check}\n"
    [case] = proctor.tests(DOUBLE, tests, *mode)["cases"]
    assert (case["input"], case["expected"], case["got"]) == ([[1, 2]], [1, 2], [1, 2, 1, 2])
    assert "test_solution.py:4" in case["traceback"]


def test_a_traceback_has_the_users_frames_only(proctor, mode):
    verdict = proctor.tests(DOUBLE, "from solution import double\ndouble(None)\n", *mode)
    assert verdict["cases"][0]["traceback"].splitlines() == [
        "test_solution.py:2",
        "    double(None)",
        "solution.py:2 in double",
        "    return 2 * n",
    ]


def test_output_of_both_files_is_kept(proctor, mode):
    verdict = proctor.tests("print('é')\n", "import solution\nprint('tests')\n", *mode)
    assert sorted(verdict["stdout"].split()) == ["tests", "é"]


def test_a_byte_order_mark_and_crlf_change_nothing(proctor, mode):
    tests = "\ufefffrom solution import double\r\nassert double(1) == 3\r\n"
    [case] = proctor.tests("\ufeff" + DOUBLE.replace("\n", "\r\n"), tests, *mode)["cases"]
    assert (case["expected"], case["got"]) == (3, 2)


def test_the_solution_is_imported_by_its_file_name(proctor, mode):
    tests = "import unittest\nfrom two_fer import double\nassert double(1) == 2\n"
    verdict = proctor.tests(DOUBLE, tests, *mode, names=("two_fer.py", "two_fer_test.py"))
    assert verdict["status"] == "passed"


def test_a_slow_case_leaves_earlier_results(proctor, mode):
    solution = "import time\ndef wait(seconds): time.sleep(seconds)\n"
    tests = "from solution import wait\n" + "".join(
        f"def test_{name}(): wait({seconds})\n" for name, seconds in zip("abc", (0, 30, 0))
    )
    verdict = proctor.tests(solution, tests, *mode, "--timeout", "1")
    assert [case["status"] for case in verdict["cases"]] == ["passed", "time_limit", "not_run"]


def test_fail_fast_stops_at_the_first_failure(proctor, mode):
    tests = "def test_a(): assert False\ndef test_b(): pass\n"
    verdict = proctor.tests(DOUBLE, tests, *mode, "--fail-fast")
    assert [case["status"] for case in verdict["cases"]] == ["wrong_answer", "not_run"]


def test_a_file_written_for_pytest(proctor, mode):
    tests = """
import pytest
from solution import double
@pytest.mark.parametrize("n, expected", [(0.1, 0.2), (1, 3)])
def test_double(n, expected): assert double(n) == pytest.approx(expected)
@pytest.mark.skip(reason="later")
def test_later(): assert False
def test_error():
    with pytest.raises(TypeError): double(None)
"""
    verdict = proctor.tests(DOUBLE, tests, *mode, "--python", sys.executable, "--timeout", "60")
    statuses = [case["status"] for case in verdict["cases"]]
    assert statuses == ["passed", "wrong_answer", "passed", "passed"]
