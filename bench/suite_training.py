"""The ways into a training run, beside `proctor eval` on the same samples and processors."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable, Sequence
from unittest import mock

import judges
import samples
from harness import ROOT, Bench, Row, medians
from serving import Connection, serving

sys.path.insert(0, str(ROOT / "python"))
from proctor import Judge, Request

ROUNDS = 3
EACH = 8
PROGRAMS_FOR_EACH_JOB = 300


def timed(work: Callable[[], Sequence[bool]], expected: Sequence[bool]) -> Callable[[], float]:
    def rate() -> float:
        began = time.perf_counter()
        passed = work()
        seconds = time.perf_counter() - began
        if list(passed) != list(expected):
            raise RuntimeError("the verdicts are not those of eval")
        return len(passed) / seconds

    return rate


def post_all(port: int, path: str, bodies: Sequence[object], clients: int) -> list[Any]:
    answers: list[Any] = [None] * len(bodies)
    rest = iter(range(len(bodies)))

    def client(_: int) -> None:
        with Connection(port) as connection:
            for at in rest:
                answers[at] = connection.ask(path, bodies[at])[1]

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
    return answers


def row(work: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    return Row(
        work, f"{ours:,.0f} a second", peer, f"{theirs:,.0f} a second", ours / theirs, target
    )


def run_code(bench: Bench, port: int) -> Row:
    def served() -> list[bool]:
        numbers = range(PROGRAMS_FOR_EACH_JOB * bench.jobs)
        bodies = [{"language": "python", "code": f"print({number})"} for number in numbers]
        answers = post_all(port, "/run_code", bodies, 2 * bench.jobs)
        return [answers[at]["run_result"]["stdout"] == f"{at}\n" for at in numbers]

    def cold() -> list[bool]:
        def one(number: int) -> bool:
            command = [str(bench.python), "-c", f"print({number})"]
            return subprocess.run(command, capture_output=True).stdout == b"%d\n" % number

        with ThreadPoolExecutor(bench.jobs) as pool:
            return list(pool.map(one, range(30 * bench.jobs)))

    ours, theirs = medians(
        ROUNDS,
        timed(served, [True] * PROGRAMS_FOR_EACH_JOB * bench.jobs),
        timed(cold, [True] * 30 * bench.jobs),
    )
    return row("`/run_code`, one line of Python", ours, "a cold `python3`", theirs, 5)


def measure(bench: Bench) -> list[Row]:
    # Ray's workers take these from the environment.
    settings = {"PROCTOR": str(bench.program), "PYTHONPATH": str(ROOT / "python")}
    with mock.patch.dict(
        os.environ, judges.environment(bench, RAY_USAGE_STATS_ENABLED="0", **settings)
    ):
        return compare(bench)


def compare(bench: Bench) -> list[Row]:
    import ray

    from proctor.ray import Cluster

    problems = bench.data_file(judges.HUMANEVAL)
    rows = {problem["task_id"]: problem for problem in judges.read_lines(problems)}
    lines: list[Any] = list(samples.humaneval_samples(list(rows.values()), EACH))
    path = bench.write_lines("samples.jsonl", lines)
    requests = [Request(completion=at["completion"], problem=rows[at["task_id"]]) for at in lines]
    expected = judges.proctor(bench, problems, path).passed

    ray.init(
        "local",
        num_cpus=bench.jobs,
        include_dashboard=False,
        logging_level="error",
        _node_ip_address="127.0.0.1",
    )
    python = str(bench.python)
    flags = ("--jobs", bench.jobs, "--python", python)
    with serving(bench.program, bench.folder, *flags) as (port, _), Cluster(
        python=python
    ) as cluster:

        def package() -> list[bool]:
            with Judge(jobs=bench.jobs, python=python) as judge:
                return [verdict.ok for verdict in judge.run_many(requests)]

        def http() -> list[bool]:
            answers = post_all(port, "/v1/judge", requests, 3 * bench.jobs)
            return [answer["status"] == "passed" for answer in answers]

        def on_ray() -> list[bool]:
            return [verdict.ok for verdict in cluster.run_many(requests)]

        cluster.run_many(requests[:EACH])
        plain, *rates = medians(
            ROUNDS,
            lambda: judges.proctor(bench, problems, path).rate,
            *(timed(way, expected) for way in (package, http, on_ray)),
        )
        served = run_code(bench, port)
    ray.shutdown()
    ways = {"the Python package": 0.85, "`/v1/judge`": 0.85, "a running Ray cluster": 0.75}
    return [
        row(f"HumanEval through {way}", rate, "`proctor eval`", plain, target)
        for (way, target), rate in zip(ways.items(), rates)
    ] + [served]
