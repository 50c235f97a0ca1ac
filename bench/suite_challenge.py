"""A repeated `challenge test` after an edit, beside a cold compile and run of the same files."""

from __future__ import annotations

import itertools
import json
import shutil
import subprocess
from pathlib import Path

from harness import Bench, Row, Skipped, medians

# The solution, in which each edit changes NUMBER, and its tests.
FILES = {
    "python": {
        "solution.py": "EDIT = NUMBER\ndef twice(n): return 2 * n\n",
        "tests.py": "from solution import twice\nassert twice(21) == 42\n",
    },
    "typescript": {
        "solution.ts": "export const edit = NUMBER, twice = (n: number) => 2 * n;\n",
        "tests.ts": 'import { twice } from "./solution";\n'
        "if (twice(21) !== 42) throw new Error();\n",
    },
    "java": {
        "Solution.java": "class Solution { int edit = NUMBER; "
        "static int twice(int n) { return 2 * n; } }",
        "Tests.java": "public class Tests { public static void main(String[] arguments) { "
        "if (Solution.twice(21) != 42) throw new Error(); } }",
    },
    "kotlin": {
        "Solution.kt": "const val EDIT = NUMBER\nfun twice(n: Int) = 2 * n\n",
        "Tests.kt": "fun main() = check(twice(21) == 42)\n",
    },
}
ROUNDS = {"python": 21, "typescript": 5, "java": 5, "kotlin": 2}
TARGETS = {"python": 1, "typescript": 1, "java": 3, "kotlin": 3}


def cold_commands(language: str, toolchain: str) -> list[list[object]]:
    if language == "python":
        return [[toolchain, "-B", "tests.py"]]
    if language == "typescript":
        return [[toolchain, "--module", "commonjs", "tests.ts"], ["node", "tests.js"]]
    if language == "java":
        return [["javac", *FILES[language]], ["java", "Tests"]]
    home = Path(toolchain).resolve().parent.parent
    if (home / "libexec/kotlin").is_dir():
        home /= "libexec/kotlin"
    return [
        [home / "bin/kotlinc", *FILES[language], "-d", "."],
        ["java", "-cp", f".:{home}/lib/kotlin-stdlib.jar", "TestsKt"],
    ]


def compare(bench: Bench, language: str, toolchain: str) -> Row:
    (solution, source), (tests, program) = FILES[language].items()
    withheld = f"Withheld{Path(tests).suffix}"
    for name, text in ((tests, program), (withheld, program + "\n"), ("task.md", "Double it.")):
        (bench.folder / name).write_text(text)
    folder, data = bench.folder / f"challenge-{language}", bench.folder / "challenge-data"
    files = ["--statement", "task.md", "--public", tests, "--withheld", withheld]
    bench.run(bench.program, "challenge", "new", folder, *files, "--data", data)
    edits = itertools.count()

    def after_an_edit(commands: list[list[object]]) -> float:
        (folder / solution).write_text(source.replace("NUMBER", str(next(edits))))
        return sum(bench.run(*command, cwd=folder) for command in commands)

    test: list[list[object]] = [[bench.program, "challenge", "test", "--data", data]]
    if language == "python":
        toolchain = str(bench.python)
        test[0] += ["--python", toolchain]
    try:
        after_an_edit(test)
        ours, cold = medians(
            ROUNDS[language],
            lambda: after_an_edit(test),
            lambda: after_an_edit(cold_commands(language, toolchain)),
        )
    finally:
        shutil.rmtree(data / "warm", ignore_errors=True)  # Which ends the warm compiler.
    ours_text, cold_text = (f"{seconds * 1000:.0f} ms" for seconds in (ours, cold))
    work = f"`challenge test` after an edit, {language}"
    return Row(work, ours_text, "a cold compile and run", cold_text, cold / ours, TARGETS[language])


def measure(bench: Bench) -> list[Row]:
    doctor = subprocess.run([bench.program, "doctor", "--json"], capture_output=True)
    found = json.loads(doctor.stdout)["languages"]
    if not all(found[language]["available"] for language in FILES):
        raise Skipped("a language is missing; run ./dev toolchains")
    return [compare(bench, language, found[language]["path"]) for language in FILES]
