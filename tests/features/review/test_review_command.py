"""`proctor review` and POST /review."""

import json
import shutil

import pytest
from conftest import PROGRAM, doctor
from scripted_model import ScriptedModel, say, without_model

CODE = """import subprocess


def run(text, seen=[]):
    for key, _ in text.items():
        seen.append(key)
    subprocess.run(text, shell=True)
    return eval(text)
"""
EXPECTED = {("B006", 4, "bug"), ("PERF102", 5, "performance"), ("S307", 8, "security")}


def places(findings):
    return {(one["rule_id"], one["line"], one["category"]) for one in findings}


def review(proctor, *arguments, **options):
    return json.loads(proctor("review", *arguments, "--json", **options).stdout)["findings"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_findings(proctor, tier, encoding):
    proctor.write({"my app.py": CODE.replace("\n", "\r\n").encode(encoding)})
    findings = review(proctor, "my app.py", "--isolation", tier)
    assert places(findings) >= EXPECTED
    assert all(one["rationale"] and one["recommendation"] for one in findings)
    assert {(one["file"], one["source"]) for one in findings} == {("my app.py", "ruff")}
    assert [path.name for path in proctor.folder.iterdir()] == ["my app.py"]


def test_text_and_exit_codes(proctor):
    proctor.write({"app/a.py": CODE, "app/sub/b.py": "def f(:\n", "good.py": "X = 1\n"})
    done = proctor("review", "app", "good.py")
    assert done.returncode == 1
    assert "app/a.py:8:12: critical security" in done.stdout
    assert "app/sub/b.py:1:7: critical bug: Syntax error" in done.stdout
    assert proctor("review", "good.py").returncode == 0
    missing = proctor("review", "absent.py")
    assert missing.returncode == 2 and "absent.py" in missing.stderr
    assert proctor("review").returncode == 2


def test_sarif(proctor):
    proctor.write({"my app.py": CODE})
    log = json.loads(proctor("review", "my app.py", "--sarif").stdout)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert sorted(rules) == sorted({result["ruleId"] for result in run["results"]})
    (result,) = (result for result in run["results"] if result["ruleId"] == "S307")
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("my%20app.py", 8)
    assert result["level"] == "error"


def test_the_route(server):
    def post(body):
        return server.request("POST", "/review", body)

    assert places(post({"code": CODE, "context": "a helper"}).json["findings"]) >= EXPECTED
    assert post({"code": ""}).json == {"findings": [], "summary": "No findings."}
    for broken in ("def f(:", "\0", "x = '\ud800'"):
        assert post({"code": broken}).json["findings"][0]["severity"] == "critical"
    assert post({"code": "(" * 200_000}).status in (200, 422)
    for body, field in [
        ({}, "code"),
        ({"code": 1}, "code"),
        ({"code": "", "model": True}, "model"),
    ]:
        assert post(body).status == 422 and field in post(body).json["detail"]


def test_a_model_is_asked_only_on_request_and_its_findings_are_marked(proctor, start_server):
    proctor.write({"a.py": CODE})
    found = [{"title": "Vague name", "line": 4}, {"title": "Past the end", "line": 99}]
    with ScriptedModel(lambda _: say(json.dumps({"findings": found}))) as model:
        server = start_server(env=model.environment())
        review(proctor, "a.py", env=model.environment())
        server.request("POST", "/review", {"code": CODE})
        assert model.requests == []
        for findings in (
            review(proctor, "a.py", "--model", env=model.environment()),
            server.request("POST", "/review", {"code": CODE, "model": True}).json["findings"],
        ):
            assert [one["title"] for one in findings if one["source"] == "model"] == ["Vague name"]
            assert places(findings) >= EXPECTED
    assert proctor("review", "a.py", "--model", env=without_model()).returncode == 2


def test_ruff_is_found_beside_the_program_or_reported_missing(proctor, monkeypatch):
    ruff = doctor()["ruff"]
    assert ruff["available"] and ruff["version"].startswith("ruff ")
    proctor.write({"a.py": CODE, "bin/keep": "", "lib/proctor/keep": ""})
    monkeypatch.setattr("conftest.PROGRAM", shutil.copy(PROGRAM, proctor.folder / "bin"))
    bare = {"PATH": "/nowhere"}
    done = proctor("review", "a.py", env=bare)
    assert done.returncode == 3 and "pip install ruff" in done.stderr
    shutil.copy(ruff["path"], proctor.folder / "lib/proctor/ruff")
    assert places(review(proctor, "a.py", env=bare)) >= EXPECTED
