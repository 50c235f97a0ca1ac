"""`audit`: each kind of finding, on a problem that has it, and none on a sound one."""

import json

import pytest
from batches import humaneval, lines

SIGN = "    if x > 100:\n        return 'big'\n    return 'small'\n"


def audit(proctor, problem, *flags):
    proctor.write({"problems.jsonl": lines([problem])})
    done = proctor("audit", "--problems", "problems.jsonl", "--json", *flags)
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == (1 if findings else 0), done.stderr
    return {finding["kind"]: finding["detail"] for finding in findings}


def test_a_sound_problem_has_no_findings(proctor):
    assert audit(proctor, humaneval()) == {}


def test_a_mutant_that_behaves_as_the_reference_is_no_finding(proctor):
    checks = ["candidate(-3) == 3", "candidate(2) == 2", "candidate(0) == 0"]
    problem = humaneval(checks=checks, canonical_solution="    return -x if x < 0 else x\n")
    assert audit(proctor, problem) == {}


def test_a_surviving_mutant_comes_with_an_input_that_shows_it(proctor):
    checks = ["candidate(5) == 'small'", "candidate(500) == 'big'"]
    findings = audit(proctor, humaneval(checks=checks, canonical_solution=SIGN))
    assert list(findings) == ["mutant_survives"]
    assert "for `if x > 100:` (line 3), double(100) gives 'big'" in findings["mutant_survives"]
    checks += ["candidate(100) == 'small'", "candidate(101) == 'big'"]
    assert audit(proctor, humaneval(checks=checks, canonical_solution=SIGN)) == {}


@pytest.mark.parametrize(
    "fields, detail",
    [
        ({"canonical_solution": "    return x\n"}, "expected 4, got 2"),
        ({"canonical_solution": "    return (\n"}, "compile_error"),
        ({"test": "def check(:"}, "not valid Python"),
    ],
)
def test_a_reference_that_fails(proctor, fields, detail):
    findings = audit(proctor, humaneval(**fields))
    assert list(findings) == ["reference_fails"] and detail in findings["reference_fails"]


@pytest.mark.parametrize(
    "fields",
    [
        {"canonical_solution": "    import random\n    return 2 * x + (random.random() < 0.3)\n"},
        {"test": "import random\ndef check(f):\n    assert f(random.choice([2, 3])) == 4\n"},
    ],
)
def test_chance_in_the_reference_or_the_tests_is_flaky(proctor, fields):
    findings = audit(proctor, humaneval(**fields))
    assert "flaky" in findings and "reference_fails" not in findings


EXAMPLES = 'def double(x):\n    """\n    >>> double(2)\n    4\n    double(5) => 10\n    """\n'


@pytest.mark.parametrize(
    "problem, detail",
    [
        (humaneval(checks=["candidate(21) == 42"]), "always returning 42"),
        (humaneval(checks=["candidate(1) is not None"]), "always returning True"),
        (
            {
                "task_id": 1,
                "code": "f = max",
                "test_list": ["assert f(1, 2) == 2", "assert f(0, 3) == 3"],
            },
            "returning argument 2",
        ),
        (humaneval(prompt=EXAMPLES), "a table of the examples"),
        (humaneval(prompt=EXAMPLES, checks=["candidate(2) + candidate(5) == 14"]), "a table"),
        (
            {"input_output": {"inputs": ["1", "2"], "outputs": ["YES", "YES"]}},
            "always printing 'YES'",
        ),
        (
            {
                "question": "Input\n1 2\nOutput\n3\nInput\n2 2\nOutput\n4",
                "input_output": {"inputs": ["1 2\n", "2 2\n"], "outputs": ["3\n", "4\n"]},
            },
            "a table of the examples",
        ),
    ],
)
def test_a_trivial_solution_that_passes(proctor, problem, detail):
    assert detail in audit(proctor, problem)["trivial_passes"]


def test_one_test_beyond_the_examples_defeats_their_table(proctor):
    checks = ["candidate(2) == 4", "candidate(5) == 10", "candidate(6) == 12"]
    assert audit(proctor, humaneval(prompt=EXAMPLES, checks=checks)) == {}


def test_tests_that_cannot_be_sealed(proctor):
    problem = {
        "task_id": 1,
        "code": "class Base:\n    def twice(self): return 2 * self.value()",
        "test_setup_code": "class Three(Base):\n    def value(self): return 3",
        "test_list": ["assert Three().twice() == 6"],
    }
    assert list(audit(proctor, problem)) == ["not_sealed"]


def test_exercises_have_no_reference_and_are_still_audited(proctor):
    cases = [{"property": "isOdd", "input": {"n": n}, "expected": True} for n in (1, 3)]
    proctor.write({"exercises/odd/canonical-data.json": {"cases": cases}})
    done = proctor("audit", "--problems", "exercises")
    assert "odd  trivial_passes  always returning True passes" in done.stdout
    assert "No reference to run or mutate in 1 problem" in done.stdout
