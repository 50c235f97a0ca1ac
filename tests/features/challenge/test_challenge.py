"""The routine of `proctor challenge`: set, practise, submit, reveal."""

import hashlib
import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from conftest import ROOT, require_language
from learning import NARROW, RIGHT, SECRET, cases

REFERENCES = sorted((ROOT / "tests/features/challenge/references").glob("*.py"))


def test_the_routine(learner):
    learner.new()
    assert "def double(n)" in (learner.folder / "solution.py").read_text()
    assert "double(2) → 4" in learner("show", "work")
    assert learner.json("show", "work")["author"] == "assistant"
    assert learner.json("test", "work", code=1)["passed"] == 0
    learner.write(NARROW)
    assert learner.json("test", "work")["total"] == 2

    attempt = learner.submit(NARROW, 90)
    assert (attempt["status"], attempt["confidence"]) == ("wrong_answer", 90)
    assert attempt["sha256"] == hashlib.sha256(NARROW.encode()).hexdigest()
    assert not {"passed", "total", "cases"} & set(attempt)

    count, given, answer, everything, again = (learner.json("reveal", "work") for _ in range(5))
    assert (count["passed"], count["total"], count["cases"]) == (1, 2, [])
    assert (given["cases"][0]["input"], given["cases"][0]["expected"]) == ({"n": SECRET}, None)
    assert (answer["cases"][0]["expected"], answer["stdout"]) == (2 * SECRET, "")
    assert (len(everything["cases"]), everything["stdout"]) == (2, f"3\n{SECRET}\n")
    assert again == everything
    assert (learner.folder / "solution.py").read_text() == NARROW

    assert learner.submit(RIGHT, 30, passes=True)["after_reveal"]
    stats = learner.json("stats")
    assert (stats["attempts"], stats["confidence"], stats["pass_rate"]) == (2, 60, 50)
    assert stats["brier"] == pytest.approx((0.9**2 + 0.7**2) / 2)
    assert [band["overconfidence"] for band in stats["bands"]] == [None, -70, None, None, 90]
    assert stats["before_any_reveal"]["attempts"] == 1


def test_a_submission_must_pass_the_public_tests_too(learner):
    learner.new()
    (learner.folder / "public.json").write_text(json.dumps(cases(5)))
    assert learner.submit("def double(n):\n    return 2 * n * (n > 2)\n")["failed_public"]


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (NARROW, "wrong_answer"),
        ("def double(n):\n    raise KeyError(n)\n", "runtime_error"),
        ("import sys\ndef double(n):\n    sys.exit(str(n))\n", "incomplete"),
        ("def double(:\n", "compile_error"),
    ],
)
@pytest.mark.parametrize("as_program", [False, True])
def test_nothing_withheld_shows_before_a_reveal(learner, code, status, as_program):
    program = ("closed.py", f"from solution import double\nassert double({SECRET}) == {2 * SECRET}")
    learner.new(withheld=program if as_program else None)
    assert learner.submit(code)["status"] == status
    shown = [
        learner("submit", "work", "--confidence", 5, code=1),
        learner("list"),
        learner("stats"),
    ]
    shown += [learner("show", "work"), *(path.read_text() for path in learner.folder.iterdir())]
    assert str(SECRET) not in "".join(shown)


def test_a_compiler_does_not_quote_the_withheld_tests(learner):
    require_language("java")
    main = "public class T {{ public static void main(String[] a) {{ Solution.{}; }} }}"
    learner.new(public=("T.java", main.format("f()")), withheld=("U.java", main.format("secret()")))
    learner.write("class Solution { static void f() {} }", "Solution.java")
    shown = learner("submit", "work", "--confidence", 5, code=1)
    assert "compile_error" in shown
    assert "secret" not in shown + learner("reveal", "work")
    assert "secret" in learner("reveal", "work")


def test_a_solution_cannot_read_the_store(learner):
    learner.new()
    learner.write(f"open({str(learner.data / 'proctor.db')!r})\n" + RIGHT)
    assert learner.json("test", "work", code=1)["status"] == "runtime_error"


def test_standard_input_and_output(learner):
    learner.proctor.write({"closed/1.in": "21\r\n", "closed/1.out": "42\r\n"})
    learner.proctor.write({"open.json": {"inputs": ["1"], "outputs": ["2"]}, "s.md": "Double it."})
    learner("new", "work", "--statement", "s.md", "--public", "open.json", "--withheld", "closed")
    assert learner.submit("print(2)")["status"] == "wrong_answer"
    learner.submit("print(2 * int(input()))", passes=True)


def test_a_reference_checks_the_challenge(learner):
    learner.proctor.write({"narrow.py": NARROW, "right.py": RIGHT})
    refusal = learner.new("--reference", "narrow.py", code=2)
    assert "does not pass the withheld tests" in refusal
    assert str(SECRET) not in refusal
    refusal = learner.new("--reference", "right.py", "--starter", "right.py", code=2)
    assert "starter already passes" in refusal
    assert not learner.folder.exists()
    assert "tests by my tutor" in learner.new("--reference", "right.py", "--author", "my tutor")


def test_eight_challenges_are_built_in(learner):
    names = {challenge["name"] for challenge in learner.json("list")["shipped"]}
    assert names == {path.stem for path in REFERENCES}
    assert len(names) == 8
    for path in REFERENCES:
        assert learner.json("new", path.stem, "--reference", path)["verified"]


@pytest.mark.parametrize(
    ("language", "solution"),
    [
        ("typescript", "export function double(n: number) { return 2 * n; }"),
        ("java", "class Solution { static int double_(int n) { return 2 * n; } }"),
        ("kotlin", "fun double(n: Int) = 2 * n"),
    ],
    ids=lambda text: text.split()[0],
)
def test_compiled_languages(learner, language, solution):
    require_language(language)
    learner.new("--language", language)
    assert learner.json("test", "work", code=1)["status"] == "runtime_error"
    learner.write(solution, learner.json("show", "work")["solution"])
    assert learner.json("test", "work")["language"] == language
    assert learner.json("submit", "work", "--confidence", 100)["status"] == "passed"


def test_an_exercise_is_split(learner, data):
    learner("new", "work", "--exercise", data / "exercism/exercises/leap")
    shown = learner.json("show", "work")
    assert shown["author"] == "Exercism"
    learner.submit("from calendar import isleap\ndef leap_year(year): return isleap(year)", 9, True)
    learner("reveal", "work")
    withheld = {case["name"] for case in learner.json("reveal", "work")["cases"]}
    public = {example["name"] for example in shown["examples"]}
    assert (len(withheld), len(public), withheld & public) == (5, 4, set())


def test_an_attempt_survives_a_kill(learner):
    learner.new()
    learner.write("import time\ntime.sleep(1)\n" + NARROW)
    with learner.start("submit", "--confidence", "95") as process:
        with closing(sqlite3.connect(learner.data / "proctor.db")) as store:
            while not store.execute("SELECT * FROM attempts").fetchall():
                assert process.poll() is None
                time.sleep(0.01)
        process.kill()
    assert [(one["status"], one["confidence"]) for one in learner.attempts()] == [("unscored", 95)]
    assert learner.json("stats")["unscored"] == 1
    learner.submit(RIGHT, passes=True)
    assert [one["status"] for one in learner.attempts()] == ["wrong_answer", "passed"]


@pytest.mark.parametrize("confidence", [None, "101", "-1", "0.8", "sure", ""])
def test_a_submission_needs_a_confidence(learner, confidence):
    learner.new()
    flags = [] if confidence is None else ["--confidence", confidence]
    assert "--confidence" in learner("submit", "work", *flags, code=2)
    assert "before a submission" in learner("reveal", "work", code=2)
    assert learner.attempts() == []


def test_a_damaged_folder_loses_no_attempt(learner):
    learner.new()
    learner.submit(NARROW)
    manifest = json.loads((learner.folder / "challenge.json").read_text())
    for damage, command, cause in [
        ("{", ["show"], "challenge.json"),
        ("[]", ["reveal"], '"id" must be'),
        (json.dumps({**manifest, "solution": "../task.md"}), ["test"], '"solution" must be'),
        (json.dumps({**manifest, "id": "x"}), ["submit", "--confidence", 1], "are not in"),
    ]:
        learner.write(damage, "challenge.json")
        assert cause in learner(*command, "work", code=2)
    learner.write("\ufeff" + json.dumps(manifest, indent=1).replace("\n", "\r\n"), "challenge.json")
    (learner.folder / "solution.py").unlink()
    assert "solution.py" in learner("submit", "work", "--confidence", 1, code=2)
    shutil.rmtree(learner.folder)
    assert "not a challenge folder" in learner("test", "work", code=2)
    assert len(learner.attempts()) == 1


def test_a_folder_may_move_but_is_never_overwritten(learner):
    learner.new()
    learner.write(RIGHT)
    assert "already exists" in learner.new(code=2)
    learner.folder.rename(learner.folder.with_name("moved"))
    learner("submit", "moved", "--confidence", "80%")
    assert learner.json("list")["challenges"][0]["folder"].endswith("/moved")
    assert "stored inside" in learner("new", "ranges", "--data", "ranges/state", code=2)


def test_terminal_escapes_are_shown_as_text(learner):
    escape = "\x1b]0;owned\x07"
    public, withheld = cases(1), cases(2)
    public["cases"][0]["description"] = withheld["cases"][0]["description"] = escape
    shown = learner.new(
        "--author", escape, public=("a.json", public), withheld=("b.json", withheld)
    )
    learner.write(f"# {escape}", "statement.md")
    learner.submit(f"def double(n):\n    print({escape!r})\n    raise Exception({escape!r})")
    shown += learner("show", "work") + learner("test", "work", code=1) + learner("list")
    shown += "".join(learner("reveal", "work") for _ in range(4))
    assert "\\x1b]0;owned" in shown
    assert "\x1b" not in shown
