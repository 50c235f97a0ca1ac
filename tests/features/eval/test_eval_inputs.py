"""The files that `eval` reads: Parquet, several at once, and other harnesses' samples."""

import datetime
import json
import subprocess
import sys
import venv

import pyarrow
import pyarrow.parquet
import pytest
from batches import evaluate, humaneval, lines, read_lines, statuses
from conftest import PROGRAM, require_language

RIGHT, WRONG = "    return x + x\n", "    return x\n"
PROMPT = humaneval()["prompt"]
PROBLEMS = [humaneval("T/0"), humaneval("T/1")]
SUM = {"problem_id": 0, "input_output": {"inputs": ["1 2\n"], "outputs": ["3\n"]}}


def run(proctor, *flags, code=0):
    done = proctor("eval", *flags, "--out", "out.jsonl", "--json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout), read_lines(proctor.folder / "out.jsonl")


def refusal(proctor, problems, samples, *flags):
    done = proctor("eval", "--problems", problems, "--samples", samples, *flags)
    assert done.returncode == 2, done.stderr
    return done.stderr


def write_parquet(path, rows, **options):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, **options), path, row_group_size=1)


def test_parquet_and_json_files_add_up(proctor):
    write_parquet(proctor.folder / "a.parquet", [humaneval(day=datetime.date(2024, 5, 1))])
    schema = pyarrow.schema(
        {
            "task_id": pyarrow.string(),
            "completion": pyarrow.binary(),
            "files": pyarrow.map_(pyarrow.string(), pyarrow.string()),
        }
    )
    rows = [
        {"task_id": "T/1", "completion": (RIGHT + "# é").encode()},
        {"task_id": "T/0", "files": [("solution.py", PROMPT + RIGHT)]},
    ]
    write_parquet(proctor.folder / "first.parquet", rows, schema=schema)
    proctor.write(
        {
            "b.jsonl": lines(PROBLEMS[1:]),
            "second.jsonl": lines([{"task_id": "T/0", "completion": WRONG}]),
            "json.py": "open('imported', 'w')",
        }
    )
    files = ["--problems", "a.parquet", "--problems", "b.jsonl", "--samples", "first.parquet"]
    summary, results = run(
        proctor,
        *files,
        "--samples",
        "second.jsonl",
        "--group-by",
        "day",
        "--python",
        sys.executable,
    )
    assert [r["passed"] for r in results] == [True, True, False]
    assert results[0]["completion"].endswith("# é")
    assert (summary["problems"], list(summary["groups"]["day"])) == (2, ["2024-05-01", "null"])
    assert not (proctor.folder / "imported").exists()


def test_parquet_from_a_pipe_damaged_or_without_pyarrow(proctor):
    write_parquet(proctor.folder / "s.parquet", [{"task_id": "T/0", "completion": RIGHT}])
    content = (proctor.folder / "s.parquet").read_bytes()
    proctor.write({"p.jsonl": lines(PROBLEMS), "cut.parquet": content[:-20]})
    assert "as Parquet" in refusal(proctor, "p.jsonl", "cut.parquet", "--python", sys.executable)

    def piped(*flags, **options):
        command = [PROGRAM, "eval", "--problems", "p.jsonl", "--samples", "-", "--json", *flags]
        return subprocess.run(
            command, input=content, cwd=proctor.folder, capture_output=True, **options
        )

    assert json.loads(piped("--python", sys.executable).stdout)["passed"] == 1
    venv.create(proctor.folder / "bare", symlinks=True)
    done = piped(env={"PATH": str(proctor.folder / "bare" / "bin")})
    assert done.returncode == 3 and b"pip install pyarrow" in done.stderr


@pytest.mark.parametrize(
    "content, kind",
    [
        ('task_id,completion\nT/0,"x"\n', "CSV"),
        ('\ufeff"task_id";"completion"\r\n', "CSV"),
        (b"\x28\xb5\x2f\xfd\x00", "zstd"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
)
def test_a_file_of_another_kind_is_named(proctor, content, kind):
    proctor.write({"p.jsonl": lines(PROBLEMS), "s.jsonl": {"task_id": "T/0", "reply": ""}})
    proctor.write({"other": content})
    assert kind in refusal(proctor, "p.jsonl", "other")
    assert kind in refusal(proctor, "other", "s.jsonl")


def test_a_line_that_is_no_json_fails_only_its_own_samples(proctor):
    proctor.write(
        {"p.jsonl": lines(PROBLEMS[:1]) + '{"task_id": "T/7", "te\n' + lines(PROBLEMS[1:])}
    )
    samples = [{"task_id": f"T/{n}", "completion": RIGHT} for n in (0, 7, 1)]
    summary, results = evaluate(proctor, "p.jsonl", samples, code=3)
    assert [r["status"] for r in results] == ["passed", "judge_error", "passed"]
    assert "line 2" in results[1]["result"] and summary["pass_at_k"] == {"1": 1.0}


def test_a_long_row_is_read_whole(proctor):
    padding = "".join(f"{n:08}" for n in range(1_200_000))
    _, results = evaluate(
        proctor, PROBLEMS, [{"task_id": "T/0", "completion": RIGHT, "p": padding}]
    )
    assert results[0]["passed"] and results[0]["p"] == padding


def test_samples_as_harnesses_write_them(proctor):
    whole = [PROMPT + RIGHT, PROMPT + WRONG]
    files = {
        "livecodebench": [
            {"question_id": "T/0", "code_list": whole, "output_list": ["", ""]}
            | {"graded_list": [True, False], "metadata": ["{}", "{}"], "difficulty": "easy"}
        ],
        "taco": [{"task_id": "T/1", "prompt": "…", "output": whole}],
        "bigcode": [whole[:1], whole[1:]],
        "first-of-bigcode": [whole],
        "lm-eval": {"doc_id": 1, "doc": PROBLEMS[1], "resps": [["?"]], "filtered_resps": [whole]},
        "multipl-e": {"name": "T/0", "stop_tokens": [], "completions": [RIGHT, None]},
        "replies": lines(
            {"task_id": "T/0", "reply": text}
            for text in (f"```py\n{whole[0]}```", f"<think>\n```py\n{whole[0]}```\n</think>No idea")
        ),
    }
    proctor.write(
        {name: rows if isinstance(rows, str) else json.dumps(rows) for name, rows in files.items()}
    )
    proctor.write({"p.jsonl": lines(PROBLEMS)})
    flags = ["--problems", "p.jsonl", *(word for name in files for word in ("--samples", name))]
    _, results = run(proctor, *flags)
    assert [r["passed"] for r in results] == [True, False] * len(files)
    assert [r["graded"] for r in results[:2]] == [True, False]
    assert [r["task_id"] for r in results[4:10]] == ["T/0", "T/1", "T/0", "T/0", "T/1", "T/1"]
    assert run(proctor, *flags, "--resume")[1] == results


@pytest.mark.parametrize(
    "rows, cause",
    [
        ([["def other(): pass"]], "has 1 lists of generations"),
        ([[PROMPT]] * 3, "has 3 lists of generations"),
        ([[PROMPT], {"task_id": "T/0", "solution": ""}], "mixes lists with objects"),
        ([{"task_id": "T/0", "code_list": [1]}], "'code_list' must hold strings"),
        ([{"task_id": "T/0", "files": {"../a.py": ""}}], "../a.py"),
    ],
)
def test_lists_that_do_not_fit_are_refused(proctor, rows, cause):
    proctor.write({"p.jsonl": lines(PROBLEMS), "s.json": json.dumps(rows)})
    assert cause in refusal(proctor, "p.jsonl", "s.json")


def test_a_sample_may_be_a_project(proctor):
    main = "from lib.sums import twice\ndef double(x): return twice(x)"
    samples = [
        {"task_id": "T/0", "files": {"lib/sums.py": f"def twice(x):\n{body}", "solution.py": main}}
        for body in (RIGHT, WRONG)
    ]
    assert [r["passed"] for r in evaluate(proctor, PROBLEMS, samples)[1]] == [True, False]


def test_a_fence_picks_the_language_unless_one_is_named(proctor):
    require_language("javascript")
    sample = {"task_id": 0, "reply": "```js\nconsole.log(1 + 2);\n```"}
    _, results = evaluate(proctor, [SUM], [sample, sample | {"language": "python"}])
    assert [r["passed"] for r in results] == [True, False]


def test_a_fence_in_a_missing_language_earns_a_failure_and_a_note(proctor):
    reply = "```js\nlet sum = 1 + 2;\nconsole.log(sum);\n```"
    flags, bare = ("--python", sys.executable), {"PATH": "/nowhere"}
    proctor.write({"p": lines([SUM]), "s": lines([{"task_id": 0, "reply": reply}])})
    done = proctor("eval", "--problems", "p", "--samples", "s", *flags, env=bare)
    assert done.returncode == 0 and "fenced as JavaScript" in done.stdout + done.stderr

    requests = [{"io": SUM["input_output"]}, {"problem": SUM}, {"problem": SUM, "language": "js"}]
    message = {"ids": [0, 1, 2], "batch": {"reply": reply, "requests": requests}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, "pipe", "--jobs", "1", *flags], env=bare, **pipes) as judge:
        print(json.dumps(message), file=judge.stdin, flush=True)
        answers = [json.loads(judge.stdout.readline()) for _ in requests]
    statuses = {line["id"]: line["answer"]["status"] for line in answers}
    assert statuses == {0: "compile_error", 1: "compile_error", 2: "judge_error"}


@pytest.mark.parametrize("line", ["double(2) == 5", "print(double(2) == 5)"])
def test_tests_that_assert_nothing_pass_nobody(proctor, line):
    problem = {"task_id": 0, "test_list": [line]}
    sample = {"task_id": 0, "solution": "def double(x): return 0"}
    _, (result,) = evaluate(proctor, [problem], [sample], code=3)
    assert "assert nothing" in result["result"]


@pytest.mark.parametrize("added", [{"completion": "no"}, {"completions": ["no"]}])
def test_a_row_with_a_generation_added_is_not_judged_by_its_reference(proctor, added):
    tests = "from solution import one\ndef test_it(): assert one() == 1\n"
    row = {"question_id": "a", "solution": "def one(): return 1", "test": tests}
    proctor.write({"p.jsonl": lines([row]), "s.jsonl": lines([row | added])})
    done = proctor("eval", "--problems", "p.jsonl", "--samples", "s.jsonl", "--out", "o.jsonl")
    assert done.returncode == 0, done.stderr
    assert [result["passed"] for result in read_lines(proctor.folder / "o.jsonl")] == [False]


def test_a_generation_that_never_came_is_an_empty_one(proctor):
    assert statuses(proctor, humaneval(), [None, RIGHT]) == ["wrong_answer", "passed"]


def test_a_sample_finds_its_problem_by_the_field_that_it_uses(proctor):
    rows = [{"id": n, "problem_id": 1 - n, "inputs": [""], "outputs": [str(n)]} for n in (0, 1)]
    repeated = [{**SUM, "problem_id": 7}] * 2
    _, results = evaluate(proctor, rows + repeated, [{"id": 0, "solution": "print(0)"}])
    assert [result["status"] for result in results] == ["passed"]


def test_a_fence_chooses_among_rows_of_one_id(proctor):
    tests = [{"input": "", "output": "1"}]
    rows = [{"id": "1/A", "language": name, "official_tests": tests} for name in ("cpp", "python")]
    _, results = evaluate(proctor, rows, [{"id": "1/A", "reply": "```python\nprint(1)\n```"}])
    assert [result["status"] for result in results] == ["passed"]


@pytest.mark.parametrize(
    ("sample", "said"),
    [
        ({"task_id": "HumanEval/0", "solution": ""}, "unknown task_id"),
        ({**SUM, "solution": "print(3)", "generation": "print(4)"}, "its 'generation'"),
    ],
)
def test_a_sample_that_would_be_misread_is_refused(proctor, sample, said):
    proctor.write({"p.jsonl": lines([SUM]), "s.jsonl": lines([sample])})
    assert said in refusal(proctor, "p.jsonl", "s.jsonl")


def test_large_files_reach_the_solution_whole(proctor):
    texts = {f"{name}.py": f"TEXT = {name * 1_200_000!r}\n" for name in "ab"}
    main = "import a, b\ndef ends(): return [a.TEXT[-1], len(a.TEXT), b.TEXT[0], len(b.TEXT)]\n"
    problem = {"test_list": ["assert ends() == ['a', 1200000, 'b', 1200000]"]}
    files = {"a.py": texts["a.py"], "solution.py": main, "b.py": texts["b.py"]}
    summary, _ = evaluate(proctor, [problem], [{"task_id": 0, "files": files}] * 2, "--jobs", 1)
    assert summary["passed"] == 2


def test_a_comment_takes_no_position_but_a_broken_row_does(proctor):
    rows = [lines([{"inputs": [""], "outputs": [str(n)]}]) for n in (0, 2)]
    proctor.write({"p.jsonl": "// saved today\n" + rows[0] + '{"inputs": [\n' + rows[1]})
    samples = [{"task_id": n, "solution": f"print({n})"} for n in (0, 2)]
    assert evaluate(proctor, "p.jsonl", samples)[0]["passed"] == 2
