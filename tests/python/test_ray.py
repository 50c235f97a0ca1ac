"""A real Ray cluster of two nodes, on loopback."""

import json
import os
import subprocess
import sys

import pytest
from batches import evaluate, humaneval, lines, read_lines
from conftest import ROOT
from waiting import children, eventually

ENVIRONMENT = {
    "PYTHONPATH": str(ROOT / "python"),
    "RAY_raylet_start_wait_time_s": "180",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
NODE = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 << 20}


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            cluster.add_node(include_dashboard=False, **NODE)
            yield cluster
        finally:
            cluster.shutdown()


def start_eval(proctor, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "proctor.ray", *arguments],
        cwd=proctor.folder,
        env=os.environ | ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def judges_under(node):
    """The proctor processes that a node's workers have started."""
    raylet = node.all_processes["raylet"][0].process.pid
    return [judge for worker in children(raylet) for judge in children(worker) if children(judge)]


def test_eval_loses_a_node_and_no_sample(cluster, proctor):
    doomed = cluster.add_node(**NODE)
    problems = [humaneval(f"T/{n}", [f"candidate({n}) == {2 * n}"]) for n in range(8)]
    problems.append({"task_id": "T/8", "test_list": []})
    bodies = ["return 2 * x", "return x", "return 1 // 0", "return ("]
    samples = [
        {"task_id": f"T/{n % 9}", "completion": f"    {bodies[n % 4]}\n", "number": n}
        for n in range(300)
    ]
    summary, expected = evaluate(proctor, problems, samples, code=3)

    slow = "import time; time.sleep(0.1)\n"
    slowed = [sample | {"completion": sample["completion"] + slow} for sample in samples]
    proctor.write({"slow.jsonl": lines(slowed)})
    files = ("--problems", "problems.jsonl", "--samples", "slow.jsonl", "--out", "ray.jsonl")
    with start_eval(proctor, "--address", cluster.address, *files, "--json") as run:
        out = proctor.folder / "ray.jsonl"
        eventually(lambda: judges_under(doomed) and out.read_text().count("\n") > 60, 180)
        cluster.remove_node(doomed, allow_graceful=False)
        output, errors = run.communicate(timeout=240)

    assert "lost the judge" in errors and " with 0 samples" not in errors.splitlines()[0]
    assert run.returncode == 3
    assert json.loads(output) | {"wall_seconds": 0} == summary | {"wall_seconds": 0}
    assert [row | {"completion": 0} for row in read_lines(out)] == [
        row | {"completion": 0} for row in expected
    ]


def test_a_cluster_serves_rewards_and_sends_tests_once(cluster):
    import ray

    from proctor import JudgeError
    from proctor.ray import Cluster
    from proctor.rewards import CodeReward

    ray.init(cluster.address, log_to_driver=False)
    try:
        with Cluster() as judges:
            replies = [f"def f(): return {n % 3}" for n in range(60)]
            problems = [[f"assert f() == {n % 2}"] for n in range(60)]
            scores = CodeReward(judge=judges).score(replies, problems)
            assert scores == [n % 3 == n % 2 for n in range(60)]
            # A node takes a number for each problem that it is sent.
            assert max(next(node._numbers) for node in judges._nodes.values()) == 2
        with pytest.raises(JudgeError, match="/nowhere/python"), pytest.warns(RuntimeWarning):
            Cluster(python="/nowhere/python").run_many([{"solution": "", "problem": ["assert 1"]}])
    finally:
        ray.shutdown()


def test_bad_arguments_are_refused_before_ray_starts(proctor):
    with start_eval(proctor, "--problems", "missing.jsonl", "--references") as run:
        assert "missing.jsonl" in run.communicate(timeout=120)[1]
    assert run.returncode == 2
