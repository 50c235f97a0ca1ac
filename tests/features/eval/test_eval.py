"""`eval` as a batch: its input, its results, and what an interruption leaves."""

import gzip
import json
import math
import os
import pty
import signal
import subprocess
import time

import pytest
from batches import evaluate, humaneval, lines, read_lines, statuses
from conftest import PROGRAM, ROOT

RIGHT, WRONG = "    return x + x\n", "    return x\n"
FILES = ("--problems", "problems.jsonl", "--samples", "samples.jsonl")


def sample(completion=RIGHT, task_id="T/0", **fields):
    return {"task_id": task_id, "completion": completion, **fields}


def test_the_example_batch_passes_only_its_right_samples(proctor):
    folder = ROOT / "examples" / "batch"
    summary, results = evaluate(
        proctor, folder / "problems.jsonl", read_lines(folder / "samples.jsonl")
    )
    assert [r["passed"] for r in results] == [r["note"].startswith("right") for r in results]
    assert summary["sealed"] == summary["samples"] == 15


def test_results_keep_the_order_and_the_fields_of_the_samples(proctor):
    slow = "    import time; time.sleep(0.1)\n" + RIGHT
    samples = [
        sample(text, n=n, big=10**30, passed="stale")
        for n, text in enumerate([slow, WRONG, "    return 1 / 0", "    (", "    while 1: pass"])
    ]
    summary, results = evaluate(proctor, [humaneval()], samples, "--jobs", 3, "--timeout", 0.5)
    assert [(r["n"], r["big"], r["passed"], r["status"]) for r in results] == [
        (0, 10**30, True, "passed"),
        (1, 10**30, False, "wrong_answer"),
        (2, 10**30, False, "runtime_error"),
        (3, 10**30, False, "compile_error"),
        (4, 10**30, False, "time_limit"),
    ]
    assert results[0]["result"] == "passed" and results[4]["result"] == "timed out"
    assert results[1]["result"] == "failed: assert candidate(2) == 4: expected 4, got 2"
    assert set(summary["statuses"].values()) == {1} and summary["sealed"] == 5


def test_pass_at_k_is_the_unbiased_estimate_over_problems_with_samples(proctor):
    problems = [humaneval(f"T/{n}") for n in range(3)]
    samples = [sample(RIGHT)] * 2 + [sample(WRONG)] * 5 + [sample(WRONG, "T/1")] * 3
    summary, _ = evaluate(proctor, problems, samples, "--k", "1,3,4")
    assert summary["pass_at_k"] == pytest.approx(
        {"1": 2 / 7 / 2, "3": (1 - math.comb(5, 3) / math.comb(7, 3)) / 2}
    )
    assert (summary["problems"], summary["problems_without_samples"]) == (3, 1)


@pytest.mark.parametrize(
    "broken, cause",
    [
        ({"test": "def check(:"}, "not valid Python"),
        ({"test": "import no_such_module\ndef check(f): f(1)"}, "no_such_module"),
        ({"test": ""}, "no tests"),
        ({"test": "def verify(f):\n    assert f(1) == 2"}, "nothing calls"),
        ({"test": None}, "needs 'test'"),
        ({"prompt": 7}, "'prompt' must be a string"),
    ],
)
def test_a_broken_problem_is_a_judge_error_and_not_a_failure(proctor, broken, cause):
    problems = [humaneval("T/0"), humaneval("T/1", **broken), humaneval("T/2")]
    samples = [sample(task_id=f"T/{n}") for n in range(3)]
    summary, results = evaluate(proctor, problems, samples, code=3)
    assert [r["status"] for r in results] == ["passed", "judge_error", "passed"]
    assert cause in results[1]["result"]
    assert (summary["judge_errors"], summary["pass_at_k"]) == (1, {"1": 1.0})


def test_text_that_is_no_source_fails_alone(proctor):
    texts = ["    return '\0'", "    return '\ud800", "(" * 100_000, "", RIGHT]
    assert statuses(proctor, humaneval(), texts) == [
        *["compile_error"] * 3,
        "wrong_answer",
        "passed",
    ]


@pytest.mark.parametrize(
    "last_line, message",
    [
        ('{"task_id": "T/0", "completion": ', "samples.jsonl, line 3, column 34: malformed JSON"),
        ('{"task_id": "T/9", "completion": ""}', "samples.jsonl, line 3: unknown task_id 'T/9'"),
        ('{"task_id": "T/0"}', "line 3: the sample has neither 'completion' nor 'solution'"),
        ('{"completion": ""}', "line 3: the sample has no 'task_id'"),
        ('{"task_id": "T/0", "completion": [""]}', "line 3: 'completion' must be a string"),
        ('{"task_id": "T/0", "solution": "", "language": "java"}', "line 3: the problem's tests"),
        ('{"task_id": "T/0", "solution": "", "language": "cobol"}', "cobol"),
        ("[1]", "line 3: expected an object"),
    ],
)
def test_a_bad_sample_is_refused_before_any_work_is_lost(proctor, last_line, message):
    text = lines([sample()]) + "\n" + last_line
    proctor.write({"problems.jsonl": lines([humaneval()]), "samples.jsonl": text, "out": "kept"})
    done = proctor("eval", *FILES, "--out", "out")
    assert done.returncode == 2 and message in done.stderr
    piped = proctor("eval", *FILES[:3], "-", "--out", "out", input=text)
    assert piped.returncode == 2 and "standard input, line 3" in piped.stderr
    assert (proctor.folder / "out").read_text() == "kept"


@pytest.mark.parametrize(
    "problems, flags, message",
    [
        ("", FILES, "holds no problems"),
        ('{"task_id": "T/0", "title": "?"}', FILES, "line 1: its format is not known"),
        (lines([humaneval()] * 2), FILES, "line 2: the task_id 'T/0' is already that of line 1"),
        ('[\n{"task_id": 1},\n{"task_id": 2} {}]', FILES, "line 3, column 16: malformed JSON"),
        (gzip.compress(lines([humaneval()]).encode())[:-12], FILES, "cut short"),
        (None, FILES[:2], "either --samples"),
        (None, (*FILES, "--references"), "either --samples"),
        (None, (*FILES[:3], "."), "it is a folder"),
        (None, (*FILES[:3], "missing"), "No such file"),
        (None, ("--problems", ".", "--references"), "no exercise"),
        (None, (*FILES, "--resume"), "--resume needs"),
        (None, (*FILES, "--jobs", "0"), "--jobs"),
        (None, (*FILES, "--k", "1,x"), "--k"),
        (None, (*FILES, "--timeout", "0"), "--timeout"),
        (None, (*FILES, "--out", "no/such/folder"), "No such file"),
        (None, (*FILES, "--out", "./samples.jsonl"), "it is an input file"),
        (None, (*FILES, "--out", "link"), "it is an input file"),
    ],
)
def test_bad_arguments_and_problems(proctor, problems, flags, message):
    problems = lines([humaneval()]) if problems is None else problems
    proctor.write({"problems.jsonl": problems, "samples.jsonl": lines([sample()])})
    os.link(proctor.folder / "problems.jsonl", proctor.folder / "link")
    done = proctor("eval", *flags)
    assert done.returncode == 2 and message in done.stderr
    assert read_lines(proctor.folder / "samples.jsonl") == [sample()]


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: b"\xef\xbb\xbf" + lines(rows).replace("}\n", "}\r\n \r\n").encode(),
        lambda rows: lines(rows).encode("utf-16"),
        lambda rows: (
            gzip.compress(lines(rows[:1]).encode()) + gzip.compress(lines(rows[1:]).encode())
        ),
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
        lambda rows: lines({key.upper(): value for key, value in row.items()} for row in rows),
    ],
    ids=["bom-crlf", "utf-16", "gzip", "array", "indented", "upper-case"],
)
def test_files_as_people_save_them(proctor, save):
    problems, samples = [humaneval("T/0"), humaneval("T/1")], [sample(), sample(WRONG, "T/1")]
    proctor.write({"problems.jsonl": save(problems), "samples.jsonl": save(samples)})
    summary = json.loads(proctor("eval", *FILES, "--json").stdout)
    assert summary["statuses"] == {"passed": 1, "wrong_answer": 1}


def test_ids_match_with_and_without_their_prefix_unless_that_is_ambiguous(proctor):
    mbpp = {"task_id": 2, "code": "def f(): return 1", "test_list": ["assert f() == 1"]}
    samples = [sample(mbpp["code"], task_id) for task_id in (2, "2", "Mbpp/2", "MBPP/2", 2.0)]
    summary, results = evaluate(proctor, [mbpp], samples)
    assert summary["passed"] == 5 and summary["problems_without_samples"] == 0
    assert [r["task_id"] for r in results] == [s["task_id"] for s in samples]
    for problems, task_id, message in [
        ([mbpp], "HumanEval/2", "unknown task_id"),
        ([humaneval("A/2"), humaneval("B/2")], 2, "could be 'A/2' or 'B/2'"),
    ]:
        proctor.write({"problems.jsonl": lines(problems), "samples.jsonl": sample("", task_id)})
        assert message in proctor("eval", *FILES).stderr


def start_slow_batch(proctor, count):
    slow = "    import time; time.sleep(0.01)\n"
    samples = [sample(slow + (WRONG if n % 3 else RIGHT), n=n) for n in range(count)]
    proctor.write({"problems.jsonl": lines([humaneval()]), "samples.jsonl": lines(samples)})
    command = [PROGRAM, "eval", *FILES, "--out", "out.jsonl", "--jobs", "2"]
    process = subprocess.Popen(command, cwd=proctor.folder, stderr=subprocess.PIPE, text=True)
    out = proctor.folder / "out.jsonl"
    while process.poll() is None and not (out.exists() and out.read_text().count("\n") >= 3):
        time.sleep(0.002)
    return process, samples


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_batch_resumes(proctor, stop):
    process, samples = start_slow_batch(proctor, 150)
    process.send_signal(stop)
    errors = process.communicate()[1]
    assert process.returncode == -stop and ("--resume" in errors) == (stop == signal.SIGINT)

    # A changed result shows that its sample is not judged again.
    out = proctor.folder / "out.jsonl"
    assert len(read_lines(out)) < 150
    out.write_text(out.read_text().replace('"result": "passed"', '"result": "kept"', 1) + '{"task')
    summary, results = evaluate(proctor, [humaneval()], samples, "--resume")
    assert [(r["n"], r["passed"]) for r in results] == [(n, n % 3 == 0) for n in range(150)]
    assert (results[0]["result"], summary["samples"], summary["passed"]) == ("kept", 150, 50)


def test_two_runs_cannot_share_their_results(proctor):
    process, _ = start_slow_batch(proctor, 2000)
    second = proctor("eval", *FILES, "--out", "out.jsonl", "--resume")
    process.kill()
    process.communicate()
    assert second.returncode == 2 and "another run" in second.stderr


def test_resuming_judges_the_judge_errors_again(proctor):
    samples = [sample(task_id=f"T/{n % 2}") for n in range(5)]
    evaluate(proctor, [humaneval(), humaneval("T/1", test="(")], samples[:4], code=3)
    summary, results = evaluate(proctor, [humaneval(), humaneval("T/1")], samples, "--resume")
    assert summary["passed"] == 5 and [r["status"] for r in results] == ["passed"] * 5
    assert sorted(os.listdir(proctor.folder)) == ["out.jsonl", "problems.jsonl", "samples.jsonl"]


@pytest.mark.parametrize("others", [[sample(), sample(WRONG)], [sample()]])
def test_results_of_other_samples_are_not_resumed(proctor, others):
    _, before = evaluate(proctor, [humaneval()], [sample(), sample()], "--resume")
    proctor.write({"samples.jsonl": lines(others)})
    done = proctor("eval", *FILES, "--out", "out.jsonl", "--resume")
    assert done.returncode == 2 and "line 2 of 'out.jsonl' is not a result" in done.stderr
    assert read_lines(proctor.folder / "out.jsonl") == before


def test_a_full_disk_ends_the_batch(proctor):
    proctor.write({"problems.jsonl": lines([humaneval()]), "samples.jsonl": lines([sample()] * 9)})
    done = proctor("eval", *FILES, "--out", "/dev/full")
    assert done.returncode == 3 and "No space left" in done.stderr


def test_the_progress_bar_is_only_for_a_terminal(proctor):
    slow = sample("    import time; time.sleep(0.2)\n" + RIGHT)
    proctor.write({"problems.jsonl": lines([humaneval()]), "samples.jsonl": lines([slow])})
    assert proctor("eval", *FILES).stderr == ""
    ours, theirs = pty.openpty()
    command, environment = [PROGRAM, "eval", *FILES], {**os.environ, "TERM": "xterm"}
    subprocess.run(command, cwd=proctor.folder, stderr=theirs, env=environment, check=True)
    assert b"] 0/1  0 passed" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)


def test_a_solution_cannot_read_the_files_of_the_batch(proctor, tier):
    texts = [
        f"    open({str(proctor.folder / name)!r}).read()\n{RIGHT}"
        for name in ("problems.jsonl", "samples.jsonl", "out.jsonl")
    ]
    assert statuses(proctor, humaneval(), texts, "--isolation", tier) == ["runtime_error"] * 3
