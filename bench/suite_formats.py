"""Real rows of each format, and how many verdicts agree with recorded ones or with its harness.

PROCTOR_ROWS=N takes at most N samples of each set, and PROCTOR_SETS=WORD,WORD only the sets whose
line has one of the words. PROCTOR_PYTHON names an interpreter with the packages that the rows use.
"""

from __future__ import annotations

import gzip
import json
import os
import re
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence, TypeVar

import generations
from harness import Bench, Row, Skipped

Item = TypeVar("Item")
Fields = dict[str, Any]
MOST_COMPILED = 40


@dataclass
class Attempt:
    problem: Fields
    code: str | None  # None for the row's own solution.
    passes: bool = True
    form: str = "solution"


def spread(items: Sequence[Item], most: int = sys.maxsize) -> list[Item]:
    most = min(most, int(os.environ.get("PROCTOR_ROWS", most)))
    return list(items[:: max(1, len(items) // most)][:most])


def read(path: Path) -> list[Fields]:
    text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
    if text.lstrip().startswith("["):
        return list(json.loads(text))
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def evaluate(bench: Bench, *source: object) -> list[Fields]:
    python = os.environ.get("PROCTOR_PYTHON", sys.executable)
    flags = ("--timeout", 20, "--memory", "2G", "--jobs", bench.jobs, "--python", python)
    try:
        bench.run(bench.program, "eval", *source, *flags, "--out", "out.jsonl", accept=(0, 3))
        return read(bench.folder / "out.jsonl")
    except FileNotFoundError:
        raise Skipped("a toolchain is missing") from None
    finally:
        (bench.folder / "out.jsonl").unlink(missing_ok=True)


def judge(bench: Bench, attempts: list[Attempt], language: str | None = None) -> list[Fields]:
    """A result for each, with `agrees`."""
    rows = [{**attempt.problem, "task_id": at} for at, attempt in enumerate(attempts)]
    source: tuple[object, ...] = ("--references",)
    if attempts[0].code is not None:
        samples = (
            {"task_id": at, attempt.form: attempt.code, "language": language}
            for at, attempt in enumerate(attempts)
        )
        source = ("--samples", bench.write_lines("samples.jsonl", samples))
    results = evaluate(bench, "--problems", bench.write_lines("problems.jsonl", rows), *source)
    for result in results:
        attempt = attempts[result["task_id"]]
        result["agrees"] = result["passed"] == attempt.passes
        names = (attempt.problem.get(name) for name in ("task_id", "question_id", "name"))
        result["task_id"] = next((name for name in names if name), result["task_id"])
    return results


def runs_cleanly(bench: Bench, programs: list[str], language: str = "python") -> list[bool]:
    """Whether each exits with 0: all that a harness asks, which joins a solution and its tests."""
    row = {"public_tests": {"input": [""], "output": ["no program prints this"]}}
    results = judge(bench, [Attempt(row, program) for program in programs], language)
    return [result["status"] == "wrong_answer" for result in results]


def references(bench: Bench, name: str, most: int = sys.maxsize) -> list[Fields]:
    rows = spread(read(bench.data_file(name)), most)
    path = bench.write_lines("problems.jsonl", rows)
    return evaluate(bench, "--problems", path, "--references")


def exercises(bench: Bench, repository: str, track: str = "") -> list[Fields]:
    folders = sorted((bench.checkout(repository) / track).glob("exercises/practice/*"))
    flags = [word for folder in spread(folders) for word in ("--problems", folder)]
    return evaluate(bench, *flags, "--references")


def reflexion(bench: Bench) -> list[Fields]:
    runs = bench.checkout("noahshinn/reflexion") / "programming_runs/root"
    rows = spread(read(next(runs.glob("reflexion_humaneval_py_pass_at_1/*.jsonl"))))
    attempts = [Attempt(row, row["solution"], row["is_solved"], "completion") for row in rows]
    return judge(bench, attempts)


def apps(bench: Bench) -> list[Fields]:
    rows = read(bench.data_file("apps/apps-five.jsonl"))
    attempts = [Attempt(row, code) for row in rows for code in json.loads(row["solutions"])]
    return judge(bench, spread(attempts))


def livecodebench(bench: Bench) -> list[Fields]:
    rows = read(bench.checkout("XZC888/MavenCoder") / "data/lcb.jsonl")
    problems = {row["question_id"]: row for row in rows}
    graded = read(next(bench.checkout("LiveCodeBench/submissions").glob("O1-Mini*/*all.json")))
    attempts = [
        Attempt(problems[row["question_id"]], row["code_list"][0])
        for row in graded
        if row["question_id"] in problems and row["graded_list"][0]
    ]
    return judge(bench, spread(attempts))


def kodcode(bench: Bench) -> list[Fields]:
    attempts = [
        Attempt(
            {"question_id": f"{row['question_id']}/{name}", "test_code": trial["test_code"]},
            trial["solution_code"],
            trial["test_result"] == "Pass",
        )
        for path in sorted(bench.checkout("KodCode-AI/kodcode").glob("demo/KodCode_*.json"))
        for row in read(path)
        for name, trial in row["trials"].items()
    ]
    return judge(bench, spread(attempts))


def acecode(bench: Bench) -> list[Fields]:
    [row] = read(bench.data_file("acecode/acecode_sample.jsonl"))
    attempts = [Attempt(row, one["completion"], one["pass_rate"] == 1) for one in row["inferences"]]
    return judge(bench, spread(attempts))


def leetcode(bench: Bench) -> list[Fields]:
    attempts = [
        Attempt(row, code)
        for row in read(bench.data_file("leetcode/LeetCodeDataset-part.jsonl.gz"))
        for code in (
            row["completion"],
            *re.findall(r"```python\n(.*?)```", row["response"], re.S)[:1],
        )
    ]
    attempts = spread(attempts)
    harness = "{prompt}\n{0}\n{test}\ncheck({entry_point})\n"
    programs = [harness.format(attempt.code, **attempt.problem) for attempt in attempts]
    for attempt, passes in zip(attempts, runs_cleanly(bench, programs)):
        attempt.passes = passes
    return judge(bench, attempts)


def code_r1(bench: Bench) -> list[Fields]:
    path = bench.checkout("agentica-project/rllm") / "rllm/data/train/code/leetcode.json"
    attempts = [
        Attempt({"reward_model": {"ground_truth": json.dumps(row["tests"])}}, row["solutions"])
        for row in spread(read(path))
    ]
    return judge(bench, attempts)


def code_r1_parquet(bench: Bench) -> list[Fields]:
    path = bench.checkout("Goodman-liyu/A-Data-Centric-Study") / "data/code-r1-12k/test.parquet"
    return evaluate(bench, "--problems", path, "--references")


def code_contests(bench: Bench) -> list[Fields]:
    own = generations.code_contests(bench)
    problems = {row["task_id"]: row for row in own.problems}
    attempts = [Attempt(problems[s["task_id"]], s["solution"], s["recorded"]) for s in own.samples]
    return judge(bench, spread(attempts))


def nemo_gym(bench: Bench) -> list[Fields]:
    folder = bench.checkout("NVIDIA-NeMo/Gym") / "resources_servers/code_gen/data"

    def question(row: Fields) -> str:
        return str(row["responses_create_params"]["input"][0]["content"])

    problems = {question(row): row for row in read(folder / "example.jsonl")}
    attempts = [
        Attempt(problems[question(row)], row["extracted_model_output"], row["reward"] == 1, "reply")
        for row in read(folder / "example_rollouts.jsonl")
    ]
    return judge(bench, attempts)


def completions(rows: list[Fields]) -> Iterator[Attempt]:
    """Each reply from the prompt's last line to the first stop token, as MultiPL-E would cut it."""
    for row in rows:
        words = re.findall(r"\w+|\S", row["prompt"].rstrip().split("\n")[-1])
        parts = re.split(r"\s*".join(map(re.escape, words)) + "\n", row["gpt_solution"], maxsplit=1)
        body = "".join(parts[1:])
        for stop in (*row["stop_tokens"], "\n```"):
            body = body.partition(stop)[0]
        if body:
            yield Attempt(row, body, form="completion")


def as_one_program(attempt: Attempt, language: str) -> str:
    text = f"{attempt.problem['prompt']}{attempt.code}\n{attempt.problem['tests']}"
    if language == "java":  # Its harness turns assertions on.
        return re.sub(r"(?m)^ *assert(\(.*\));$", r"if (!\1) throw new AssertionError();", text)
    if language != "go":
        return text
    test = re.findall(r"func (Test\w+)", attempt.problem["tests"])[0]
    return re.sub(r"package \w+", "package main", text, count=1) + (
        "func main() { testing.Main(func(string, string) (bool, error) { return true, nil },"
        f' []testing.InternalTest{{{{Name: "Test", F: {test}}}}}, nil, nil) }}\n'
    )


def multipl_e(bench: Bench, language: str) -> list[Fields]:
    rows = read(bench.data_file(f"multipl-e/humaneval-{language}.jsonl.gz"))
    attempts = spread(list(completions(rows)), sys.maxsize if language == "js" else MOST_COMPILED)
    programs = [as_one_program(attempt, language) for attempt in attempts]
    for attempt, passes in zip(attempts, runs_cleanly(bench, programs, language)):
        attempt.passes = passes
    return judge(bench, attempts, language)


OWN, RECORDED, HARNESS = "its references pass", "recorded verdicts", "its harness's program"
AIDER = "Aider-AI/polyglot-benchmark"
SETS: list[tuple[str, str, str, Callable[[Bench], list[Fields]]]] = [
    ("humaneval", "GPT-4's solutions, from Reflexion", RECORDED, reflexion),
    ("mbpp", "sanitized MBPP", OWN, partial(references, name="mbpp/sanitized-mbpp.json")),
    ("mbpp", "MBPP+", OWN, partial(references, name="evalplus/MbppPlus-OriginFmt.jsonl.gz")),
    ("evalplus", "HumanEval+", OWN, partial(references, name="evalplus/HumanEvalPlus.jsonl.gz")),
    (
        "bigcodebench",
        "rows that need no network",
        OWN,
        partial(references, name="bigcodebench/BigCodeBench-part.jsonl.gz"),
    ),
    ("kodcode", "trials of the demo's finished rows", RECORDED, kodcode),
    ("acecode", "generations for one row", RECORDED, acecode),
    ("leetcode", "references and a model's responses", HARNESS, leetcode),
    (
        "deepcoder",
        "LeetCode rows",
        OWN,
        partial(references, name="deepcoder/leetcode-part.json.gz"),
    ),
    ("code-r1", "LeetCode scripts, from DeepCoder's copy", OWN, code_r1),
    ("code-r1", "its test split, as Parquet for verl", OWN, code_r1_parquet),
    ("codecontests", "three models' attempts, on the public tests", RECORDED, code_contests),
    ("apps", "all solutions of five problems", OWN, apps),
    ("livecodebench", "o1-mini's passes, on the public tests", RECORDED, livecodebench),
    ("nemo-gym", "example rollouts", RECORDED, nemo_gym),
    *(
        ("multipl-e", f"a model's `{name}`", HARNESS, partial(multipl_e, language=name))
        for name in ("js", "ts", "java", "cpp", "go", "rs")
    ),
    *(
        ("mbxp", title, OWN, partial(references, name=f"mbxp/{name}-part.jsonl.gz", most=most))
        for title, name, most in (("Java", "mbjp", 150), ("Kotlin", "mbkp", MOST_COMPILED))
    ),
    *(
        (
            "exercism-track",
            f"Aider's `{name}`",
            OWN,
            partial(exercises, repository=AIDER, track=name),
        )
        for name in ("python", "javascript", "java", "cpp", "go", "rust")
    ),
    *(
        ("exercism-track", f"`{name}`", OWN, partial(exercises, repository=name))
        for name in ("exercism/typescript", "exercism/kotlin")
    ),
]


def measure(bench: Bench) -> list[Row]:
    lines = [
        "| Format | Real rows | Against | Judged | Agree | Errors | Sealed |",
        "|---" * 3 + "|--:" * 4 + "|",
    ]
    for name, rows, against, run in SETS:
        start = f"| `{name}` | {rows} | {against}"
        if not any(word in start for word in os.environ.get("PROCTOR_SETS", "").split(",")):
            continue
        try:
            results = run(bench)
        except (Skipped, RuntimeError) as reason:
            print(f"Skipped {name}, {rows}: {str(reason)[-300:]}")
            continue
        judged = [result for result in results if result["status"] != "judge_error"]
        agreed = [result for result in judged if result.get("agrees", result["passed"])]
        for result in results:
            if not any(result is other for other in agreed):
                print(f"{name}, {result['task_id']}: {result['result'][:200]}", flush=True)
        sealed = sum(result["integrity"] == "sealed" for result in judged)
        errors = len(results) - len(judged)
        lines.append(f"{start} | {len(judged)} | {len(agreed)} | {errors} | {sealed} |")
    bench.tables["formats"] = "\n".join(lines)
    return []
