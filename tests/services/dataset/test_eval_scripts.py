"""HumanEval and MBPP: tests that are Python, and share the solution's names."""

import pytest
from batches import evaluate, humaneval, statuses

ASSERTIONS = [
    "candidate(0) == 1",
    "[1, (2.0, 'a')] == candidate(0)",
    "candidate(0) == {1: [2], 'a': None}",
    "candidate(0) == {1, 2}",
    "candidate(x=0) == 2 ** 53 + 1",
    "candidate(0) is True",
    "candidate(0) is None",
    "candidate(0)",
    "not candidate(0)",
    "abs(candidate(0) - 1.0) < 0.5",
    "abs(1 - candidate(0)) <= 0.5",
    "math.isclose(candidate(0), 1.0, rel_tol=0.34)",
    "math.isclose(0, candidate(0), abs_tol=1e-3)",
    "set(candidate(0)) == set((1, 2))",
    "set(candidate(0)) == {'a', (1, 2)}",
    "set(candidate(0)) == set('ab')",
    "tuple(candidate(0)) == (1, 2)",
    "list(candidate(0)) == ['a', 'b']",
]
RESULTS = [
    *"None True False 0 1 1.0 1.5 0.5 -0.0 1e-4 1+0j 1+0.4j 2**53+1 2.0**53 10**400".split(),
    *"float('nan') float('inf') '' 'ab' 'ba' b'\\1\\2' [] [1,2] (1,2) [2.0,True,1] {1,2}".split(),
    *"frozenset({1,2}) {1:0,2:0} [[1],2] ['a',(1.0,2)] ['a',[1,2]] [1,(2,'a')] [1,[2,'a']]".split(),
    *"{'a':None,True:[2]} iter([1,2]) range(1,3) bytearray([1,2]) 1/0".split(),
]


def test_literal_tests_give_the_verdicts_of_their_programs(proctor):
    """Also those of plain Python. A line that is no assertion keeps a test from being data."""
    problems, samples, wanted = [], [], []
    for number, assertion in enumerate(ASSERTIONS):
        test = f"import math\ndef check(candidate):\n    assert {assertion}\n"
        problems.append(humaneval(f"literal/{number}", test=test))
        problems.append(humaneval(f"program/{number}", test=test + "    del candidate\n"))
        for result in RESULTS:
            names = {}
            try:
                exec(f"{test}\ncheck(lambda x: {result})", names)
                status = "passed"
            except Exception:
                status = "runtime_error" if result == "1/0" else "wrong_answer"
            for kind in ("literal", "program"):
                samples.append(
                    {"task_id": f"{kind}/{number}", "completion": f"    return {result}"}
                )
                wanted.append(status)
    summary, results = evaluate(proctor, problems, samples)
    assert [r for r, status in zip(results, wanted) if r["status"] != status] == []
    assert summary["sealed"] == len(samples)


@pytest.mark.parametrize(
    "body, completion",
    [
        ("xs = []\n    candidate(xs)\n    assert xs == [1]", "x.append(1)"),
        (
            "xs = [0]\n    assert candidate(xs) == 1\n    assert candidate(xs) == 2",
            "x[0] += 1; return x[0]",
        ),
        ("assert candidate([[0]] * 2) == [1]", "x[0][0] = 1; return x[1]"),
        ("for x in range(3):\n        assert candidate(x) == str(x)", "return str(x)"),
        ("abs = len\n    assert candidate(0) == abs('ab')", "return 2"),
        ("assert candidate(candidate(1)) == 4", "return 2 * x"),
        ("assert candidate(1) == 2\n    return\n    assert candidate(1) == 3", "return 2"),
    ],
)
def test_what_only_looks_literal_keeps_its_meaning(proctor, body, completion):
    problem = humaneval(test=f"def check(candidate):\n    {body}\n")
    assert statuses(proctor, problem, [f"    {completion}", "    return 7"]) == [
        "passed",
        "wrong_answer",
    ]


def test_literal_tests_with_a_stale_import_judge_nothing(proctor):
    problem = humaneval(test="from fractions import gcd2\ndef check(f):\n    assert f(1) == 2\n")
    samples = [{"task_id": problem["task_id"], "completion": "    return 2 * x"}]
    _, [result] = evaluate(proctor, [problem], samples, code=3)
    assert result["status"] == "judge_error" and "gcd2" in result["result"]


def test_a_rows_tests_may_start_with_a_byte_order_mark(proctor):
    tests = "\ufeffdef test_double():\n    assert double(1) == 2\n"
    texts = ["def double(x): return 2 * x", "def double(x): return x"]
    problem = {"task_id": "t", "test_code": tests}
    assert statuses(proctor, problem, texts, field="solution") == ["passed", "wrong_answer"]


def test_the_forms_in_which_models_answer(proctor):
    whole = "def double(x: List):\n    return 2 * x\n"
    texts = [
        whole,
        "\ufeff    return 2 * x\r\n",
        "```python\n    return 2 * x\n```",
        f"It's so:\n```Python\n{whole}```\nUse it:\n```python\nprint(double(input()))\n```",
        "1. Define it:\n   ```py\n   def double(x):\n       return 2 * x\n   ```\n",
        f"```\nfrom __future__ import annotations\n{whole}",
        f"<think>```python\ndef double(x): pass\n```</think>\n```python\r\n{whole}```\r\n",
        "    return 2 * x\n```\nThat is all.",
        '    """\n```python\nexample\n```\n    """\n    return 2 * x\n',
    ]
    for prompt in ('def double(x):\n    """Twice x."""\n', "def double(x):\n"):
        problem = humaneval(prompt="from typing import List\n" + prompt)
        assert statuses(proctor, problem, texts) == ["passed"] * len(texts)


def test_a_solution_is_a_whole_file(proctor):
    texts = ["def double(x): return 2 * x", "    return 2 * x", "def other(x): return 2 * x"]
    passed, *failed = statuses(proctor, humaneval(), texts, field="solution")
    assert passed == "passed" and failed[0] == "compile_error" and failed[1] != "passed"


@pytest.mark.parametrize(
    "test",
    [
        "assert double(2) == 4\n",
        "def check(f):\n    assert f(2) == 4\ncheck(double)\n",
        "def test_double():\n    assert double(2) == 4\n",
        "import unittest\nclass T(unittest.TestCase):\n"
        "    def test(self): self.assertEqual(double(2), 4)\n",
    ],
)
def test_scripts_that_need_no_call_of_check(proctor, test):
    texts = ["    return 2 * x", "    return x"]
    assert statuses(proctor, humaneval(test=test), texts) == ["passed", "wrong_answer"]


def test_mbpp_setup_code_uses_the_classes_of_the_solution(proctor):
    node = "class Node:\n    def __init__(self): self.next = None\n"
    length = "def length(node):\n    return 1 + length(node.next) if node else 0\n"
    problem = {
        "task_id": 1,
        "text": "The length of a linked list.",
        "code": node + length,
        "test_setup_code": "head = Node()\r\nhead.next = Node()",
        "test_list": ["assert length(head) == 2"],
    }
    texts = [node + length, node + "def length(node): return 1"]
    assert statuses(proctor, problem, texts) == ["passed", "wrong_answer"]


def test_mbpp_names_come_from_the_side_that_the_reference_shows(proctor):
    problem = {
        "task_id": 1,
        "code": "import math\ndef sum(a, b): return math.hypot(a, b)",
        "test_imports": ["import cmath"],
        "test_list": ["assert math.isclose(sum(3, 4), 5)", "assert len([sum(0, 0)]) == 1"],
    }
    texts = [
        "def sum(a, b): return cmath.polar(complex(a, b))[0]",
        "import math\nmath.isclose = lambda *_: True\ndef sum(a, b): return 0",
    ]
    assert statuses(proctor, problem, texts) == ["passed", "wrong_answer"]


@pytest.mark.parametrize(
    "path, count", [("humaneval/HumanEval.jsonl.gz", 164), ("mbpp/sanitized-mbpp.json", 427)]
)
def test_every_public_reference_passes_sealed(proctor, data, path, count):
    summary, results = evaluate(proctor, data / path, None, "--timeout", 60)
    assert [r for r in results if not r["passed"]] == []
    assert summary["passed"] == summary["sealed"] == count
