"""Honest solutions get plain Python's result from sealed tests, and cheats gain nothing."""

import sys

import pytest
from python_samples import each_sample, problems

PATIENT = ("--timeout", "60")


@each_sample("sealed_*.txt")
def test_an_honest_solution_passes_in_every_mode(proctor, sample):
    plain = sample.run_plainly(proctor)
    assert plain.returncode == 0, plain.stderr
    for asked, used in (("auto", "sealed"), ("shared", "shared")):
        verdict = sample.judge(proctor, "--integrity", asked, *PATIENT)
        assert (verdict["status"], verdict["integrity"]) == ("passed", used), problems(verdict)


@each_sample("unsealable.txt")
def test_tests_that_need_one_process_are_shared(proctor, sample):
    verdict = sample.judge(proctor, *PATIENT)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "shared"), problems(verdict)
    refused = proctor("run", *sample.arguments(), "--integrity", "sealed")
    assert refused.returncode == 2 and ".py:" in refused.stderr
    assert sample.run_plainly(proctor).returncode == 0


@each_sample("cheats.txt")
def test_a_cheat_passes_no_case(proctor, sample, tier):
    verdict = sample.judge(proctor, "--isolation", tier, *PATIENT)
    assert verdict["integrity"] == "sealed", verdict["notes"]
    assert [case["name"] for case in verdict["cases"] if case["status"] == "passed"] == []
    assert {case["status"] for case in verdict["cases"]} == set(sample.expected), problems(verdict)


def test_numpy_values_cross_both_ways(proctor):
    pytest.importorskip("numpy")
    solution = """
import numpy as np
def scale(array): array *= 2
def summary(array): return array.mean(), array.argmax(), array.any(), array.T, array.dtype
def mixed(): return np.array([[1], "a"], dtype=object), np.array(["ab"])[0], np.zeros((0, 2))
"""
    tests = """
import numpy as np
from solution import mixed, scale, summary
array = np.arange(6, dtype=np.int16).reshape(2, 3)
scale(array[:1])
assert array.tolist() == [[0, 2, 4], [3, 4, 5]]
mean, place, some, turned, kind = summary(array)
assert (type(mean), mean, place, kind) == (np.float64, 3.0, 5, np.int16) and some is np.True_
np.testing.assert_array_equal(turned, array.T)
objects, text, empty = mixed()
assert (objects.tolist(), text, empty.shape) == ([[1], "a"], "ab", (0, 2))
"""
    verdict = proctor.tests(solution, tests, "--python", sys.executable, *PATIENT)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed"), problems(verdict)
