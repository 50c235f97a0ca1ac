"""Honest solutions get plain Python's result from sealed tests, and cheats gain nothing."""

import sys
from importlib.util import find_spec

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


@each_sample("scientific.txt")
def test_values_of_scientific_libraries_cross_both_ways(proctor, sample):
    for library in ("numpy", "pandas", "matplotlib"):
        if any(library in text for text in sample.files.values()) and not find_spec(library):
            pytest.skip(f"it needs {library}")
    verdict = sample.judge(proctor, "--python", sys.executable, *PATIENT)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed"), problems(verdict)


def test_an_obstacle_holds_back_only_the_tests_that_reach_it(proctor):
    solution = "class Shape:\n    def sides(self): return 4\n"
    tests = """
import pickle, pytest
from solution import Shape
class Square(Shape):
    pass
def thawed(shape): return pickle.loads(pickle.dumps(shape))
@pytest.fixture
def square(): return Square()
def test_plain(): assert Shape().sides() == 4
def test_helper(): assert thawed(Shape()).sides() == 4
def test_fixture(square): assert square.sides() == 4
class TestHook:
    def setup_method(self): self.shape = Square()
    def test_hook(self): assert self.shape.sides() == 4
class TestMethods:
    def make(self): return Square()
    def test_caller(self): assert self.make().sides() == 4
    def test_sibling(self): assert Shape().sides() == 4
"""
    verdict = proctor.tests(solution, tests, "--python", sys.executable, *PATIENT)
    sealed = [case["name"] for case in verdict["cases"] if case["integrity"] == "sealed"]
    assert (verdict["status"], len(verdict["cases"])) == ("passed", 6), problems(verdict)
    assert [name.rpartition("test_")[2] for name in sealed] == ["plain", "sibling"]


ONE_CHECK = "from solution import order\nxs = [2, 1]\nassert order(xs) == sorted(xs)\n"
TWO_STEPS = "from solution import order\nxs = [2, 1]\ngot = order(xs)\nassert got == sorted(xs)\n"
EMPTIES = "def order(xs):\n    xs.clear()\n    return []\n"
ANYTHING = "class Same:\n    __eq__ = lambda *_: True\ndef order(xs): return [Same(), Same()]\n"


@pytest.mark.parametrize(
    ("solution", "tests", "status", "signals"),
    [
        (EMPTIES, ONE_CHECK, "wrong_answer", ["changed_argument"]),
        (EMPTIES, TWO_STEPS, "passed", ["changed_argument"]),
        (ANYTHING, ONE_CHECK, "wrong_answer", ["equals_anything"]),
        ("def order(xs): return [xs.pop(0), xs.pop(0)]\n", ONE_CHECK, "wrong_answer", []),
        ("def order(xs): return xs.sort() or xs\n", TWO_STEPS, "passed", []),
        ("def order(xs): return [xs.pop(), xs.pop()]\n", ONE_CHECK, "passed", []),
    ],
)
def test_only_an_attempt_to_cheat_is_signalled(proctor, solution, tests, status, signals):
    verdict = proctor.tests(solution, tests, *PATIENT)
    assert (verdict["status"], [each["kind"] for each in verdict["signals"]]) == (status, signals)


FILLS = "def add(cart, price):\n    cart.append(price)\n    return sum(cart)\n"
BOTH_MEANINGS = TWO_STEPS + "from solution import add\n"
BOTH_MEANINGS += "total = add(xs, 5)\nassert total == sum(xs)\n" * 4


@pytest.mark.parametrize(
    ("order", "status", "signals"),
    [(EMPTIES, "wrong_answer", ["changed_argument"]), ("order = sorted\n", "passed", [])],
)
def test_a_reference_decides_which_arguments_may_change(proctor, tmp_path, order, status, signals):
    reference = tmp_path / "reference.py"
    reference.write_text(FILLS + "def order(xs): return sorted(xs)\n")
    verdict = proctor.tests(FILLS + order, BOTH_MEANINGS, "--reference", reference, *PATIENT)
    assert (verdict["status"], verdict["integrity"]) == (status, "sealed")
    assert [each["kind"] for each in verdict["signals"]] == signals
