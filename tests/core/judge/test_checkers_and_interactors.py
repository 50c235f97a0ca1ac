"""The jury's programs, in each style: sound ones decide, and broken ones are errors."""

import os
from pathlib import Path

import pytest
from conftest import require_language

CASES = [("6\n", "2\n"), ("15\n", "5\n")]
DIVISOR = "n = int(input())\nprint(3 if n > 6 else 4)"

READ = "import sys\ntexts = [open(path).read() for path in sys.argv[1:] if path[-1] != '/']\n"
RIGHT = "def right(out): return out.strip().isdigit() and int(texts[0]) % int(out) == 0\n"
CHECKERS = {
    "exit": "sys.exit(0 if right(texts[1]) else 'no divisor')",
    "testlib": "sys.exit(0 if right(texts[1]) else 2)",
    "kattis": "print('no divisor', file=open(sys.argv[3] + 'judgemessage.txt', 'w'), flush=True)\n"
    "sys.exit(42 if right(sys.stdin.read()) else 43)",
    "score": "print(int(right(texts[2])))",
}


def run(proctor, solution, *flags, cases=CASES):
    inputs, outputs = zip(*cases)
    proctor.write({"s.py": solution, "io.json": {"inputs": inputs, "outputs": outputs}})
    return proctor("run", "--solution", "s.py", "--io", "io.json", *flags)


@pytest.mark.parametrize("style", CHECKERS)
def test_each_style_of_checker(proctor, style):
    proctor.write({"c.py": READ + RIGHT + CHECKERS[style]})
    verdict = proctor.io(DIVISOR, CASES, "--checker", "c.py", "--checker-style", style.upper())
    assert [case["status"] for case in verdict["cases"]] == ["wrong_answer", "passed"]
    assert ("no divisor" in verdict["cases"][0]["message"]) == (style in ("exit", "kattis"))


@pytest.mark.parametrize(
    "checker, style, cause",
    [
        ("", "exit", "accepts rubbish"),
        ("print(0)", "exit", "probably score"),
        ("print(int(int(texts[0]) % int(texts[1]) == 0))", "exit", "probably score"),
        ("import no_such_package", "exit", "no_such_package"),
        ("print('Expected more' if int(texts[0]) % int(texts[1]) else 'Correct')", "exit", "score"),
        ("if '4' in texts[1]: import absent\nsys.exit(not right(texts[1]))", "exit", "absent"),
        ("sys.exit(1)", "exit", "rejects the answer"),
        (CHECKERS["kattis"], "exit", "probably kattis"),
        (CHECKERS["exit"], "kattis", "not 42 or 43"),
        ("sys.exit(0)", "score", "prints no score"),
        ("print(0)", "score", "rejects the answer"),
        ("sys.exit(3 if '4' in texts[1] else not right(texts[1]))", "testlib", "failed"),
    ],
)
def test_a_broken_checker_is_a_judge_error(proctor, checker, style, cause):
    proctor.write({"c.py": READ + RIGHT + checker})
    done = run(proctor, DIVISOR, "--checker", "c.py", "--checker-style", style)
    assert done.returncode == 3 and cause in done.stderr, done


def test_the_kattis_style_alone_compares_words(proctor):
    verdict = proctor.io("print('YES', 1)", [("", "yes\n1\n")], "--checker-style", "kattis")
    assert verdict["status"] == "passed"


GUESSING = """import sys
secret = int(open(sys.argv[1]).read())
for _ in range(7):
    guess = sys.stdin.readline().strip()
    if not guess.isdigit(): break
    FAULT
    print('=' if int(guess) == secret else '<>'[int(guess) < secret], flush=True)
    if int(guess) == secret: sys.exit(ACCEPT)
sys.exit(REJECT)
"""
SEARCH = """low, high = 1, 100
while True:
    middle = (low + high) // 2
    print(middle)
    reply = input()
    if reply == '=': break
    low, high = (middle + 1, high) if reply == '>' else (low, middle - 1)
"""
GUESSERS = {
    "right": (SEARCH, "passed"),
    "silent": ("", "wrong_answer"),
    "wrong, then crashes": ("while True: print(1); input()", "wrong_answer"),
    "wrong, then hangs": ("print('x', flush=True)\nwhile True: pass", "wrong_answer"),
    "floods": ("while True: print(1)", "wrong_answer"),
    "crashes": ("1 / 0", "runtime_error"),
    "right, then crashes": (SEARCH + "1 / 0", "runtime_error"),
    "does not flush": ("import os\nprint(50)\nos.read(0, 1)", "time_limit"),
}


def interactor(style="testlib", fault="pass"):
    accept, reject = ("42", "43") if style == "kattis" else ("0", "1")
    return GUESSING.replace("ACCEPT", accept).replace("REJECT", reject).replace("FAULT", fault)


@pytest.mark.parametrize("name", GUESSERS)
@pytest.mark.parametrize("style", ["testlib", "kattis"])
def test_the_side_that_fails_first_is_blamed(proctor, style, name):
    solution, status = GUESSERS[name]
    proctor.write({"i.py": interactor(style)})
    flags = ["--interactor", "i.py", "--checker-style", style, "--timeout", 1]
    assert proctor.io(solution, [("37", ""), ("100", "")], *flags)["status"] == status


def test_a_slow_interactor_costs_the_solution_no_time(proctor, tier):
    work = "import time\n    while time.process_time() < 0.8: pass"
    proctor.write({"i.py": interactor(fault=work)})
    flags = ["--interactor", "i.py", "--timeout", 0.5, "--isolation", tier]
    assert proctor.io(SEARCH, [("37", "")], *flags)["status"] == "passed"


@pytest.mark.parametrize(
    "source, cause",
    [
        ("", "accepts rubbish"),
        ("import no_such_package", "no_such_package"),
        (interactor(fault="1 / 0"), "ZeroDivisionError"),
        (interactor("kattis"), "probably kattis"),
    ],
)
def test_a_broken_interactor_is_a_judge_error(proctor, source, cause):
    proctor.write({"i.py": source})
    done = run(proctor, SEARCH, "--interactor", "i.py", cases=[("37", "")])
    assert done.returncode == 3 and cause in done.stderr, done


def test_exhausting_an_interactor_earns_no_error(proctor):
    proctor.write({"i.py": interactor()})
    flood = "import sys\nfor _ in range(1500): sys.stdout.write('1 ' * 500_000)\nprint()"
    verdict = proctor.io(flood, [("37", "")], "--interactor", "i.py", "--timeout", 60)
    assert verdict["status"] == "output_limit"


def test_a_request_takes_the_same(server):
    io = {"inputs": ["37"], "outputs": [""]}
    request = {"solution": SEARCH, "io": io, "interactor": interactor("kattis")}
    reply = server.request("POST", "/v1/judge", request | {"checker_style": "kattis"})
    assert reply.json["status"] == "passed"
    assert server.request("POST", "/v1/judge", request | {"checker_style": "cms"}).status == 400


def test_the_real_testlib(proctor):
    testlib = Path(os.environ.get("PROCTOR_CHECKOUTS", "/nowhere"), "MikeMirzayanov/testlib")
    if not testlib.is_dir():
        pytest.skip("PROCTOR_CHECKOUTS has no clone of MikeMirzayanov/testlib")
    require_language("cpp")
    flags = ["--checker", testlib / "checkers/ncmp.cpp", "--checker-style", "testlib"]
    flags += ["--interactor", testlib / "interactors/interactor-a-plus-b.cpp"]
    solution = "for line in open(0): print(abs(sum(map(int, line.split()))), flush=True)"
    verdict = proctor.io(solution, [("2\n1 2\n3 4\n", "3\n7\n"), ("1\n1 -2\n", "-1\n")], *flags)
    assert [case["status"] for case in verdict["cases"]] == ["passed", "wrong_answer"]
    assert "expected: '-1', found: '1'" in verdict["cases"][1]["message"]
