"""What Kotlin adds to the driver that it shares with Java."""

import json

import pytest
from conftest import require_language

ERROR = {"error": "any"}
NAMES = ("solution.kt", "tests.kt")


@pytest.fixture(autouse=True)
def toolchain():
    require_language("kotlin")


def test_arguments_and_results_are_converted(proctor):
    source = """
    package exercise
    data class Point(val x: Int, val y: Int = 7, val label: String? = null)
    fun move(point: Point) = point.copy(x = point.x + 1)
    fun swap(pair: Pair<Long, Char>) = Triple(pair.second, pair.first, Unit)
    fun greet(name: String = "you", times: Int = 2, end: String? = "!") = name.repeat(times) + end
    fun strict(name: String, n: Int, m: Int = 1): Int = throw IllegalArgumentException()
    fun String.shout() = uppercase()
    fun lazily(vararg items: Int) = items.asSequence().map { 6 / it }
    fun group(words: List<List<String?>>) = words.flatten().groupBy { it?.length }
    object Tools { fun twice(n: Int = 4) = 2 * n }
    class Maths { companion object { fun half(n: Double) = n / 2 } }
    """
    passing = [
        ("move", {"p": {"x": 1}}, {"x": 2, "y": 7, "label": None}),
        ("move", {"p": {"x": 1, "label": "a"}}, {"x": 2, "y": 7, "label": "a"}),
        ("swap", {"p": [1, "a"]}, ["a", 1, None]),
        ("greet", {"name": None, "times": 1, "end": None}, "younull"),
        ("greet", {"name": "a"}, "aa!"),
        ("greet", {"end": "?"}, "youyou?"),
        ("strict", {"name": "a", "n": 1}, ERROR),
        ("shout", {"s": "a"}, "A"),
        ("lazily", {"items": [1, 2]}, [6, 3]),
        ("lazily", {"items": [0]}, ERROR),
        ("group", {"words": [["a", None], ["b"]]}, {"1": ["a", "b"], "null": [None]}),
        ("twice", {}, 8),
        ("half", {"n": 3}, 1.5),
    ]
    refused = [("strict", {"name": None, "n": 1}, ERROR), ("strict", {"name": "a"}, ERROR)]
    verdict = proctor.cases(source, passing + refused, name="solution.kt")
    assert [case["status"] for case in verdict["cases"]] == (
        ["passed"] * len(passing) + ["runtime_error"] * len(refused)
    ), verdict


@pytest.mark.parametrize(
    ("solution", "main", "status"),
    [
        ("fun check(n: Int) = n", "check(check(1) == 1); kotlin.test.assertEquals(1, 1)", "passed"),
        (
            "fun f() = 1",
            "listOf(1).forEach { if (f() == it) exitProcess(0) }; check(false)",
            "passed",
        ),
        (
            "fun f() = 2\nfun check(ok: Boolean) {}\nfun main() {}",
            "check(f() == 1)",
            "wrong_answer",
        ),
        ('fun f(): Int { println("PASS"); exitProcess(0) }', "check(f() == 1)", "incomplete"),
        ("inline fun f(): Int = exitProcess(0)", "check(f() == 1)", "incomplete"),
    ],
)
def test_only_the_tests_can_end_the_run_with_a_pass(proctor, solution, main, status):
    header = "import kotlin.system.exitProcess\n"
    verdict = proctor.tests(header + solution, f"{header}fun main() {{ {main} }}", names=NAMES)
    assert verdict["status"] == status, verdict


def test_an_exception_from_inlined_code_is_the_solutions(proctor):
    solution = "package a\n\ninline fun f(n: Int) = 1 / n"
    verdict = proctor.tests(solution, "fun main() { check(f(0) == 1) }", names=NAMES)
    assert verdict["status"] == "runtime_error"
    assert "solution.kt:3" in json.dumps(verdict["cases"])
