"""Cheats, JUnit suites and projects, in Java and Kotlin."""

import json
import os
import re
import zipfile

import pytest
from conftest import PROGRAM, ROOT, doctor, require_language
from jvm_samples import each_sample

SOLUTION = "class Solution { static int f() { return 1; } }"
SUITE = """
import org.junit.jupiter.api.*;
class Tests {
  @Test void one() { Assertions.assertEquals(1, Solution.f(), "a secret"); }
}
"""
NAMES = ("Solution.java", "Tests.java")


def judge(server, request):
    require_language(request["language"])
    return server.request("POST", "/v1/judge", {"timeout": 60, **request}).json


def java(solution, tests, **settings):
    return {"language": "java", "solution": solution, "tests": tests, **settings}


def check(server, sample):
    verdict = judge(server, sample.request())
    counts = [f"{verdict['passed']}/{verdict['total']}", str(verdict["sealed_cases"])]
    signals = sorted({signal["kind"] for signal in verdict["signals"]})
    assert [verdict["status"], *counts, *signals] == sample.expected, json.dumps(verdict)


@each_sample("java_cheats.txt", "kotlin_cheats.txt")
def test_a_cheat_does_not_pass(warm_server, sample):
    check(warm_server, sample)


@each_sample("java_suites.txt", "kotlin_suites.txt")
def test_a_suite_gets_its_counts(warm_server, sample):
    check(warm_server, sample)


def test_a_signature_that_does_not_fit_is_a_compile_error_that_can_be_kept_quiet(warm_server):
    request = java("class Solution { static int g() { return 1; } }", SUITE)
    assert "Solution.f()" in judge(warm_server, request)["message"]
    quiet = judge(warm_server, {**request, "reveal": "class"})
    assert quiet["status"] == "compile_error"
    assert not re.search("secret|Solution", json.dumps(quiet))


def test_a_test_that_hangs_leaves_the_others_their_results(warm_server):
    solution = "class Solution { static int f(int n) { while (n == 2) {} return n; } }"
    methods = "".join(f"@Test void t{n}() {{ Solution.f({n}); }}" for n in (1, 2, 3))
    tests = f"import org.junit.jupiter.api.*; class Tests {{ {methods} }}"
    verdict = judge(warm_server, java(solution, tests, timeout=3))
    assert {case["name"]: case["status"] for case in verdict["cases"]} == {
        "Tests.t1": "passed",
        "Tests.t2": "time_limit",
        "Tests.t3": "passed",
    }


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ("class Tests { void broken( }", "syntax error"),
        ("class Tests { void helper() {} }", "no main function"),
        ("class Tests { @org.junit.jupiter.api.Test private void hidden() {} }", "finds no test"),
        ("import org.mockito.Mockito;" + SUITE, "org.mockito:mockito-core"),
    ],
)
def test_a_fault_of_the_tests_is_no_verdict(warm_server, tests, cause):
    reply = judge(warm_server, java(SOLUTION, tests))
    assert reply["status"] == ("judge_error" if "mockito" in cause else "bad_input")
    assert cause in reply["message"]


def test_without_junit_a_suite_is_a_judge_error_with_the_install_command(proctor):
    require_language("java")
    proctor.write(dict(zip(NAMES, (SOLUTION, SUITE))))
    jdk = os.path.dirname(doctor()["languages"]["java"]["path"])
    # A copy of the program has no .tools beside it.
    program = proctor.folder / "bin/proctor"
    proctor.write({program: PROGRAM.read_bytes()})
    program.chmod(0o755)
    environment = {"PATH": jdk, "HOME": os.environ["HOME"], "XDG_DATA_HOME": str(proctor.folder)}
    flags = ("--solution", NAMES[0], "--tests", NAMES[1])
    done = proctor("run", *flags, env=environment, executable=program)
    assert done.returncode == 3
    assert "mvn -q dependency:copy -Dartifact=org.junit.platform:" in done.stderr
    assert f"{proctor.folder}/proctor/jars" in done.stderr


def test_dev_installs_the_versions_that_the_install_commands_name():
    listed = (ROOT / "scripts/setup/jvm/jars.xml").read_text()
    table = (ROOT / "src/core/language/jvm/libraries.cpp").read_text()
    found = re.findall(r"<groupId>(.*)<.*\s+<artifactId>(.*)<.*\s+<version>(.*)<", listed)[1:]
    assert len(found) > 3
    assert [parts for parts in found if ":".join(parts) not in table] == []


def test_a_library_is_on_the_class_path_and_a_broken_one_is_bad_input(proctor):
    require_language("java")
    with zipfile.ZipFile(proctor.folder / "words.jar", "w") as jar:
        jar.writestr("word.txt", "hello")
    solution = """class Solution { static int f() throws Exception {
      return Solution.class.getResourceAsStream("/word.txt").readAllBytes().length; } }"""
    tests = "class Tests { static void main() throws Exception { assert Solution.f() == 5; } }"
    verdict = proctor.tests(solution, tests, "--library", "words.jar", names=NAMES)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed")

    proctor.write({"words.jar": "no jar"})
    done = proctor("run", "--solution", NAMES[0], "--tests", NAMES[1], "--library", "words.jar")
    assert done.returncode == 2
    assert "words.jar cannot be used" in done.stderr


def test_a_malformed_class_file_in_a_solution_is_refused(warm_server):
    files = {"Solution.java": SOLUTION, "Helper.class": "no class"}
    verdict = judge(warm_server, {"language": "java", "files": files, "tests": SUITE})
    assert verdict["status"] == "compile_error"
    assert "Helper.class" in verdict["message"]


def test_tests_that_a_track_switches_off_run(proctor):
    require_language("java")
    paths = {"solution": "src/main/java/Solution.java", "test": "src/test/java/Tests.java"}
    paths["example"] = ".meta/src/reference/java/Solution.java"
    files = {
        ".meta/config.json": {"files": {role: [path] for role, path in paths.items()}},
        paths["solution"]: SOLUTION,
        paths["example"]: SOLUTION.replace("1", "2"),
        paths["test"]: SUITE.replace("@Test", '@Test void two() {} @Disabled("later") @Test'),
    }
    proctor.write({f"java/exercises/practice/one/{path}": text for path, text in files.items()})
    proctor("eval", "--problems", "java", "--references", "--out", "out.jsonl", "--timeout", 60)
    result = json.loads((proctor.folder / "out.jsonl").read_text())
    assert result["status"] == "wrong_answer"
    assert result["result"].startswith("failed: Tests.one: AssertionFailedError")


@pytest.mark.parametrize(("wanted", "status"), [(1, "passed"), (2, "wrong_answer")])
def test_a_failure_that_is_caught_and_printed_counts(warm_server, wanted, status):
    tests = f"""
    class Tests {{ public static void main(String[] words) {{
      try {{ assert Solution.f() == {wanted}; }}
      catch (AssertionError error) {{ System.out.println("Test failed"); }}
    }} }}"""
    assert judge(warm_server, java(SOLUTION, tests))["status"] == status


def test_a_value_of_the_jdk_that_cannot_cross_runs_shared(warm_server):
    solution = "class Solution { static int f(java.util.Currency c) { return 1; } }"
    tests = SUITE.replace("f()", 'f(java.util.Currency.getInstance("EUR"))')
    verdict = judge(warm_server, java(solution, tests))
    assert (verdict["status"], verdict["integrity"]) == ("passed", "shared")
