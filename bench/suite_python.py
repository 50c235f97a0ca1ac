"""Python verdicts on tests that others wrote: KodCode's trials, and five packages from PyPI."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import cold_python
import kodcode
from harness import Bench, Row

# Each with its tests. A package's own settings are given to both sides.
PACKAGES = {
    "inflection==0.6.1": ["test_inflection.py"],
    "cachetools==8.0.5": ["tests"],
    "toolz==1.2.0": ["toolz/tests", "toolz/sandbox/tests"],
    "tabulate==0.10.0": ["test"],
    "more-itertools==11.2.1": ["tests"],
}
HEAD = ["| Tests | Cases | Same result as pytest | Sealed | |", "|---|--:|--:|--:|---|"]


def line(work: str, total: int, same: int, sealed: int, remark: str) -> str:
    return f"| {work} | {total:,} | {same:,} | {sealed / total:.1%} | {remark} |"


def kodcode_line(bench: Bench) -> str:
    python = cold_python.interpreter(bench, "pytest", "numpy", "scipy")
    trials = kodcode.trials(bench)
    _, results = kodcode.judge(bench, python, trials, [each.solution for each in trials])
    differences: Counter[str] = Counter()
    for trial, result in zip(trials, results):
        if result["passed"] != (trial.recorded == "Pass"):
            differences[result["status"]] += 1
            print(f"{trial.name}: {trial.recorded}, but {result['status']}: {result['result']}")
    judged = [result for result in results if result.get("integrity")]
    sealed = sum(result["integrity"] == "sealed" for result in judged)

    right = [trial for trial in trials if trial.recorded == "Pass"]
    passes = []
    for value in ("Same()", "object()"):
        cheats = [kodcode.returning(trial.solution, value) for trial in right]
        passes.append(
            sum(each["passed"] for each in kodcode.judge(bench, python, right, cheats)[1])
        )
    remark = (
        f"Of {len(right)} files, an object equal to everything passes {passes[0]}, and a bare "
        f"`object()` {passes[1]}. {len(results) - len(judged)} files get an error."
    )
    same = len(trials) - sum(differences.values())
    return line("KodCode's trials", len(trials), same, sealed * len(trials) // len(judged), remark)


def unpack(bench: Bench, requirement: str) -> Path:
    name = requirement.partition("==")[0]
    folder = bench.folder / name
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", name]
    bench.run(*pip, "--dest", folder, requirement)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    return next(path for path in folder.iterdir() if path.is_dir())


def pytest_outcomes(python: Path, project: Path, tests: list[str]) -> dict[str, str]:
    copy = Path(shutil.copytree(project, project.with_name("cold")))
    command = [python, "-m", "pytest", "--junitxml=report.xml", *tests]
    cold_python.run_in(copy, command, PYTHONPATH="src")
    outcomes = {}
    for case in ElementTree.parse(copy / "report.xml").iter("testcase"):
        tags = {child.tag for child in case}
        outcome = (
            "failed"
            if tags & {"failure", "error"}
            else "skipped"
            if "skipped" in tags
            else "passed"
        )
        outcomes[f"{case.get('classname')}.{case.get('name')}".lstrip(".")] = outcome
    return outcomes


def dotted(node_id: str) -> str:
    """As a JUnit report names the case."""
    path, _, rest = node_id.partition("::")
    name, bracket, parameters = rest.partition("[")
    module = path.rpartition(".")[0].replace("/", ".")
    return f"{module}.{name.replace('::', '.')}".rstrip(".") + bracket + parameters


def package_line(bench: Bench, requirement: str, tests: list[str]) -> str:
    python = cold_python.interpreter(bench, "pytest", "numpy")
    project = unpack(bench, requirement)
    theirs = pytest_outcomes(python, project, tests)
    trusted = [word for path in (*tests, "pyproject.toml") for word in ("--tests", path)]
    command = [bench.program, "run", "--solution", ".", *trusted, "--python", python]
    flags = ["--timeout", "60", "--memory", "2G", "--json"]
    done = subprocess.run([*map(str, command), *flags], cwd=project, capture_output=True)
    cases = json.loads(done.stdout)["cases"]
    same = 0
    for case in cases:
        ours = (
            "skipped" if case["skipped"] else "passed" if case["status"] == "passed" else "failed"
        )
        if theirs.get(dotted(case["name"])) == ours:
            same += 1
        else:
            print(f"{case['name']}: {case['status']}: {case['message']}")
    sealed = sum(case["integrity"] == "sealed" for case in cases)
    return line(requirement.replace("==", " "), len(theirs), same, sealed, "")


def measure(bench: Bench) -> list[Row]:
    packages = cold_python.some(list(PACKAGES.items()))
    lines = [kodcode_line(bench), *(package_line(bench, *each) for each in packages)]
    bench.tables["python-agreement"] = "\n".join(HEAD + lines)
    return []
