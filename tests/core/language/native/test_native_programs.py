"""C++, C, Go and Rust on standard input and output."""

import os
import shutil

import pytest
from conftest import require_language

CASES = [("21\n", "42\n"), ("4\n", "8\n")]

# Each doubles its input by a recursion a million calls deep, and crashes on a negative one.
PROGRAMS = {
    "cpp": """#include <cstdio>
#include <stdexcept>
long deep(long n, long left) {
  volatile char pad[64] = {};
  return left ? deep(n, left - 1) + pad[0] : n;
}
int main() {
  long n; scanf("%ld", &n);
  if (n < 0) throw std::domain_error("below zero");
  printf("%ld\\n", 2 * deep(n, 1000000));
}""",
    "c": """#include <assert.h>
#include <stdio.h>
long deep(long n, long left) {
  volatile char pad[64] = {0};
  return left ? deep(n, left - 1) + pad[0] : n;
}
int main() {
  long n; scanf("%ld", &n);
  assert(n >= 0 && "below zero");
  printf("%ld\\n", 2 * deep(n, 1000000));
}
""",
    "go": """package main
import "fmt"
func deep(n, left int) int { if left == 0 { return n }; return deep(n, left-1) }
func main() {
	var n int; fmt.Scan(&n)
	if n < 0 { panic("below zero") }
	fmt.Println(2 * deep(n, 1000000))
}
""",
    "rust": """fn deep(n: i64, left: u32) -> i64 {
    let pad = [0i64; 8];
    if left == 0 { n } else { deep(n, left - 1) + unsafe { std::ptr::read_volatile(&pad[0]) } }
}
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let n: i64 = line.trim().parse().unwrap();
    assert!(n >= 0, "below zero");
    println!("{}", 2 * deep(n, 1_000_000));
}""",
}
FILES = {"cpp": "my solution.cc", "c": "a.c", "go": "sum_test.go", "rust": "sum-1.rs"}


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_program_is_sealed_has_a_large_stack_and_explains_its_crash(proctor, tier, language):
    require_language(language)
    source = "\ufeff" + PROGRAMS[language].replace("\n", "\r\n")
    cases = [*CASES, ("5", "11"), ("-1", "-2")]
    verdict = proctor.io(source, cases, "--isolation", tier, name=FILES[language])
    statuses = [case["status"] for case in verdict["cases"]]
    assert statuses == ["passed", "passed", "wrong_answer", "runtime_error"], verdict
    assert "below zero" in verdict["cases"][3]["message"]
    assert (verdict["integrity"], verdict["language"]) == ("sealed", language)


READERS = {
    "c": 'asm(".incbin \\"PATH\\""); int main() {}',
    "cpp": '#include "PATH"\nint main() {}',
    "go": 'package main\nimport _ "embed"\n//go:embed 1.out\nvar s string\nfunc main() {}',
    "rust": 'fn main() { print!("{}", include_str!("PATH")); }',
}


@pytest.mark.parametrize("language", READERS)
def test_the_compiler_sees_no_answer(proctor, tier, language):
    require_language(language)
    source = READERS[language].replace("PATH", str(proctor.folder / "io/1.out"))
    proctor.write({"source": source, "io/1.in": "", "io/1.out": "// secret\n"})
    flags = ["--language", language, "--isolation", tier]
    verdict = proctor.json("--solution", "source", "--io", "io", *flags)
    assert verdict["status"] == "compile_error"
    assert "1.out" in verdict["message"] and "secret" not in verdict["message"]


def test_a_compiler_that_runs_away_is_a_compile_error(proctor):
    require_language("c")
    source = "char huge[1000000000] = {1};\nint main() { return huge[9]; }"
    assert proctor.io(source, CASES, name="a.c")["status"] == "compile_error"


def test_an_exit_code_is_the_cause_even_where_the_output_is_right(proctor):
    require_language("c")
    verdict = proctor.io('int main() { puts("42"); return 3; }', CASES[:1], name="a.c")
    assert verdict["status"] == "runtime_error"
    assert verdict["cases"][0]["message"] == "it exited with code 3"


def test_cpp_that_needs_a_later_standard_gets_it(proctor):
    require_language("cpp")
    source = "#include <cstdio>\nauto twice(auto n) requires true { return 2 * n; }\n"
    source += 'int main() { printf("%d", twice(21)); }'
    assert proctor.io(source, CASES[:1], name="a.cpp")["status"] == "passed"


def test_a_missing_crate_is_named(proctor):
    require_language("rust")
    verdict = proctor.io("use proconio::input;\nfn main() {}", CASES, name="a.rs")
    assert verdict["status"] == "compile_error"
    assert "no crate `proconio`" in verdict["message"]


def test_data_cases_are_refused_with_the_kinds_that_work(proctor):
    proctor.write(
        {"a.rs": "", "c.json": {"cases": [{"property": "f", "input": {}, "expected": 1}]}}
    )
    done = proctor("run", "--solution", "a.rs", "--cases", "c.json")
    assert done.returncode == 2 and "--tests or --io" in done.stderr


def test_the_server_lists_and_runs_the_same_languages(server):
    listed = {row["name"]: row for row in server.request("GET", "/v1/languages").json["data"]}
    assert listed["python"]["kinds"] == ["tests", "cases", "io"]
    assert (listed["cpp"]["title"], listed["cpp"]["kinds"]) == ("C++", ["tests", "io"])
    for language, source in PROGRAMS.items():
        require_language(language)
        code = source.replace("1000000", "10").replace("1_000_000", "10")
        request = {"language": language, "code": code, "stdin": "21\n", "compile_timeout": 60}
        reply = server.request("POST", "/run_code", request).json
        assert (reply["status"], reply["run_result"]["stdout"]) == ("Success", "42\n"), reply


def test_the_cache_may_be_deleted_under_a_running_server(start_server, tmp_path):
    require_language("c")
    server = start_server(env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
    request = {"language": "c", "solution": "int one() { return 1; }"}
    request["tests"] = "#include <assert.h>\nint main() { assert(one()); }"
    for _ in range(2):
        assert server.request("POST", "/v1/judge", request).json["status"] == "passed"
        shutil.rmtree(tmp_path / "cache")


def test_tests_compile_without_a_cache(proctor):
    require_language("c")
    settings = {**os.environ, "XDG_CACHE_HOME": "/dev/null/none", "TMPDIR": str(proctor.folder)}
    verdict = proctor.tests(
        "int one;", "int main() { return one; }", names=("a.c", "t.c"), env=settings
    )
    assert verdict["status"] == "passed"
    assert not list(proctor.folder.glob("proctor-*"))


def test_a_program_cannot_earn_an_error_by_naming_its_loader(proctor):
    require_language("c")
    source = 'const char loader[] __attribute__((section(".interp"))) = "/none"; int main() {}'
    assert proctor.io(source, CASES, name="a.c")["status"] == "compile_error"
