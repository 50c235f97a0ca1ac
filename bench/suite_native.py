"""C++, Go and Rust: rates beside a cold compiler, and verdicts on Kattis's and Aider's material.

PROCTOR_ROWS limits the samples and the submissions of each kind, for a quick look.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judges
from harness import Bench, Row, Skipped

MOST = int(os.environ.get("PROCTOR_ROWS", 1000))

# NUMBER makes each sample distinct, and FACTOR makes it right (2) or wrong.
SOURCES = {
    "cpp": """#include <bits/stdc++.h>
using namespace std;
int main() {
  vector<long long> all = {NUMBER};
  for (long long n; cin >> n;) all.push_back(n + 1000);
  sort(all.begin(), all.end());
  cout << FACTOR * (all.back() - 1000) << endl;
}
""",
    "go": """package main
import ("bufio"; "fmt"; "os")
func main() {
	n := NUMBER
	fmt.Fscan(bufio.NewReader(os.Stdin), &n)
	fmt.Println(FACTOR * n)
}
""",
}
# The title, the cold compiler, how many samples a job gives it, and the target.
PEERS = {
    "cpp": ("C++", "g++ -O2 -o main main.cpp", 5, 3.5),
    "go": ("Go", "go build -o main main.go", 1, 5),
}
KATTIS_FOLDERS = {
    "accepted": {"passed"},
    "wrong_answer": {"wrong_answer"},
    "time_limit_exceeded": {"time_limit"},
    "run_time_error": {"runtime_error", "memory_limit"},  # Kattis has no verdict for memory.
}
OUR_ENDINGS = {".c", ".cc", ".cpp", ".go", ".rs", ".py", ".java", ".kt", ".js"}


def cold_run(bench: Bench, language: str, number: int, source: str) -> bool:
    folder = bench.folder / f"{language}{number}"
    folder.mkdir()
    (folder / f"main.{language}").write_text(source)
    empty_cache = {**os.environ, "GOCACHE": str(folder / "cache")}
    bench.run(*PEERS[language][1].split(), cwd=folder, env=empty_cache)
    return subprocess.run(folder / "main", input=b"21\n", capture_output=True).stdout == b"42\n"


def batch(bench: Bench, language: str) -> Row:
    title, peer, cold_samples, target = PEERS[language]
    tests = json.dumps({"inputs": ["21\n"], "outputs": ["42\n"]})
    problems = bench.write_lines("problems.jsonl", [{"task_id": "double", "input_output": tests}])
    right = [number % 5 < 3 for number in range(min(60, MOST))]
    sources = [
        SOURCES[language].replace("NUMBER", str(number)).replace("FACTOR", "2" if ok else "3")
        for number, ok in enumerate(right)
    ]
    rows = [{"task_id": "double", "language": language, "solution": text} for text in sources]
    # The first runs on a machine compile the header, or Go's standard library.
    judges.proctor(bench, problems, bench.write_lines("first.jsonl", rows[:3]))
    ours = judges.proctor(bench, problems, bench.write_lines("samples.jsonl", rows))

    few = list(enumerate(sources[: cold_samples * bench.jobs]))
    began = time.perf_counter()
    with ThreadPoolExecutor(bench.jobs) as pool:
        theirs = list(pool.map(lambda sample: cold_run(bench, language, *sample), few))
    cold = len(few) / (time.perf_counter() - began)
    if ours.passed != right or theirs != right[: len(few)]:
        raise RuntimeError(f"wrong verdicts in {title}")
    rates = [f"{rate:.3g} a second" for rate in (ours.rate, cold)]
    cold_name = f"a cold `{peer.split(' -o')[0]}` and run"
    work = f"{title}, {len(rows)} samples"
    return Row(work, rates[0], cold_name, rates[1], ours.rate / cold, target)


def kattis_flags(bench: Bench, problem: Path) -> list[object]:
    cases = bench.folder / problem.name
    cases.mkdir()
    for number, path in enumerate(sorted(problem.glob("data/**/*.in"))):
        shutil.copy(path, cases / f"{number}.in")
        shutil.copy(path.with_suffix(".ans"), cases / f"{number}.ans")
    flags: list[object] = ["--io", cases, "--checker-style", "kattis", "--fail-fast"]
    interactive = re.search("^type: interactive", (problem / "problem.yaml").read_text(), re.M)
    for validator in problem.glob("output_validator*/*/*.cc"):
        flags += ["--interactor" if interactive else "--checker", validator]
    return flags


def kattis(bench: Bench) -> Row:
    agreed = []
    for problem in sorted(bench.checkout("Kattis/problemtools").glob("examples/*/")):
        flags = kattis_flags(bench, problem)
        for folder, statuses in KATTIS_FOLDERS.items():
            for path in sorted(problem.glob(f"submissions/{folder}/*"))[:MOST]:
                if path.suffix not in OUR_ENDINGS or "py2" in path.name:
                    continue
                command = [bench.program, "run", "--json", "--solution", path, *flags]
                done = subprocess.run(
                    list(map(str, command)), capture_output=True, env=judges.environment(bench)
                )
                status = json.loads(done.stdout).get("status")
                agreed.append(status in statuses)
                if status not in statuses:
                    print(f"{path}: {status} {done.stderr.decode()}")
    ours, named = f"{sum(agreed)} agree", f"{len(agreed)} verdicts"
    work = "Kattis's example submissions"
    return Row(work, ours, "their folders' names", named, sum(agreed) / len(agreed), 1)


def polyglot(bench: Bench) -> None:
    root = bench.checkout("Aider-AI/polyglot-benchmark")
    lines = ["| Track | References | Pass | Lack a crate | Others |", "|---|--:|--:|--:|---|"]
    for track in ("cpp", "go", "rust"):
        out = bench.folder / f"{track}.jsonl"
        flags = ["--references", "--jobs", bench.jobs, "--timeout", 30, "--out", out]
        command = [bench.program, "eval", "--problems", root / track, *flags]
        bench.run(*command, accept=(0, 1, 2, 3), env=judges.environment(bench))
        results = judges.read_lines(out)
        failed = [row for row in results if not row["passed"]]
        others = [row["task_id"] for row in failed if "crate `" not in json.dumps(row)]
        counts = [len(results), len(results) - len(failed), len(failed) - len(others)]
        cells = [track, *map(str, counts), ", ".join(others) or "none"]
        lines.append(f"| {' | '.join(cells)} |")
    bench.tables["native-polyglot"] = "\n".join(lines)


def measure(bench: Bench) -> list[Row]:
    if not all(map(shutil.which, ("g++", "go", "rustc"))):
        raise Skipped("g++, Go or Rust is missing; run ./dev toolchains")
    rows = [batch(bench, language) for language in SOURCES]
    try:
        rows.append(kattis(bench))
        if "PROCTOR_ROWS" not in os.environ:
            polyglot(bench)
    except Skipped as reason:
        print(f"left out: {reason}")
    return rows
