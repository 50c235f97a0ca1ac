"""The rate and the memory of `proctor eval` as the samples and the jobs grow."""

from __future__ import annotations

import re
import subprocess
import time
from pathlib import Path

import judges
import samples
from harness import Bench, Row, medians

MOST_SAMPLES = 100_000
LARGE_MIB = 40


def rate_and_memory(bench: Bench, problems: Path, path: Path, jobs: int) -> tuple[float, float]:
    """Samples a second, and the peak MiB of the judge's own process, on `jobs` processors."""
    command = judges.eval_command(bench, problems, path, jobs)
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=judges.on_processors(jobs)
    ) as process:
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.05)
    seconds = time.perf_counter() - began
    if process.returncode != 0:
        raise RuntimeError(f"{command} failed")
    return len(judges.read_lines(bench.folder / "results.jsonl")) / seconds, peak / 1024


def large_sample(bench: Bench) -> Row:
    text = "def f(): return 1\n" + f"#{'-' * 62}\n" * (LARGE_MIB << 14)
    problems = bench.write_lines("one.jsonl", [{"test_list": ["assert f() == 1"]}])
    path = bench.write_lines("huge.jsonl", [{"task_id": 0, "solution": text}])
    peak = rate_and_memory(bench, problems, path, 1)[1]
    work, size = "One large sample: the judge's memory", f"{LARGE_MIB} MiB"
    return Row(work, f"{peak:.0f} MiB", "its size", size, peak / LARGE_MIB, 5, at_most=True)


def measure(bench: Bench) -> list[Row]:
    rows = samples.quick_mbpp_problems(bench)
    problems = bench.write_lines("mbpp.jsonl", rows)
    each = -(-MOST_SAMPLES // 10 // len(rows))
    small = bench.write_lines("small.jsonl", samples.mbpp_samples(rows, each))
    large = bench.write_lines("large.jsonl", samples.mbpp_samples(rows, 10 * each))
    _, small_memory = rate_and_memory(bench, problems, small, 2)
    one, two, bare_one, bare_two = medians(
        3,
        lambda: rate_and_memory(bench, problems, small, 1)[0],
        lambda: rate_and_memory(bench, problems, small, 2)[0],
        lambda: judges.bare_fork(bench, problems, small, 1).rate,
        lambda: judges.bare_fork(bench, problems, small, 2).rate,
    )
    many, memory = rate_and_memory(bench, problems, large, 2)
    size = f"{10 * each * len(rows):,} samples"
    rate, mebibytes = "{:,.0f} a second".format, "{:.1f} MiB".format
    growth = memory / small_memory
    return [
        Row("2 jobs on 2 cores", rate(two), "1 job on 1 core", rate(one), two / one, 1.8),
        Row(
            "The same, by a warm fork with no sandbox",
            rate(bare_two),
            "1 job on 1 core",
            rate(bare_one),
            bare_two / bare_one,
            None,
        ),
        Row(f"{size}: rate", rate(many), "a tenth of them", rate(two), many / two, 0.95),
        Row(
            f"{size}: the judge's memory (limit 64 MiB)",
            mebibytes(memory),
            "a tenth of them",
            mebibytes(small_memory),
            growth,
            1.1,
            at_most=True,
        ),
        large_sample(bench),
    ]
