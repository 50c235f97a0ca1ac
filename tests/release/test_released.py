"""What each release offered still works, and what it stored still opens."""

import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from boxline_fixtures import client, eventually
from conftest import require_tier
from learning import RIGHT, SECRET
from scripted_model import bash, say
from tour import EVAL, tour

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.tsv"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def stored(release, tmp_path):
    shutil.copytree(release, tmp_path, dirs_exist_ok=True)
    return tmp_path


def bring_up_to_date(data):
    """Moves the times of sessions and runs to now, as old ones rightly expire."""
    (path,) = data.glob("*.db")
    with closing(sqlite3.connect(path)) as database, database:
        (created,) = database.execute("SELECT created FROM sessions").fetchone()
        age = int(time.time() * 1000) - created

        def shift(text):
            return re.sub(r"\b\d{13}\b", lambda found: str(int(found[0]) + age), text)

        database.create_function("shift", 1, shift)
        for table in ("sessions", "runs"):
            database.execute(f"UPDATE {table} SET document = shift(document)")


def test_flags_fields_routes_and_python_calls_remain(tmp_path):
    require_tier("namespaces")
    today = tour(tmp_path)
    assert RELEASES
    for release in RELEASES:
        for line in (release / "interface.tsv").read_text().splitlines():
            name, pinned = line.split("\t")
            assert set(pinned.split()) - today[name] == set(), name


@each_release
def test_a_results_file_resumes(stored, proctor):
    first = (stored / "results.jsonl").read_text().splitlines()[0]
    # A mark that judging the sample again would lose.
    first = first.replace('"result": "passed"', '"result": "kept"')
    (stored / "results.jsonl").write_text(first + "\n")
    done = proctor(*EVAL, "--out", "results.jsonl", "--resume", "--json")
    assert done.returncode == 0, done.stderr
    lines = (stored / "results.jsonl").read_text().splitlines()
    assert [json.loads(line)["passed"] for line in lines] == [True, False]
    assert json.loads(lines[0])["result"] == "kept"


@each_release
def test_a_solved_exercise_checks_against_its_record(stored, solver):
    report = solver.check("--require-record")
    assert report["ok"], report


@each_release
def test_a_challenge_goes_on(stored, learner):
    assert [attempt["status"] for attempt in learner.attempts()] == ["wrong_answer"]
    assert learner.json("reveal", "work")["cases"][0]["input"] == {"n": SECRET}
    assert learner.submit(RIGHT, passes=True)["attempt"] == 2


@each_release
def test_a_server_keeps_its_sessions_runs_and_reviews(stored, start_boxline, scripted):
    shutil.move(stored / "state/proctor", stored / "data")
    bring_up_to_date(stored / "data")
    server = start_boxline()
    assert server.request("GET", "/config").json["hint_penalty"] == 0.25
    assert "py-review-easy" in server.request("GET", "/history").body.decode()
    assert "triangle-numbers" in server.request("GET", "/v1/solves").body.decode()

    bx = client(server)
    (run,) = server.request("GET", "/v1/agent/runs").json["data"]
    assert bx.agent.get(run["id"])["steps"][0]["output"] == "kept\n"
    scripted.play([bash("cat note note"), lambda request: say(request.last_output)])
    resumed = bx.agent.resume(run["id"], max_steps=5)["id"]
    eventually(lambda: bx.agent.get(resumed)["status"] in ("completed", "failed"))
    assert bx.agent.get(resumed)["result"] == "kept\nkept\n", bx.agent.get(resumed)
