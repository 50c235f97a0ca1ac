"""Rows as their data sets publish them: one path from `eval`, `audit`, a request and a reward."""

import gzip
import json

import pytest
from batches import evaluate, lines

from proctor.rewards import CodeReward

RIGHT = "def triple(n):\n    return 3 * n\n"
IN_CLASS = "class Solution:\n    def triple(self, n: int) -> Optional[int]:\n        return 3 * n\n"
PROGRAM = "print(3 * int(input()))\n"
STREAMS = [{"input": "4\r\n", "output": "12\r\n"}, {"input": "5\n", "output": "15\n"}]
COLUMNS = {"inputs": ["4\n"], "outputs": ["12\n"]}
CHECK = "def check(candidate):\n    assert candidate(n = 4) == 12\n"
PYTEST = "def test_four():\n    assert triple(4) == 12\n"
UNITTEST = (
    "import unittest\nclass TestCases(unittest.TestCase):\n"
    "    def test_four(self):\n        self.assertEqual(task_func(4), 4 * FACTOR)\n"
)
NODES = (
    "def check(candidate):\n    assert is_same_list(candidate(list_node([1, 2])), list_node([3]))\n"
    "    assert tree_node([1, None, 2, 3]).right.left.val == 3\ncheck(Solution().triple)"
)
ANY_MULTIPLE = (
    "import sys\nanswer, output = (int(open(path).read()) for path in sys.argv[2:])\n"
    "print(int(output % answer == 0))\n"
)


def verl(truth):
    prompt = [{"role": "user", "content": "Triple it."}]
    return {"prompt": prompt, "reward_model": {"ground_truth": json.dumps(truth)}}


# The format, a row, and a right solution that is wrong with a 2 for its 3.
ROWS = [
    (
        "bigcodebench",
        {
            "complete_prompt": 'import math\nFACTOR = 3\ndef task_func(n):\n    """Thrice."""\n',
            "code_prompt": "import math\nFACTOR = 3\ndef task_func(n):\n",
            "entry_point": "task_func",
            "test": UNITTEST,
        },
        "def task_func(n):\n    return math.floor(3 * n)\n",
    ),
    ("kodcode", {"question": "?", "test": PYTEST, "test_info": [], "subset": "Prefill"}, RIGHT),
    ("kodcode", {"test": "{'stdin': ['4\\n'], 'stdout': ['12']}", "subset": "Taco"}, PROGRAM),
    ("acecode", {"question": "?", "test_cases": ["assert triple(4) == 12"]}, RIGHT),
    (
        "leetcode",
        {
            "prompt": "from typing import *\n",
            "entry_point": "Solution().triple",
            "test": CHECK,
            "input_output": [{"input": "n = 4", "output": "12"}],
        },
        IN_CLASS,
    ),
    ("deepcoder", {"problem": "Triple it.", "tests": STREAMS}, PROGRAM),
    ("deepcoder", {"problem": "Triple it.", "tests": json.dumps(COLUMNS)}, PROGRAM + "return\n"),
    ("deepcoder", {"tests": {"functional": CHECK + "check(Solution().triple)"}}, IN_CLASS),
    (
        "deepcoder",
        {"tests": {"functional": NODES}},
        "class Solution:\n    def triple(self, head: ListNode): return ListNode(3 * head.val)\n",
    ),
    (
        "deepcoder",
        {
            "tests": json.dumps([{"input": "4", "output": "12", "testtype": "functional"}]),
            "metadata": {"func_name": "triple"},
        },
        IN_CLASS,
    ),
    (
        "deepcoder",
        verl([{"type": "function_call", "fn_name": "triple", "input": [4], "output": [12]}]),
        RIGHT,
    ),
    ("code-r1", verl({"functional": "assert triple(4) == 12"}), RIGHT),
    ("code-r1", verl({"pytest": "from solution import triple\n" + PYTEST}), RIGHT),
    (
        "apps",
        verl(COLUMNS),
        "n = int(input())\ndef grow():\n    nonlocal n\n    n *= 3\ngrow()\nprint(n)\n",
    ),
    ("apps", {"fn_name": "say", "inputs": ['"a"'], "outputs": ["aaa"]}, "say = lambda s: 3 * s"),
    ("open-r1", {"verification_info": {"language": "python", "test_cases": STREAMS}}, PROGRAM),
    ("open-r1", {"verification_info": repr({"test_cases": STREAMS, "language": None})}, PROGRAM),
    ("codeforces", {"official_tests": STREAMS, "generated_checker": None}, PROGRAM),
    (
        "codeforces",
        {"official_tests": STREAMS, "generated_checker": ANY_MULTIPLE},
        "print(3 * 7 * int(input()))",
    ),
    (
        "codecontests",
        {
            "public_tests": {"input": [], "output": []},
            "private_tests": {"input": ["4"], "output": ["12"]},
            "input_file": "",
        },
        PROGRAM,
    ),
    ("nemo-gym", {"verifier_metadata": {"unit_tests": {**COLUMNS, "fn_name": None}}}, PROGRAM),
    (
        "multipl-e",
        {
            "language": "py",
            "prompt": 'def triple(n: int) -> int:\n    """Thrice."""\n',
            "tests": CHECK + "def test_check():\n    check(triple)\ntest_check()\n",
            "stop_tokens": ["\ndef"],
        },
        RIGHT,
    ),
    ("verl", {"inputs": [""], "outputs": [None], "assert_case": ["assert triple(4) == 12"]}, RIGHT),
]


def replies(code):
    return [
        f"```python\n{text}\n```"
        for text in (code, code.replace("3 *", "2 *").replace("*= 3", "*= 2"))
    ]


def test_each_row_passes_right_code_and_fails_wrong_code(proctor):
    samples = [
        {"task_id": at, "completion": reply}
        for at, (_, _, code) in enumerate(ROWS)
        for reply in replies(code)
    ]
    _, results = evaluate(proctor, [row for _, row, _ in ROWS], samples, "--timeout", 30)
    wrong = [
        result
        for at, result in enumerate(results)
        if result["status"] != ("passed", "wrong_answer")[at % 2] or result["integrity"] != "sealed"
    ]
    assert wrong == []


def test_each_row_is_named_and_can_be_chosen_by_that_name(proctor):
    for name in {name for name, _, _ in ROWS}:
        row, code = next((row, code) for own, row, code in ROWS if own == name)
        samples = [{"task_id": 0, "completion": code}]
        summary, _ = evaluate(proctor, [row], samples, "--format", name.upper(), "--timeout", 30)
        assert (summary["format"], summary["passed"]) == (name, 1)


def test_rewards_read_the_same_rows():
    reward = CodeReward(timeout=30)
    for _, row, code in ROWS:
        assert reward.score(replies(code), [json.dumps(row)] * 2) == [1, 0], row


def test_references_come_from_each_formats_own_field(proctor):
    solutions = {"language": [1, 3], "solution": ["print 12", PROGRAM]}
    inferences = [{"completion": "", "pass_rate": 0.5}, {"completion": RIGHT, "pass_rate": 1.0}]
    rows = [
        {"public_tests": STREAMS, "solutions": solutions},
        {
            "verification_info": {"test_cases": STREAMS},
            "gold_standard_solution": replies(PROGRAM)[0],
        },
        {"tests": STREAMS, "solutions": PROGRAM},
        {**verl(COLUMNS), "extra_info": {"reference": PROGRAM}},
        {"question": "?", "test_cases": ["assert triple(4) == 12"], "inferences": inferences},
        {"test_code": PYTEST, "solution": RIGHT},
        {"official_tests": STREAMS},
    ]
    _, results = evaluate(proctor, rows, None, "--timeout", 30)
    assert [(r["task_id"], r["status"]) for r in results] == [(at, "passed") for at in range(6)]


def test_a_broken_row_stops_no_other_and_a_name_stands_for_an_id(proctor):
    rows = [{"name": "1_A. Triple", "public_tests": STREAMS}, {"title": "?"}, {"tests": STREAMS}]
    samples = [{"task_id": task, "solution": PROGRAM} for task in ("1_A. Triple", 0, 1, 2)]
    _, results = evaluate(proctor, rows, samples, code=3)
    assert [r["status"] for r in results] == ["passed", "passed", "judge_error", "passed"]
    assert "it has 'title'" in results[2]["result"]


def test_rows_in_two_languages_may_share_an_id(proctor):
    rows = [
        {"id": "1/A", "language": name, "official_tests": STREAMS} for name in ("cpp", "python")
    ]
    samples = [
        {"task_id": "1/A", "solution": PROGRAM, "language": "python"},
        {"task_id": "python/1/A", "solution": PROGRAM},
    ]
    summary, _ = evaluate(proctor, rows, samples)
    assert (summary["problems"], summary["passed"]) == (2, 2)


def test_a_folder_of_files_is_named_as_one(proctor):
    proctor.write({"rows/train.jsonl": lines([{"tests": STREAMS}])})
    done = proctor("eval", "--problems", "rows", "--references")
    assert done.returncode == 2 and "--problems rows/train.jsonl" in done.stderr


def test_large_answers_of_a_reference_are_compared_whole(proctor):
    row = {
        "task_id": "HumanEval/900",
        "prompt": "def count(n):\n",
        "entry_point": "count",
        "canonical_solution": "    return list(range(n))\n",
        "base_input": [[3], *[[100_000 + n] for n in range(4)]],
    }
    results = ("list(range(n))", "[*range(n - 1), n - 1.0]", "[*range(n - 1), min(n - 1, 100_001)]")
    samples = [{"task_id": 900, "completion": f"    return {result}"} for result in results]
    for _ in ("from the reference", "from the cache"):
        _, judged = evaluate(proctor, [row], samples, "--timeout", 30)
        assert [r["passed"] for r in judged] == [True, True, False]


def test_a_counter_earns_what_the_equal_dict_does():
    codes = [
        f"from collections import Counter\nf = lambda s: {kind}(Counter(s))"
        for kind in ("", "dict")
    ]
    cases = {"fn_name": "f", "inputs": [["a"], ["b"]], "outputs": [{"b": 1}, {"b": 1}]}
    for problem in (cases, ["assert f('a') == {'b': 1}", "assert f('b') == {'b': 1}"]):
        assert CodeReward(fraction=True, timeout=30).score(codes, [problem] * 2) == [0.5, 0.5]


@pytest.mark.parametrize(
    "name", ["leetcode/LeetCodeDataset-part.jsonl.gz", "deepcoder/leetcode-part.json.gz"]
)
def test_public_rows_pass_with_their_references(proctor, data, name):
    text = gzip.decompress((data / name).read_bytes()).decode()
    rows = json.loads(text) if text.startswith("[") else list(map(json.loads, text.splitlines()))
    summary, _ = evaluate(proctor, rows[:3], None, "--timeout", 60)
    assert (summary["passed"], summary["sealed"]) == (3, 3)


@pytest.mark.parametrize(
    ("row", "code", "status"),
    [
        ({"test": [{"input": {"stdin": "4"}, "output": {"stdout": "12"}}]}, PROGRAM, "passed"),
        ({**COLUMNS, "fn_name": float("nan")}, PROGRAM, "passed"),
        ({"public_tests": {"input": [""], "output": ["001"]}}, "print(1)", "wrong_answer"),
        ({"test_cases": [{"input": "", "output": "001"}]}, "print('001')", "passed"),
        (
            {"fn_name": "f", "inputs": [[1], [2]], "outputs": [[1], [1, 2]]},
            "def f(n): return 1 if n == 1 else [1, 2]",
            "wrong_answer",
        ),
        ({"inputs": ["4\n"], "outputs": [None]}, "print(None)", "judge_error"),
        ({"entry_point": "triple", "inputs": [[4]], "outputs": [12]}, RIGHT, "judge_error"),
        ({**COLUMNS, "hidden_tests": STREAMS}, "print(12)", "judge_error"),
        ({"reward_model": {"ground_truth": "x + 1"}}, "x = 1", "judge_error"),
    ],
)
def test_an_odd_row_is_understood_or_refused(proctor, row, code, status):
    samples = [{"task_id": 0, "reply": code}]
    _, [result] = evaluate(proctor, [row], samples, code=3 if status == "judge_error" else 0)
    assert result["status"] == status, result["result"]
