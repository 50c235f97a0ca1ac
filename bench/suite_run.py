"""`proctor run` from a cold start, beside the interpreter alone."""

from __future__ import annotations

from harness import ROOT, Bench, Row, medians

IO_CASES = 100


def trivial_test(bench: Bench) -> Row:
    (bench.folder / "solution.py").write_text("def add(a, b):\n    return a + b\n")
    (bench.folder / "test.py").write_text("from solution import add\nassert add(1, 2) == 3\n")
    command = ["run", "--solution", "solution.py", "--tests", "test.py", "--python", bench.python]
    ours, bare = medians(
        100,
        lambda: bench.run(bench.program, *command),
        lambda: bench.run(bench.python, "test.py"),
    )
    times = [f"{seconds * 1000:.1f} ms" for seconds in (ours, bare)]
    work = "`run` of a trivial test, sealed"
    return Row(work, times[0], "`python3 test.py`", times[1], ours / bare, None, at_most=True)


def standard_io(bench: Bench) -> Row:
    solution = ROOT / "examples/sum_lines/solution.py"
    inputs = [f"{number} {number * 7}\n" for number in range(IO_CASES)]
    outputs = [f"{number * 8}\n" for number in range(IO_CASES)]
    cases = bench.write_lines("io.json", [{"inputs": inputs, "outputs": outputs}])
    command = ["run", "--solution", solution, "--io", cases, "--python", bench.python]
    ours, cold = medians(
        7,
        lambda: bench.run(bench.program, *command),
        lambda: sum(bench.run(bench.python, solution, input=text.encode()) for text in inputs),
    )
    times = [f"{seconds * 1000:,.0f} ms" for seconds in (ours, cold)]
    work = f"Python `--io`, {IO_CASES} cases"
    return Row(work, times[0], "a cold `python3` each", times[1], cold / ours, 8)


def measure(bench: Bench) -> list[Row]:
    return [trivial_test(bench), standard_io(bench)]
