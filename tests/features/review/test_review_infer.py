"""`proctor infer`, with a scripted model."""

import json
import os

import pytest
from reviewing import EASY, EVAL_FINDING
from scripted_model import ScriptedModel, fail, say, without_model

ACTION = json.dumps({"operation": "submit_findings", "findings": [EVAL_FINDING]})
FINALIZE = say('{"operation": "finalize"}')


def infer(proctor, script, **settings):
    with ScriptedModel(script) as model:
        done = proctor("infer", env={**model.environment(), **settings})
    path = proctor.folder / settings.get("INFERENCE_REPORT_PATH", "inference_results.json")
    return done, json.loads(path.read_text()), model.requests


def test_the_defaults(proctor):
    whole = {"findings": EASY.findings, "patched_code": EASY.read("fix.py")}
    done, report, requests = infer(proctor, [say(json.dumps(whole))] + [say("No idea.")] * 8)
    assert done.returncode == 0
    assert [task["rewards"] for task in report["tasks"]] == [[1, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert report["mean_score"] == pytest.approx(1 / 3)
    assert (requests[0].body["temperature"], requests[0].body["max_tokens"]) == (0, 900)
    assert "2 |     scores = eval(text)" in requests[0].task


@pytest.mark.parametrize(
    "reply",
    [
        f"Here is {{my}} review [1]:\n```json\n{ACTION}\n```\nDone.",
        f'<think>{{"findings": []}}</think>{ACTION}',
        ACTION[:-2] + ', {"title": "cut of',
        ACTION[:-1] + ', "patched_code": "import js',
        ACTION[:-2] + ",],}",
        ACTION.replace("whatever ", "whatever\n"),
        ACTION.replace("security", "scary").replace("submit_findings", "report"),
        json.dumps([EVAL_FINDING]),
        json.dumps(EVAL_FINDING),
    ],
)
def test_untidy_replies(proctor, reply):
    _, report, _ = infer(proctor, [say(reply)], MAX_TASKS="1", MAX_STEPS="1")
    assert report["tasks"][0]["score"] == 0.57


def test_a_task_that_fails_is_reported_and_the_rest_go_on(proctor):
    script = [say(ACTION), FINALIZE, fail(400, "no thanks"), FINALIZE]
    done, report, _ = infer(proctor, script, INFERENCE_REPORT_PATH="out/report.json")
    assert done.returncode == 3
    assert [task["error"] is None for task in report["tasks"]] == [True, False, True]
    assert (report["errors"], report["mean_score"]) == (1, 0.285)


def test_against_a_server(proctor, server):
    settings = {"ENV_BASE_URL": server.url + "/", "MAX_TASKS": "1"}
    _, report, _ = infer(proctor, [say(ACTION), FINALIZE], **settings)
    assert report["mean_score"] == server.request("GET", "/history").json[0]["score"] == 0.57
    server.stop()
    done, report, _ = infer(proctor, [], **settings)
    assert done.returncode == 3 and server.url in report["error"]


def test_against_an_image(proctor, server):
    stand_in = f"""#!/bin/sh
echo "$@" >> {proctor.folder}/calls
case $1 in run) echo c1 ;; port) echo 127.0.0.1:{server.port} ;; esac
"""
    proctor.write({"bin/docker": stand_in})
    (proctor.folder / "bin/docker").chmod(0o755)
    settings = {"PYTHON_ENV_IMAGE": "python_env-env:latest", "MAX_TASKS": "1"}
    settings["PATH"] = f"{proctor.folder}/bin:{os.environ['PATH']}"
    assert infer(proctor, [say(ACTION), FINALIZE], **settings)[1]["mean_score"] == 0.57
    calls = (proctor.folder / "calls").read_text().splitlines()
    assert calls[0].endswith("python_env-env:latest") and calls[-1] == "rm --force c1"


def test_bad_settings_are_named(proctor):
    done = proctor("infer", env={**without_model(), "MODEL_NAME": "m"})
    assert done.returncode == 2
    assert "API_BASE_URL, HF_TOKEN or OPENAI_API_KEY" in done.stderr
    with ScriptedModel([]) as model:
        for name in ("MAX_STEPS", "MAX_TASKS", "TEMPERATURE", "MAX_TOKENS"):
            done = proctor("infer", env={**model.environment(), name: "-1"})
            assert done.returncode == 2 and name in done.stderr
