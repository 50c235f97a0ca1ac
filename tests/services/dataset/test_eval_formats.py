"""EvalPlus, APPS, TACO, LiveCodeBench and Exercism, each with its own rules of comparison."""

import base64
import gzip
import json
import pickle
import zlib

import pytest
from batches import evaluate, statuses
from conftest import require_language

PASS, FAIL = "passed", "wrong_answer"


def evalplus(answer, inputs, name="f", task_id="HumanEval/900", atol=0):
    return {
        "task_id": task_id,
        "prompt": f'def {name}(x, y=None):\n    """?"""\n',
        "entry_point": name,
        "canonical_solution": f"    return {answer}\n",
        "base_input": inputs[:1],
        "plus_input": inputs[1:] or {},
        "atol": atol,
    }


@pytest.mark.parametrize(
    "problem, verdicts",
    [
        (evalplus("x * x", [[2], [3]]), {"x ** 2": PASS, "x + x": FAIL, "float(x * x)": PASS}),
        (evalplus("x / 3", [[1]]), {"0.3333333": PASS, "0.333": FAIL, "[x / 3]": FAIL}),
        (evalplus("x / 3", [[1]], atol=0.01), {"0.33": PASS, "0.3": FAIL}),
        (evalplus("[x / 3]", [[1]]), {"[0.3333333]": PASS, "(x / 3,)": FAIL, "[x / 3] * 2": FAIL}),
        (evalplus("[[x / 3]]", [[1]]), {"[[x / 3]]": PASS, "[[0.3333333]]": FAIL}),
        (evalplus("10 ** x", [[5000]]), {"100 ** (x // 2)": PASS, "10 ** x + 1": FAIL}),
        (
            evalplus("2.0", [[[-4, 0, 1]]], "find_zero", atol=1e-4),
            {"-2": PASS, "2.00001": PASS, "2.001": FAIL, "None": FAIL},
        ),
        (evalplus("x", [[[1, 2]]], "Diff", "Mbpp/900"), {"(2, 1, 1)": PASS, "[1]": FAIL}),
        (evalplus("x", [[[1, 2]]], "Diff", "Mine/900"), {"[1, 2]": PASS, "[2, 1]": FAIL}),
        (
            evalplus("__import__('re').match('a', x)", [["a"], ["b"]], "check_str", "Mbpp/900"),
            {"x == 'a'": PASS, "'yes' if x == 'a' else None": PASS, "True": FAIL},
        ),
        (evalplus("33", [[3, 4]], "surface_Area", "Mbpp/900"), {"35": PASS, "34": FAIL}),
        (evalplus("0", [[1, 12]], "digit_distance_nums", "Mbpp/900"), {"2": PASS, "1": FAIL}),
        (evalplus("x + y", [[[1], [2]]], task_id="Mbpp/116"), {"(1, 2)": PASS, "[1, 2]": FAIL}),
        (evalplus("x * y", [["2", "(1-2j)"]], task_id="Mbpp/124"), {"2 - 4j": PASS, "2": FAIL}),
    ],
)
def test_evalplus_takes_answers_from_the_reference(proctor, problem, verdicts):
    texts = [f"    return {result}" for result in verdicts]
    assert statuses(proctor, problem, texts) == list(verdicts.values())


def test_a_changed_reference_is_not_answered_from_the_cache(proctor):
    for answer, status in [("x", PASS), ("-x", FAIL), ("x", PASS)]:
        assert statuses(proctor, evalplus(answer, [[1]]), ["    return x"]) == [status]


def test_an_input_whose_answer_cannot_be_sent_is_left_out(proctor):
    problem = evalplus("'a' * x", [[1], [2], [70_000_000]])
    assert statuses(proctor, problem, ["    return 'a' * min(x, 2)", "    return 'a'"]) == [
        PASS,
        FAIL,
    ]
    done = proctor("eval", "--problems", "problems.jsonl", "--samples", "samples.jsonl")
    assert "plus_input 2 is left out" in done.stderr


def test_a_reference_that_fails_is_a_judge_error(proctor):
    _, [result] = evaluate(proctor, [evalplus("1 / x", [[1], [0]])], None, code=3)
    assert "ZeroDivisionError" in result["result"]


@pytest.mark.parametrize(
    "comparison, verdicts",
    [
        ("import numpy as np; assert np.allclose(out, exp, atol=atol)", [PASS, PASS, FAIL]),
        ("assert round(out) == round(exp)", [PASS, PASS, PASS]),
    ],
)
def test_only_the_generated_script_is_read_as_tables(proctor, comparison, verdicts):
    script = (
        f"def assertion(out, exp, atol):\n    {comparison}\n"
        "def check(candidate):\n    inputs = [[1], [4]]\n    results = [0.25, 1.0]\n"
        "    for i, (inp, exp) in enumerate(zip(inputs, results)):\n"
        "        assertion(candidate(*inp), exp, 0)\n"
    )
    problem = {
        "task_id": "HumanEval/900",
        "prompt": "def f(x):\n",
        "entry_point": "f",
        "test": script,
    }
    texts = [f"    return x / 4 + {error}" for error in (0, 1e-8, 0.1)]
    assert statuses(proctor, problem, texts) == verdicts


@pytest.mark.parametrize("name", ["HumanEvalPlus.jsonl.gz", "MbppPlus-OriginFmt.jsonl.gz"])
def test_public_evalplus_references_pass(proctor, data, name):
    """Every eighth; `--references` on the whole files takes a minute."""
    with gzip.open(data / "evalplus" / name) as file:
        rows = [json.loads(line) for line in file][::8]
    summary, results = evaluate(proctor, rows, None, "--timeout", 60)
    assert [r for r in results if not r["passed"]] == []
    assert summary["sealed"] == len(rows)


def apps(inputs, outputs, **more):
    return {
        "problem_id": 7,
        "input_output": json.dumps({"inputs": inputs, "outputs": outputs, **more}),
    }


def livecodebench(cases, function=None, protocol=4):
    tests = [{"input": given, "output": wanted} for given, wanted in cases]
    packed = zlib.compress(pickle.dumps(json.dumps(tests[1:]), protocol))
    return {
        "question_id": "abc1_a",
        "public_test_cases": json.dumps(tests[:1]),
        "private_test_cases": base64.b64encode(packed).decode(),
        "metadata": json.dumps({"func_name": function} if function else {}),
    }


@pytest.mark.parametrize(
    "problem, verdicts",
    [
        (
            apps([""], ["1 2\n3\n"]),
            {" 1  2 \n\n3": PASS, "2 1\n3": FAIL, "1\n2 3": FAIL, "1 2": FAIL},
        ),
        (apps([[]], [["1", 2]]), {"1\n2": PASS, "1": FAIL}),
        (apps([""], ["0.333333"]), {"0.3333333333": PASS, "0.334": FAIL, "nan": FAIL}),
        (apps([""], ["1000000"]), {"1000000.0": PASS, "1000001": FAIL, "1000001.0": FAIL}),
        (apps([""], ["007"]), {"007": PASS, "7": FAIL}),
        (livecodebench([("", "1.50 2\nYes")]), {"1.5  2e0\n Yes": PASS, "1.5 2\nYES": FAIL}),
        (livecodebench([("", f"{10**30}")]), {"1e30": PASS, f"{10**30 + 1}": FAIL, "": FAIL}),
    ],
)
def test_printed_answers(proctor, problem, verdicts):
    texts = [f"print({output!r})" for output in verdicts]
    assert statuses(proctor, problem, texts) == list(verdicts.values())


@pytest.mark.parametrize(
    "problem, verdicts",
    [
        (apps([[1]], [[[1, [2]]]], fn_name="f"), {"x, (2,)": PASS, "[x]": FAIL}),
        (apps([[1]], [[1, 2]], fn_name="f"), {"[x, 2]": PASS, "x": FAIL}),
        (apps([[{"1": 2}]], [[{"2": 1}]], fn_name="f"), {"{x[1]: 1}": PASS, "x": FAIL}),
        (apps([[10**400]], [[10**400 + 1]], fn_name="f"), {"x + 1": PASS, "x": FAIL}),
        (livecodebench([('[1]\n"a"', '[1, "a"]')], "f"), {"x[0], y": PASS, "x": FAIL}),
        (
            livecodebench([("1", "[1]"), ("2", "[2]")], "f", 2),
            {"[x]": PASS, "x": FAIL, "[1]": FAIL},
        ),
    ],
)
def test_returned_answers_from_functions_and_from_a_class(proctor, problem, verdicts):
    texts = [f"def f(x, y=None): return {result}" for result in verdicts]
    texts += [
        f"class Solution:\n    def f(self, x, y=None): return {result}" for result in verdicts
    ]
    assert statuses(proctor, problem, texts) == list(verdicts.values()) * 2


def test_names_that_the_harness_imports(proctor):
    method = (
        "from __future__ import division\nclass Solution:\n"
        "    @cache\n    def depth(self, n): return n and 1 + self.depth(n - 1)\n"
        "    def f(self, xs: List[int]):\n"
        "        return [pow(2, 3, 5), bisect_left(xs, inf), len(Counter(xs)), self.depth(1500)]"
    )
    assert statuses(proctor, livecodebench([("[1, 1]", "[3, 2, 1, 1500]")], "f"), [method]) == [
        PASS
    ]
    program = "print(gcd(*map(int, stdin.read().split())), math.floor(1.5))"
    assert statuses(proctor, apps([["4", "6"]], ["2 1"]), [program]) == [PASS]


def test_taco_rows_go_by_position_and_have_references(proctor):
    tests = {"inputs": ["2\n"], "outputs": ["4\n"]}
    rows = [
        {"input_output": tests, "solutions": ""},
        {"input_output": tests, "solutions": json.dumps(["print(2 * int(input()))", "wrong"])},
    ]
    summary, [result] = evaluate(proctor, rows, None)
    assert (result["task_id"], result["status"], summary["problems_without_samples"]) == (
        1,
        PASS,
        1,
    )


def test_a_pickle_is_never_run(proctor):
    class Payload:
        def __reduce__(self):
            return open, (str(proctor.folder / "ran"), "w")

    packed = base64.b64encode(zlib.compress(pickle.dumps(Payload()))).decode()
    problem = {**livecodebench([("", "")]), "private_test_cases": packed}
    _, [result] = evaluate(proctor, [problem], [{"task_id": "abc1_a", "solution": ""}], code=3)
    assert "other than one string" in result["result"] and not (proctor.folder / "ran").exists()


def test_a_tolerance_replaces_the_rule_for_numbers(proctor):
    for problem, text in [
        (livecodebench([("", "0.5")]), "print(0.501)"),
        (livecodebench([("1", "0.5")], "f"), "def f(x): return 0.501"),
    ]:
        assert statuses(proctor, problem, [text]) == [FAIL]
        assert statuses(proctor, problem, [text], "--tolerance", 0.01) == [PASS]


SOURCES = {
    "python": ("def add_one(n): return n + 1", "print(int(input()) + 1)"),
    "typescript": (
        "export function addOne(n: number): number { return n + 1; }",
        "declare const require: any;\n"
        "console.log(Number(require('fs').readFileSync(0, 'utf8')) + 1);",
    ),
    "java": (
        "public class Sums { static int addOne(int n) { return n + 1; } }",
        "public class Main { public static void main(String[] words) {\n"
        "System.out.println(new java.util.Scanner(System.in).nextInt() + 1); } }",
    ),
    "kotlin": ("fun addOne(n: Int) = n + 1", "fun main() = println(readln().toInt() + 1)"),
}


@pytest.mark.parametrize("language", SOURCES)
def test_exercises_and_programs_in_every_language(proctor, language):
    require_language(language)
    function, program = SOURCES[language]
    case = {"description": "one", "property": "addOne", "input": {"n": 1}, "expected": 2}
    proctor.write({"specs/exercises/add-one/canonical-data.json": {"cases": [case]}})
    proctor.write({"specs/exercises/no-data/description.md": "Nothing."})

    texts = [f"```{language}\n{function}\n```", function.replace("+", "-")]
    samples = [{"task_id": "add-one", "solution": text} for text in texts]
    summary, results = evaluate(proctor, "specs", samples, "--language", language, "--jobs", 1)
    assert [r["status"] for r in results] == [PASS, FAIL] and summary["problems"] == 1

    samples = [
        {"task_id": 7, "solution": program, "language": language.title()},
        {"task_id": 7, "solution": "print(0)"},
    ]
    _, results = evaluate(proctor, [apps(["1\n"], ["2\n"])], samples)
    assert [r["status"] for r in results] == [PASS, FAIL]
