"""OpenEnv's own client and validator, and schemathesis, against the running server."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT
from reviewing import EASY, EVAL_FINDING

PROBLEM = {
    "task_id": "double",
    "prompt": "def double(x):\n",
    "entry_point": "double",
    "canonical_solution": "    return x * 2\n",
    "test": "def check(candidate):\n    assert candidate(4) == 8\n",
}


@pytest.fixture
def server(start_server, tmp_path):
    (tmp_path / "problems.jsonl").write_text(json.dumps(PROBLEM))
    return start_server("--problems", tmp_path / "problems.jsonl", env={"MAX_CONCURRENT_ENVS": "2"})


def client(url):
    from openenv import GenericEnvClient

    return GenericEnvClient(base_url=url).sync()


def test_the_client_plays_both_environments(server):
    with client(server.url) as review, client(server.url + "/envs/code") as code:
        assert review.reset(task_id=EASY.id, episode_id="e1").observation["code"] == EASY.code
        assert review.step({"findings": [EVAL_FINDING]}).reward == 0.57
        with pytest.raises(RuntimeError, match="operation"):
            review.step({"operation": "dance"})
        result = review.step({"operation": "finalize", "patched_code": EASY.read("fix.py")})
        assert (result.reward, result.done) == (0.2, True)
        assert (review.state()["episode_id"], review.state()["step_count"]) == ("e1", 2)

        assert code.reset().observation["prompt"] == PROBLEM["prompt"]
        assert code.step({"code": "def double(x):\n    return x + x"}).reward == 1

        with pytest.raises(RuntimeError, match="CAPACITY_REACHED"), client(server.url) as third:
            third.reset()


def test_the_validator_passes(server):
    from openenv.cli._validation import validate_running_environment

    for prefix in ("", "/envs/review", "/envs/code"):
        report = validate_running_environment(server.url + prefix, timeout_s=60)
        assert report["passed"] and report["mode"] == "simulation", report
        assert b"POST /step" in server.request("GET", prefix + "/docs").body


@pytest.mark.parametrize("prefix", ["", "/envs/code"])
def test_schemathesis_finds_no_server_error(server, tmp_path, prefix):
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{server.url}{prefix}/openapi.json",
    ]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1"]
    command += ["--phases", "examples,coverage,fuzzing", "--max-examples", "10"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=600)
    assert done.returncode == 0 and "passed" in done.stdout, done.stdout + done.stderr


def test_the_manifest_parses():
    from openenv.validation.parsers.openenv_yaml import OpenEnvYamlParser

    assert OpenEnvYamlParser().parse(ROOT).name == "proctor_review"
