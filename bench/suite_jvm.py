"""Java and Kotlin in a batch, beside a cold compile and run for each sample."""

from __future__ import annotations

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judges
from harness import Bench, Row, Skipped, medians

# NUMBER makes each sample distinct, and FACTOR makes it right (2) or wrong.
SOURCES = {
    "java": """
public class Main {
    static final int SAMPLE = NUMBER;
    public static void main(String[] arguments) throws Exception {
        var in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        System.out.println(FACTOR * Long.parseLong(in.readLine().trim()));
    }
}
""",
    "kotlin": """
const val SAMPLE = NUMBER
fun main() = println(FACTOR * readln().trim().toLong())
""",
}
IO_CASES = 100
BATCH_SIZES = {"java": 200, "kotlin": 100}
# A cold run costs the same each time, so its rate is taken from the first few samples.
COLD_SAMPLES_A_JOB = {"java": 8, "kotlin": 2}


def cold_run(bench: Bench, language: str, number: int, source: str) -> None:
    folder = bench.folder / f"{language}{number}"
    folder.mkdir()
    if language == "java":
        (folder / "Main.java").write_text(source)
        bench.run("javac", "Main.java", cwd=folder)
        bench.run("java", "Main", cwd=folder, input=b"21\n")
        return
    home = Path(shutil.which("kotlinc") or "").resolve().parent.parent
    if (home / "libexec/kotlin").is_dir():
        home /= "libexec/kotlin"
    (folder / "Main.kt").write_text(source)
    bench.run(home / "bin/kotlinc", "Main.kt", "-d", ".", cwd=folder)
    bench.run("java", "-cp", f".:{home}/lib/kotlin-stdlib.jar", "MainKt", cwd=folder, input=b"21\n")


def batch(bench: Bench, language: str) -> Row:
    tests = json.dumps({"inputs": ["21\n"], "outputs": ["42\n"]})
    problems = bench.write_lines("problems.jsonl", [{"task_id": "double", "input_output": tests}])
    right = [number % 5 < 3 for number in range(BATCH_SIZES[language])]
    sources = [
        SOURCES[language].replace("NUMBER", str(number)).replace("FACTOR", "2" if ok else "3")
        for number, ok in enumerate(right)
    ]
    rows = [{"task_id": "double", "language": language, "solution": text} for text in sources]
    # The first run on a machine compiles proctor's own driver.
    judges.proctor(bench, problems, bench.write_lines("first.jsonl", rows[:1]))
    ours = judges.proctor(bench, problems, bench.write_lines("samples.jsonl", rows))
    if ours.passed != right:
        raise RuntimeError(f"wrong verdicts in {language}")

    few = list(enumerate(sources[: COLD_SAMPLES_A_JOB[language] * bench.jobs]))
    began = time.perf_counter()
    with ThreadPoolExecutor(bench.jobs) as pool:
        list(pool.map(lambda sample: cold_run(bench, language, *sample), few))
    cold = len(few) / (time.perf_counter() - began)
    work = f"{language.title()}, {len(rows)} samples"
    rates = [f"{rate:.3g} a second" for rate in (ours.rate, cold)]
    return Row(work, rates[0], "a cold compile and run", rates[1], ours.rate / cold, 5)


def many_cases(bench: Bench) -> Row:
    source = SOURCES["java"].replace("NUMBER", "0").replace("FACTOR", "2")
    inputs = [f"{number}\n" for number in range(IO_CASES)]
    folder = bench.folder / "cases"
    folder.mkdir()
    (folder / "Main.java").write_text(source)
    outputs = [f"{2 * number}\n" for number in range(IO_CASES)]
    (folder / "io.json").write_text(json.dumps({"inputs": inputs, "outputs": outputs}))

    def ours() -> float:
        flags = ("--solution", "Main.java", "--io", "io.json")
        return bench.run(bench.program, "run", *flags, cwd=folder, env=judges.environment(bench))

    def cold() -> float:
        seconds = bench.run("javac", "Main.java", cwd=folder)
        runs = (bench.run("java", "Main", cwd=folder, input=text.encode()) for text in inputs)
        return seconds + sum(runs)

    own, theirs = medians(3, ours, cold)
    work, peer = f"Java, {IO_CASES} small --io cases", "a compile, and a cold JVM for each case"
    return Row(work, f"{own:.2f} s", peer, f"{theirs:.2f} s", theirs / own, 4)


def measure(bench: Bench) -> list[Row]:
    if not (shutil.which("javac") and shutil.which("kotlinc")):
        raise Skipped("Java or Kotlin is missing; run ./dev toolchains")
    return [*(batch(bench, language) for language in SOURCES), many_cases(bench)]
