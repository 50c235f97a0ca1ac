"""`run --junit`."""

from xml.etree import ElementTree

import pytest

CASES = [("f", {"n": n}, n) for n in (1, 2, 3, 4)]


def junit(proctor, solution, *flags):
    proctor.cases(solution, CASES, "--junit", "reports/junit.xml", *flags)
    return ElementTree.parse(proctor.folder / "reports/junit.xml").find("testsuite")


def counts(suite):
    return [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]


def test_each_case_is_a_test(proctor):
    solution = "def f(n):\n    while n == 3: pass\n    return 1"
    suite = junit(proctor, solution, "--timeout", "0.3")
    assert counts(suite) == [4, 1, 1, 1]
    assert "expected: 2\ngot: 1" in suite.find("testcase/failure").text
    assert suite.find("testcase/error").get("type") == "time_limit"
    assert counts(junit(proctor, "def f(n): return n")) == [4, 0, 0, 0]


def test_code_that_does_not_compile_is_an_error(proctor):
    assert junit(proctor, "def f(:").find("testcase/error").get("type") == "compile_error"


def test_any_bytes_give_valid_xml(proctor):
    solution = r"""
import os
def f(n):
    os.write(1, b"]]></system-out>\0\x1b[2J\xff\xef\xbf\xbf&")
    raise ValueError('"<\ud800')
"""
    assert "]]></system-out>\\x00\\x1b[2J" in junit(proctor, solution).find("system-out").text


def test_reveal_class_hides_the_cases(proctor):
    suite = junit(proctor, "def f(n): print('seen'); return 1", "--reveal", "class")
    assert counts(suite) == [1, 1, 0, 0]
    assert not any(word in ElementTree.tostring(suite) for word in (b"seen", b"expected"))


def test_a_judge_error_replaces_an_earlier_report(proctor):
    junit(proctor, "def f(n): return n")
    proctor.write({"Solution.java": ""})
    flags = ["--solution", "Solution.java", "--cases", "cases.json", "--junit", "reports/junit.xml"]
    assert proctor("run", *flags, env={"PATH": "/nowhere"}).returncode == 3
    assert 'type="judge_error"' in (proctor.folder / "reports/junit.xml").read_text()


@pytest.mark.parametrize("path", ["s.py", "t.py", "s.py/junit.xml", "."])
def test_a_bad_path_is_refused(proctor, path):
    proctor.write({"s.py": "x = 1", "t.py": "import s"})
    done = proctor("run", "--solution", "s.py", "--tests", "t.py", "--junit", path)
    assert (done.returncode, "--junit" in done.stderr) == (2, True)
    assert (proctor.folder / "s.py").read_text() == "x = 1"
