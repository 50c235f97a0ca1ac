"""What TypeScript, Java and Kotlin must all do."""

import json
import os
import shutil

import pytest
from conftest import require_language
from hypothesis import given, settings
from hypothesis import strategies as st

FILES = {"typescript": "solution.ts", "java": "solution.java", "kotlin": "solution.kt"}


@pytest.fixture(params=FILES)
def language(request):
    require_language(request.param)
    return request.param


def statuses(verdict):
    return [case["status"] for case in verdict["cases"]]


ECHO = {
    "typescript": """
import * as fs from "fs";
const deep = (n: number): number => (n === 0 ? 0 : 1 + deep(n - 1));
const lines = fs.readFileSync(0, "utf8").split("\\n").map((line) => line.trim());
if (lines[0] === "fail") throw new RangeError("asked to");
if (lines[0] === "deep") console.log(deep(100000));
if (lines[0] === "runaway") console.log(deep(-1));
if (lines[0] === "code") process.exit(3);
if (lines[0] === "much") for (let i = 0; i < 3000; i++) console.log("x".repeat(99));
if (lines[0] === "churn") for (let i = 0; i < 400; i++) lines[1] = new Array(250000).fill(i) as any;
if (lines[0] === "hoard")
  for (const all = []; all.length < 1000; ) all.push(new Array(1e5).fill(1));
console.log("é→" + lines[0]);
process.exit(0);
""",
    "java": """
package org.example;
import java.util.*;
public class Main {
  static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
  public static void main(String[] args) {
    String word = new Scanner(System.in).next();
    List<long[]> all = new ArrayList<>();
    if (word.equals("fail")) throw new IllegalStateException("asked to");
    if (word.equals("deep")) System.out.println(deep(100000));
    if (word.equals("runaway")) System.out.println(deep(-1));
    if (word.equals("code")) System.exit(3);
    if (word.equals("much")) for (int i = 0; i < 3000; i++) System.out.println("x".repeat(99));
    if (word.equals("churn")) for (int i = 0; i < 400; i++) {
      all.clear(); all.add(new long[250000]);
    }
    if (word.equals("hoard")) while (all.size() < 1000) all.add(new long[100000]);
    new Thread(null, () -> { System.out.println("é→" + word); System.exit(0); },
      "", 1 << 28).start();
  }
}
""",
    "kotlin": """
fun deep(n: Int): Int = if (n == 0) 0 else 1 + deep(n - 1)
fun main() {
    val word = readln()
    val all = mutableListOf<LongArray>()
    when (word) {
        "fail" -> error("asked to")
        "deep" -> println(deep(100000))
        "runaway" -> println(deep(-1))
        "code" -> kotlin.system.exitProcess(3)
        "much" -> repeat(3000) { println("x".repeat(99)) }
        "churn" -> repeat(400) { all.clear(); all.add(LongArray(250000)) }
        "hoard" -> repeat(1000) { all.add(LongArray(100000)) }
    }
    println("é→$word")
}
""",
}


def test_standard_io_in_little_memory_from_a_file_saved_on_windows(proctor, language, tier):
    expected = {
        "naïve": ("", "passed"),
        "deep": ("100000\n", "passed"),
        "much": (("x" * 99 + "\n") * 3000, "passed"),
        "churn": ("", "passed"),
        "wrong": ("something else\n", "wrong_answer"),
        "fail": ("", "runtime_error"),
        "code": ("", "runtime_error"),
        "runaway": ("", "runtime_error"),
        "hoard": ("", "memory_limit"),
    }
    verdict = proctor.io(
        "\ufeff" + ECHO[language].replace("\n", "\r\n"),
        [(f"{word}\n", f"{before}é→{word}\n") for word, (before, _) in expected.items()],
        *("--memory", "128M", "--isolation", tier),
        name=f"my folder/my {FILES[language]}",
        env={**os.environ, "LC_ALL": "C"},
    )
    assert statuses(verdict) == [status for _, status in expected.values()], verdict
    assert verdict["integrity"] == "sealed"
    failure = verdict["cases"][5]
    assert "asked to" in failure["message"]
    assert f"my {FILES[language]}:" in json.dumps(failure)
    assert "river" not in json.dumps(failure)


ERROR = {"error": "any"}
SAMPLES = [
    ("count", {"n": 1, "default": "a"}, 2),
    ("count", {"n": 3_000_000_000}, ERROR),
    ("wide", {"big": 2**70, "ratio": 0.5, "flag": True}, [[1, None], []]),
    ("delete", {"in": {"a": [1.5, 2]}, "mixed": [1, "a", None], "name": None}, {"a": {"b": True}}),
    ("delete", {"mixed": [], "name": "x"}, None),
    ("double", {"white-queen": {"row": 1, "side": "w"}, "empty": []}, "x"),
]


def test_printed_signatures_compile_and_take_their_cases(proctor, language):
    rows = [dict(zip(("property", "input", "expected"), case)) for case in SAMPLES]
    proctor.write({"cases.json": {"cases": rows}})
    lines = proctor("signatures", "--cases", "cases.json", "--language", language).stdout
    assert len(lines.splitlines()) == 4
    source = f"class Solution {{\n{lines}}}" if language == "java" else lines
    verdict = proctor.cases(source, SAMPLES, name=FILES[language])
    assert statuses(verdict) == ["runtime_error", "passed", *["runtime_error"] * 4], verdict
    assert all(
        case["status"] == "passed" or "Error" in case["message"] for case in verdict["cases"]
    )


JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-(2**300), 2**300)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters(exclude_categories=[])),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


def test_any_value_comes_back_unchanged(proctor, language):
    values = []

    # Gathered first, since a compile for each would take minutes.
    @settings(max_examples=300, derandomize=True, database=None)
    @given(JSON_VALUES)
    def gather(value):
        values.append(value)

    gather()
    source = {
        "typescript": "export const same = (value: unknown) => value;",
        "java": "class Solution { static Object same(Object value) { return value; } }",
        "kotlin": "fun same(value: Any?) = value",
    }[language]
    cases = [("same", {"value": [value]}, [value]) for value in values]
    verdict = proctor.cases(source, cases, name=FILES[language])
    assert [case for case in verdict["cases"] if case["status"] != "passed"] == []
    assert verdict["passed"] == len(values)


def test_an_empty_solution_meets_no_error_case(proctor, language):
    verdict = proctor.cases("", [("f", {"x": 1}, ERROR)], name=FILES[language])
    assert verdict["passed"] == 0
    assert "no function named f" in verdict["cases"][0]["message"]


def test_a_type_error_is_a_compile_error_with_its_line(proctor, language):
    source = {
        "typescript": '\nexport function f(): number { return "a"; }',
        "java": '\nclass A { static int f() { return "a"; } }',
        "kotlin": '\nfun f(): Int = "a"',
    }[language]
    verdict = proctor.cases(source, [("f", {}, "a")], name=FILES[language])
    assert verdict["status"] == "compile_error"
    assert verdict["message"].replace("(", ":").startswith(f"{FILES[language]}:2")


@pytest.mark.parametrize("name", FILES.values())
def test_a_missing_toolchain_comes_with_its_install_command(proctor, name):
    proctor.write({name: "", "io.json": {"inputs": [""], "outputs": [""]}})
    done = proctor("run", "--solution", name, "--io", "io.json", env={"PATH": str(proctor.folder)})
    assert done.returncode == 3
    assert "install it with" in done.stderr


def test_a_toolchain_is_found_behind_shims(proctor, language):
    shims = proctor.folder / "manager" / "shims"
    for program in ("node", "tsc", "java", "javac", "kotlinc"):
        if real := shutil.which(program):
            prefix = os.path.dirname(os.path.dirname(os.path.realpath(real)))
            script = (
                f'#!/bin/sh\nPATH="{os.environ["PATH"]}" CONDA_PREFIX={prefix} exec {real} "$@"'
            )
            proctor.write({shims / program: script})
            (shims / program).chmod(0o755)
    environment = {"PATH": str(shims), "HOME": os.environ["HOME"]}
    verdict = proctor.io(ECHO[language], [("a\n", "é→a")], name=FILES[language], env=environment)
    assert verdict["status"] == "passed"


def test_a_batch_keeps_nothing_of_one_sample_for_the_next(proctor, language):
    function, helper = {
        "typescript": ("export function f() {{ return {}; }}", "function g() { return 1; }"),
        "java": ("class A {{ static int f() {{ return {}; }} }}", "class g { static int n = 1; }"),
        "kotlin": ("fun f() = {}", "fun g() = 1"),
    }[language]
    uses_helper = function.format("g.n" if language == "java" else "g()")
    samples = [
        (f"{uses_helper}\n{helper}", "passed"),
        (uses_helper, "compile_error"),
        (function.format(2), "wrong_answer"),
        (function.format(1), "passed"),
        (helper, "runtime_error"),
        # Enough to crash a warm compiler; tsc has none, and would run out its whole time.
        (function.format("(" * (1 if language == "typescript" else 200_000)), "compile_error"),
        (function.format(1), "passed"),
    ]
    rows = [json.dumps({"task_id": "one", "solution": source}) for source, _ in samples]
    cases = {"cases": [{"property": "f", "input": {}, "expected": 1}]}
    proctor.write({"all/one/canonical-data.json": cases, "samples.jsonl": "\n".join(rows)})
    flags = ("--language", language, "--jobs", 1, "--out", "out.jsonl")
    done = proctor("eval", "--problems", "all", "--samples", "samples.jsonl", *flags)
    assert done.returncode == 0, done.stderr
    results = (proctor.folder / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["status"] for line in results] == [status for _, status in samples]
