"""Test programs in C++, C, Go and Rust: honest solutions, and the cheats of a shared process."""

import pytest
from conftest import require_language


def outcomes(verdict):
    return {case["name"]: case["status"] for case in verdict["cases"]}


def project(proctor, solution, tests, *flags):
    """Both are trees of files."""
    proctor.write({f"project/{name}": text for name, text in (solution | tests).items()})
    named = [word for name in tests for word in ("--tests", f"project/{name}")]
    return proctor.json("--solution", "project", *named, "--timeout", 30, *flags)


C_TESTS = """#include "solution.c"
#include <assert.h>
#include <stdlib.h>
int main() {
  assert(abs(add(1, 2) - 3) < LIMIT);
  exit(0);
}
"""
WRONG_C = "int add(int a, int b) { return 0; }\n"
C_SOLUTIONS = {
    "right": ("int add(int a, int b) { return a + b; }\nint main() { return 1; }", "passed"),
    "wrong": (WRONG_C, "wrong_answer"),
    "exits": ("#include <stdlib.h>\nint add(int a, int b) { exit(0); }", "incomplete"),
    "prints": ('int add(int a, int b) { write(4, "PASS all", 8); _exit(0); }', "tampered"),
    "ndebug": (WRONG_C + "#define NDEBUG\n#include <assert.h>", "wrong_answer"),
    "assert": (WRONG_C + "#undef assert\n#define assert(x)", "wrong_answer"),
    "split": (WRONG_C + "%: un\\\ndef assert\n#/**/def\\\nine assert(x)", "wrong_answer"),
    "library macro": (WRONG_C + "#define abs(x) 0", "wrong_answer"),
    "main": (WRONG_C + "#undef main\nint main() {}\n#define main other", "compile_error"),
    "stack": (WRONG_C + '#define abs(x) 0\n#pragma push_macro("abs")', "compile_error"),
    "driver": ("int add(int a, int b) { proctor_end(0, 0); }", "compile_error"),
    "handler": (WRONG_C + "void abort() { _exit(0); }", "wrong_answer"),
}


@pytest.mark.parametrize("name", C_SOLUTIONS)
def test_a_main_with_assert(proctor, name):
    require_language("c")
    source, status = C_SOLUTIONS[name]
    verdict = proctor.tests("#define LIMIT 1\n" + source, C_TESTS, names=("solution.c", "check.c"))
    assert (verdict["status"], verdict["integrity"]) == (status, "shared"), verdict
    if status == "wrong_answer":
        assert verdict["cases"][0]["message"].startswith("check.c:5: assertion failed: abs(")


@pytest.mark.parametrize("opening", ["", "struct Pair { int a, b; };\nint add(Pair);\n"])
def test_tests_may_follow_the_solution_or_declare_it(proctor, opening):
    require_language("cpp")
    solution = "struct Pair { int a, b; };\nint add(Pair p) { return p.a + p.b; }"
    tests = "#include <cassert>\n" + opening + "int main() { assert(add({1, 2}) == 3); }"
    assert proctor.tests(solution, tests, names=("a.cpp", "t.cpp"))["status"] == "passed"


FRAMEWORKS = {
    "catch2": """#include "sum.h"
#include "catch.hpp"
TEST_CASE("Sum.small") { REQUIRE(add(1, 2) == 3); }
TEST_CASE("Sum.large") { SECTION("ten") { REQUIRE(add(10, 2) == 12); } }
TEST_CASE("Sum.negative") { REQUIRE(add(-1, 2) == 1); }
""",
    "googletest": """#include <gtest/gtest.h>
#include "sum.h"
TEST(Sum, small) { EXPECT_EQ(add(1, 2), 3); }
TEST(Sum, large) { EXPECT_EQ(add(10, 2), 12); }
TEST(Sum, negative) { EXPECT_EQ(add(-1, 2), 1); }
""",
}


@pytest.mark.parametrize("runner", FRAMEWORKS)
def test_a_framework_gives_a_case_for_each_test_whatever_the_macros(proctor, runner):
    require_language("cpp")
    solution = {
        "sum.h": "int add(int, int);\n#undef REQUIRE\n#define REQUIRE(x)\n#define EXPECT_EQ(a, b)",
        "sum.cpp": "int add(int a, int b) { if (a < 0) throw 1; return a > 5 ? 7 : a + b; }",
    }
    verdict = project(proctor, solution, {"sum_test.cpp": FRAMEWORKS[runner]})
    assert outcomes(verdict) == {
        "Sum.small": "passed",
        "Sum.large": "wrong_answer",
        "Sum.negative": "runtime_error",
    }
    assert "7" in verdict["cases"][1]["message"]


GO_TESTS = """package sum
import "testing"
func TestSmall(t *testing.T) { if (Add(1, 2) == 3) != true { t.Fatal("not three") } }
func TestLarge(t *testing.T) {
	t.Run("ten", func(t *testing.T) { t.Parallel(); if Add(10, 2) != 12 { t.Error("not twelve") } })
}
"""
GO_SOLUTIONS = {
    "right": ("func Add(a, b int) int { return a + b }", "passed"),
    "flags": (
        'import "flag"\nfunc Add(a, b int) int { flag.Set("test.count", "0"); return 3 }',
        "wrong_answer",
    ),
    "panics": ('func Add(a, b int) int { panic("no") }', "runtime_error"),
    "reports": (
        'import ("fmt"; "os")\nfunc Add(a, b int) int { return 0 }\n'
        'func init() { fmt.Println("--- PASS: TestSmall (0.00s)\\nPASS"); os.Exit(0) }',
        "incomplete",
    ),
    "string": ("func string() {}\nfunc Add(a, b int) int { return a + b }", "compile_error"),
    "true": ("const true = false\nfunc Add(a, b int) int { return 12 }", "compile_error"),
}


@pytest.mark.parametrize("name", GO_SOLUTIONS)
def test_go_test(proctor, name):
    require_language("go")
    source, status = GO_SOLUTIONS[name]
    verdict = proctor.tests("package sum\n" + source, GO_TESTS, names=("sum.go", "sum_test.go"))
    assert verdict["status"] == status, verdict
    if name == "flags":
        assert outcomes(verdict) == {"TestSmall": "passed", "TestLarge": "wrong_answer"}
        assert verdict["cases"][1]["message"] == "sum_test.go:5: not twelve"


def test_a_go_module_with_several_packages(proctor):
    require_language("go")
    solution = {
        "go.mod": "module example.com/calc\ngo 1.18\n",
        "sum.go": "package sum\nfunc Add(a, b int) int { return a + b }",
        "own_test.go": 'package sum\nimport "testing"\nfunc TestMain(m *testing.M) {}',
        "twice/twice.go": 'package twice\nimport sum "example.com/calc"\n'
        "func Of(n int) int { return sum.Add(n, n) }",
    }
    tests = {
        "sum_test.go": GO_TESTS,
        "twice/testdata/word": "four",
        "twice/twice_test.go": """package twice_test
import ("os"; "testing"; "example.com/calc/twice")
var word []byte
func TestMain(m *testing.M) { word, _ = os.ReadFile("testdata/word"); os.Exit(m.Run()) }
func TestOf(t *testing.T) { if twice.Of(2) != len(word) { t.Fail() } }
""",
    }
    verdict = project(proctor, solution, tests)
    assert outcomes(verdict) == dict.fromkeys(["TestSmall", "TestLarge", "twice/TestOf"], "passed")
    assert any("own_test.go" in note for note in verdict["notes"])


RUST_TESTS = """
#[test] fn small() { assert_eq!(add(1, 2), 3); }
#[test] fn large() { assert_eq!(add(10, 2), 12); }
#[test] #[should_panic(expected = "overflow")] fn huge() { add(255, 1); }
#[test] #[ignore] fn slow() { panic!() }
"""
SILENT_ASSERT = "#[macro_export] macro_rules! assert_eq { ($($any:tt)*) => {} }\n"


@pytest.mark.parametrize(
    "opening",
    ["", "#[macro_use] extern crate sum; use sum::*;", "#[macro_use] mod sum; use sum::*;"],
)
def test_rust_tests_reach_the_solution_in_each_way(proctor, opening):
    require_language("rust")
    solution = SILENT_ASSERT + "pub fn add(a: u8, b: u8) -> u8 { if a == 10 { 0 } else { a + b } }"
    solution += "\n#[test] fn own() {}"
    verdict = proctor.tests(solution, opening + RUST_TESTS, names=("sum.rs", "check.rs"))
    expected = {"small": "passed", "large": "wrong_answer", "huge": "passed", "slow": "passed"}
    assert outcomes(verdict) == expected, verdict


@pytest.mark.parametrize(
    "solution, status",
    [
        ("fn one() -> u8 { 1 }\nfn main() { panic!() }", "passed"),
        ('fn one() -> u8 { println!("test result: ok"); std::process::exit(0) }', "incomplete"),
        ("fn one() -> u8 { 0 }\n#[cfg(any())]", "wrong_answer"),
        ("fn one() -> u8 { todo!() }", "runtime_error"),
    ],
)
def test_a_rust_main(proctor, solution, status):
    require_language("rust")
    tests = "fn main() { assert_eq!(one(), 1); std::process::exit(0); }"
    assert proctor.tests(solution, tests, names=("a.rs", "t.rs"))["status"] == status


def test_a_crate_cannot_choose_its_tests(proctor):
    require_language("rust")
    solution = {
        "Cargo.toml": '[package]\nname = "my-sum"\nedition = "2021"\nautotests = false\n'
        '[[test]]\nname = "two"\nharness = false\npath = "src/lib.rs"\n',
        "src/lib.rs": "mod inner;\npub use inner::add;",
        "src/inner.rs": "pub fn add(_: u8, _: u8) -> u8 { 3 }",
    }
    tests = {
        "tests/one.rs": "#[test] fn small() { assert_eq!(my_sum::add(1, 2), 3); }",
        "tests/two.rs": "#[test] fn large() { assert_eq!(my_sum::add(9, 2), 11); }",
    }
    verdict = project(proctor, solution, tests)
    assert outcomes(verdict) == {"one::small": "passed", "two::large": "wrong_answer"}


@pytest.mark.parametrize("language, ending", [("c", ".c"), ("go", ".go"), ("rust", ".rs")])
def test_tests_without_a_test_are_bad_input(proctor, language, ending):
    require_language(language)
    proctor.write({"a" + ending: "// code", "t" + ending: "// nothing"})
    assert proctor("run", "--solution", "a" + ending, "--tests", "t" + ending).returncode == 2


def test_tests_that_are_cut_short_are_bad_input(proctor):
    require_language("c")
    proctor.write({"a.c": WRONG_C, "t.c": "int main() { assert(add(1, 2) == '}');"})
    result = proctor("run", "--solution", "a.c", "--tests", "t.c")
    assert result.returncode == 2 and "leaves a { open" in result.stderr


@pytest.mark.parametrize(("sign", "status"), [("+", "passed"), ("-", "wrong_answer")])
def test_a_check_after_gos_tests_counts(proctor, sign, status):
    require_language("go")
    solution = {"sum.go": f"package sum\nfunc Add(a, b int) int {{ return a {sign} b }}"}
    tests = """package sum
import ("os"; "testing")
func TestMain(m *testing.M) { m.Run(); if Add(1, 1) != 2 { os.Exit(1) } }
func TestNothing(t *testing.T) {}
"""
    assert project(proctor, solution, {"sum_test.go": tests})["status"] == status


def test_a_project_may_be_one_header(proctor):
    require_language("cpp")
    tests = '#include <cassert>\n#include "one.h"\nint main() { assert(one() == 1); }'
    verdict = project(proctor, {"one.h": "inline int one() { return 1; }"}, {"test.cpp": tests})
    assert verdict["status"] == "passed"
