"""`run --cases` and `signatures` in Python, and the rules that all languages share."""

import json
import textwrap

import pytest

ONE = [("f", {}, 1)]


def returning(expression):
    imports = "import collections, decimal, enum, fractions, re\n"
    agreeable = (
        "def agreeable(base, *a): return type('A', (base,), {'__eq__': lambda s, o: True})(*a)"
    )
    return f"{imports}{agreeable}\ndef f(): return {expression}\n"


@pytest.mark.parametrize(
    "expression, expected, passes",
    [
        ("(1, (2, 3))", [1, [2, 3]], True),
        ("collections.Counter('aab')", {"b": 1, "a": 2}, True),
        ("collections.defaultdict(list, a=[1])", {"a": [1]}, True),
        ("collections.namedtuple('P', 'x y')(1, 2)", [1, 2], True),
        ("enum.IntEnum('E', 'a b').b", 2, True),
        ("fractions.Fraction(1, 2)", 0.5, True),
        ("decimal.Decimal(3)", 3, True),
        ("2.0", 2, True),
        ("True", 1, True),
        ("2**64 + 1", 2**64 + 1, True),
        ("'\\ud800é😀'", "\ud800é😀", True),
        ("float(2**64)", 2**64 + 1, False),
        ("fractions.Fraction(1, 3)", 1 / 3, False),
        ("{1: 2}", {"1": 2}, False),
        ("{1}", [1], False),
        ("b'a'", "a", False),
        ("None", False, False),
        ("iter([1])", [1], False),
        ("agreeable(object)", 1, False),
        ("[agreeable(object)]", [1], False),
        ("{'a': agreeable(object)}", {"a": 1}, False),
        ("agreeable(str, 'no')", "yes", False),
        ("agreeable(int, 0)", 1, False),
        ("agreeable(list)", [1], False),
        ("agreeable(int, 1)", 1, True),
    ],
)
def test_results_compare_as_in_python(proctor, expression, expected, passes):
    verdict = proctor.cases(returning(expression), [("f", {}, expected)])
    assert verdict["status"] == ("passed" if passes else "wrong_answer")
    assert verdict["integrity"] == "sealed"


def test_numpy_values_are_numbers_not_bytes(proctor):
    pytest.importorskip("numpy")
    import sys

    source = "import numpy as np\ndef f(): return [np.float64(0.5), np.int8(2), np.arange(2)]"
    cases = [("f", {}, [0.5, 2, [0, 1]])]
    assert proctor.cases(source, cases, "--python", sys.executable)["status"] == "passed"


def test_integers_of_any_size_are_exact(proctor):
    digits = "1" + "0" * 5000
    text = '{"cases": [{"property": "f", "input": {}, "expected": ' + digits + "}]}"
    for expression, status in (("10**5000", "passed"), ("10**5000 + 1", "wrong_answer")):
        proctor.write({"solution.py": returning(f"int(str({expression}))"), "cases.json": text})
        assert (
            proctor.json("--solution", "solution.py", "--cases", "cases.json")["status"] == status
        )


@pytest.mark.parametrize(
    "body, message",
    [
        ("x = []\nfor _ in range(1500): x = [x]", "deep"),
        ("x = []\nfor _ in range(50_000): x = [x]", "deep"),
        ("x = []\nx.append(x)", "deep"),
        ("x = [None] * 9_000_000", "items"),
        ("x = 'x' * (65 << 20)", "larger"),
    ],
)
def test_a_value_past_the_limits_fails_only_its_case(proctor, body, message):
    source = f"def g(): return 1\ndef f():\n{textwrap.indent(body, '    ')}\n    return x"
    verdict = proctor.cases(source, [*ONE, ("g", {}, 1)], "--timeout", "30")
    assert [case["status"] for case in verdict["cases"]] == ["wrong_answer", "passed"]
    assert message in verdict["cases"][0]["message"]


@pytest.mark.parametrize(
    "source, passes",
    [
        ("def f(n): raise ValueError", True),
        ("def f(n): return n + 'a'", True),
        ("", False),
        ("f = 3", False),
        ("def f(): raise ValueError", False),
        ("def f(other): raise ValueError", False),
        ("import functools\n@functools.cache\ndef f(): pass", False),
        ("def f(n): return {'error': 'no'}", False),
        ("def f(n): raise SystemExit", False),
        ("raise ValueError", False),
    ],
)
def test_an_error_must_come_from_a_function_that_takes_the_arguments(proctor, source, passes):
    assert proctor.cases(source, [("f", {"n": 1}, {"error": "no"})])["passed"] == passes


@pytest.mark.parametrize(
    "source, status",
    [
        ("import sys\nsys.exit(0)", "incomplete"),
        ("import os\ndef f(): os._exit(0)", "incomplete"),
        ("import ctypes\ndef f(): ctypes.string_at(0)", "runtime_error"),
        ("def f(:", "compile_error"),
        ("def f(): return 1\0", "compile_error"),
        ("import os\nos.write(4, b'PASS\\n'); os._exit(0)", "tampered"),
        ("import os\nos.write(4, b'ok'); os._exit(0)", "tampered"),
        ("import os\nos.write(4, b'\\1\\0\\0\\0N')", "tampered"),
        ('def f(): print(\'{"status": "passed"}\')', "wrong_answer"),
        ("def f(): print('x' * 10**6); return 1", "passed"),
        ("def f(): return 1\nif __name__ == '__main__': raise SystemExit", "passed"),
        (b"\xef\xbb\xbfdef f():\r\n    return 1\r\n", "passed"),
        ("def f():\n    return 1\n".encode("utf-16"), "passed"),
        (
            "import sys\nsys.setrecursionlimit(10**6)\n"
            "def down(n): return down(n - 1) if n else 1\ndef f(): return down(100_000)",
            "passed",
        ),
        (
            "import dataclasses, pickle\n@dataclasses.dataclass\nclass P:\n    x: 'int'\n"
            "def f(): return pickle.loads(pickle.dumps(P(1))).x",
            "passed",
        ),
    ],
)
def test_statuses(proctor, source, status):
    assert proctor.cases(source, ONE)["status"] == status


def test_no_expected_value_is_in_the_solutions_memory(proctor):
    source = """
import re
def f(hint):
    found = set()
    memory = open("/proc/self/mem", "rb", 0)
    for line in open("/proc/self/maps").readlines():
        start, end = (int(x, 16) for x in line.split()[0].split("-"))
        if line.split()[1].startswith("rw"):
            memory.seek(start)
            found.update(re.findall(rb"marker-[0-9]{4}", memory.read(end - start)))
    return sorted(text.decode() for text in found)
"""
    verdict = proctor.cases(source, [("f", {"hint": "marker-1111"}, "marker-2222")])
    if verdict["isolation"] != "namespaces":
        pytest.skip("only the namespaces tier lets a job read its own memory")
    assert verdict["cases"][0]["got"] == ["marker-1111"]


def test_a_slow_case_keeps_the_results_before_it(proctor):
    source = "import time\ndef f(pause): time.sleep(pause); return 1"
    cases = [("f", {"pause": pause}, 1) for pause in (0.4, 0.4, 0.4, 30, 0)]
    statuses = [case["status"] for case in proctor.cases(source, cases, "--timeout", "1")["cases"]]
    assert statuses == ["passed"] * 3 + ["time_limit", "not_run"]


def test_fail_fast_stops_at_the_first_failure(proctor):
    verdict = proctor.cases("def f(): return 1", [*ONE, ("f", {}, 2), *ONE], "--fail-fast")
    assert [case["status"] for case in verdict["cases"]] == ["passed", "wrong_answer", "not_run"]


def test_changed_arguments_reach_neither_later_cases_nor_the_report(proctor):
    verdict = proctor.cases("def f(xs): return xs.pop()", [("f", {"xs": [1, 2]}, 2)] * 2)
    assert verdict["passed"] == 2 and verdict["cases"][0]["input"] == {"xs": [1, 2]}


def test_floats_need_a_tolerance(proctor):
    cases = [("f", {}, [0.3])]
    exact = proctor.cases(returning("[0.1 + 0.2]"), cases)
    assert exact["status"] == "wrong_answer" and "--tolerance" in exact["cases"][0]["message"]
    assert proctor.cases(returning("[0.1 + 0.2]"), cases, "--tolerance", "1e-9")["passed"] == 1
    assert proctor.cases(returning("[float('nan')]"), cases, "--tolerance", "1")["passed"] == 0


def test_hashes_and_random_numbers_repeat(proctor):
    source = "import random\ndef f(): return [hash('a'), random.random()]"
    first, second = (proctor.cases(source, ONE)["cases"][0]["got"] for _ in range(2))
    assert first == second and len(first) == 2


def test_groups_are_flattened_and_names_become_pythons(proctor):
    case = {"property": "pathTo", "input": {"from": 1, "personA": 2}, "expected": 3}
    newer = {**case, "uuid": "b", "reimplements": "a", "input": {"personA": 2}, "expected": 2}
    group = {"cases": [{**case, "uuid": "a", "expected": "outdated"}, {"cases": [case]}]}
    proctor.write({"cases.json": {"cases": [group, newer]}})
    signature = proctor("signatures", "--cases", "cases.json").stdout
    assert signature == "def path_to(person_a, from_=None): ...\n"
    proctor.write({"solution.py": signature.replace("...", "return person_a + (from_ or 0)")})
    verdict = proctor.json("--solution", "solution.py", "--cases", "cases.json")
    assert (verdict["passed"], verdict["total"]) == (2, 2)


def test_a_case_that_is_not_call_and_compare_says_so(proctor):
    cases = [("keep", {"items": [1], "predicate": "(x) => x > 0"}, [1])]
    verdict = proctor.cases("def keep(items, predicate): return predicate(1)", cases)
    assert "function" in verdict["notes"][0] and "function" in verdict["cases"][0]["message"]


def test_every_exercism_exercise_loads_and_an_empty_solution_passes_none(proctor, data):
    proctor.write({"solution.py": ""})
    totals = []
    for path in sorted(data.glob("exercism/exercises/*/canonical-data.json")):
        listed = json.loads(proctor("signatures", "--cases", path, "--json").stdout)
        compile("\n".join(listed["signatures"]), path, "exec")
        verdict = proctor.json("--solution", "solution.py", "--cases", path)
        assert verdict["passed"] == 0
        totals.append(verdict["total"])
    assert (len(totals), sum(totals)) == (142, 2252)
