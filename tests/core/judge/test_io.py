"""`run --io` in Python, and the rules that all languages share."""

import pytest

DOUBLE = [("21\n", "42\n")]


@pytest.mark.parametrize(
    "source",
    [
        "import sys\nsys.stdout.buffer.write(b'%d' % (2 * int(sys.stdin.buffer.read())))",
        "print(2 * int(open(0).read()))",
        "import os\nos.write(1, b'%d' % (2 * int(os.read(0, os.fstat(0).st_size))))",
        "if __name__ == '__main__':\n    print(2 * int(input()))",
        "print(42)\nexit()\nprint('unreached')",
        "print('42  \\r\\n\\r\\n')",
        "out = open(1, 'w')\ndef f(): pass\nout.write('42')",
        "import atexit\natexit.register(print, 42)",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(42)",
        "class Out:\n    def __del__(self): print(answer)\nanswer = 42\nout = Out()",
        "import sys, threading, time\nthreading.stack_size(1 << 28)\nsys.setrecursionlimit(10**6)\n"
        "def down(n): return down(n - 1) if n else time.sleep(0.1) or print(42)\n"
        "threading.Thread(target=down, args=(100_000,)).start()",
        "import sys\nprint('x' * 10**6, file=sys.stderr)\nprint(42)",
    ],
)
def test_right_programs_pass(proctor, source):
    verdict = proctor.io(source, DOUBLE)
    assert (verdict["status"], verdict["integrity"]) == ("passed", "sealed"), verdict["cases"]


@pytest.mark.parametrize(
    "source, status",
    [
        ("print(' 42')", "wrong_answer"),
        ("print('42\\n42')", "wrong_answer"),
        ("", "wrong_answer"),
        ("print(42)\nexit(3)", "runtime_error"),
        ("print(42)\n1 / 0", "runtime_error"),
        ("print(42", "compile_error"),
    ],
)
def test_wrong_programs_fail(proctor, source, status):
    assert proctor.io(source, DOUBLE)["status"] == status


def test_text_and_huge_integers_whatever_the_locale(proctor):
    source = "print(input().upper())\nprint(10**5000)"
    cases = [("żółć 😀\n", "ŻÓŁĆ 😀\n1" + "0" * 5000)]
    assert proctor.io(source, cases, env={"PATH": "/usr/bin", "LC_ALL": "C"})["status"] == "passed"


def test_large_input_and_output(proctor):
    text = "0123456789\n" * 500_000
    assert proctor.io("print(open(0).read())", [(text, text)])["status"] == "passed"


def test_each_case_has_a_fresh_process_and_its_own_time(proctor):
    source = "import math, time\nprint(hasattr(math, 'x'))\nmath.x = time.sleep(float(input()))"
    verdict = proctor.io(source, [(t, "False") for t in ("0", "0", "30", "0")], "--timeout", "1")
    assert [case["status"] for case in verdict["cases"]][1:] == ["passed", "time_limit", "not_run"]


def test_a_folder_as_people_save_it(proctor):
    proctor.write({"my cases/10.IN": b"\xef\xbb\xbf10\r\n", "my cases/10.ANS": b"'10\\n'\r\n\r\n"})
    proctor.write({"my cases/2.in": "2\n", "my cases/2.out": "'2\\n'", "my cases/._2.in": "junk"})
    proctor.write({"my solution.py": "import os\nprint(repr(os.read(0, 99).decode()))"})
    verdict = proctor.json("--solution", "my solution.py", "--io", "my cases")
    assert [(c["name"], c["status"]) for c in verdict["cases"]] == [
        ("2", "passed"),
        ("10", "passed"),
    ]


@pytest.mark.parametrize(
    "output, passes",
    [
        ("x 0.0000005 1000000.5", True),
        ("x 1e-7  1e6", True),
        ("x 0.00001 1000000", False),
        ("x nan 1000000", False),
        ("y 0 1000000", False),
        ("x 0", False),
        ("x 0 1000000 0", False),
    ],
)
def test_tolerance_is_absolute_or_relative(proctor, output, passes):
    verdict = proctor.io(f"print({output!r})", [("", "x 0.0 1000000.0")], "--tolerance", "1e-6")
    assert verdict["passed"] == passes


CHECKERS = {
    "check.py": "import sys\nn, out, ans = (open(p).read() for p in sys.argv[1:])\n"
    "assert ans == 'any'\nsys.exit(0 if int(n) % int(out) == 0 else 'not a divisor')",
    "check": "#!/bin/sh\r\n[ $(($(cat $1) % $(cat $2))) = 0 ] || ! echo not a divisor\r\n",
}


@pytest.mark.parametrize("name", CHECKERS)
def test_a_checker_decides_among_many_right_answers(proctor, tier, name):
    proctor.write({name: CHECKERS[name]})
    cases = [("12", "any"), ("10", "any")]
    verdict = proctor.io("print(3)", cases, "--checker", name, "--isolation", tier)
    assert [case["status"] for case in verdict["cases"]] == ["passed", "wrong_answer"]
    assert "not a divisor" in verdict["cases"][1]["message"]


def test_output_that_crashes_the_checker_is_wrong_not_a_fault(proctor):
    proctor.write({"check.py": CHECKERS["check.py"]})
    assert (
        proctor.io("print(0)", [("1", "any")], "--checker", "check.py")["status"] == "wrong_answer"
    )
