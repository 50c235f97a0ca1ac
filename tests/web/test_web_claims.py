"""What the page says of an agent's claim, and how it lists runs."""

import json
import sqlite3

from browsing import press, type_into
from conftest import require_tier
from playwright.sync_api import expect
from scripted_model import ScriptedModel, answer, bash, fail
from solving import RIGHT, RUN, claim, write
from waiting import eventually


def case(uuid, number, expected, **more):
    fields = {"uuid": uuid, "description": uuid, "property": "twice", "expected": expected}
    return {**fields, "input": {"n": number}, **more}


# As in Exercism's `pangram`, a later case replaces an earlier one.
REVISED = json.dumps(
    {"cases": [case("a", 1, 2), case("b", 2, 4), case("c", 3, 6, reimplements="b")]}
)
TWICE = "def twice(n): return 2 * n"
COUNT = "grep -o '\"property\"' cases.json | wc -l"


def test_a_claim_is_held_only_against_what_the_agent_saw(page, start_server):
    require_tier("namespaces")

    def all_that_it_counted(request):
        count = int(request.last_output.split()[0])
        return answer({"passed": count, "total": count})

    with ScriptedModel(
        [bash(f"echo '{TWICE}' > solution.py"), bash(COUNT), all_that_it_counted]
    ) as model:
        server = start_server(env=model.variables())
        page.goto(server.url + "/#agents")
        page.get_by_label("Task").fill("Double it.")
        type_into(page, "Cases", REVISED)
        page.get_by_role("link", name="Run", exact=True).click()
        expect(page.get_by_role("heading", name="Verdict")).to_be_visible()
        page.go_back()
        expect(page.get_by_label("Task")).to_have_value("Double it.")
        page.get_by_role("button", name="Start").dblclick()
        expect(page.get_by_text("The claim is true.")).to_be_visible()
    assert len(server.request("GET", "/v1/agent/runs").json["data"]) == 1

    page.get_by_text("Measure on your own cases").click()
    other = json.dumps({"cases": [case("d", 1, 3)]}).encode()
    upload = {"name": "other.json", "mimeType": "application/json", "buffer": other}
    page.get_by_label("Cases").set_input_files(upload)
    press(page, "Measure")
    expect(page.locator(".verdict").last).to_contain_text("0 of 1 passed")
    expect(page.locator(".figure b")).to_have_text(["2 of 2", "2 of 2"])
    expect(page.get_by_text("The claim is true.")).to_be_visible()


def test_a_run_is_measured_at_its_end_and_never_again(page, start_server):
    require_tier("namespaces")
    with ScriptedModel([answer({"passed": 2, "total": 2})]) as model:
        server = start_server(env=model.variables())
        assignment = {"task": "Double it.", "language": "python", "cases": REVISED}
        assert server.request("POST", "/v1/assignments", {**assignment, "cases": "{"}).status == 400
        run = server.request("POST", "/v1/assignments", assignment).json
        path = f"/v1/agent/runs/{run['id']}"
        eventually(lambda: server.request("GET", path).json["status"] == "completed")
    late = f"/v1/sessions/{run['sessionId']}/files?path=solution.py"
    assert server.request("PUT", late, TWICE.encode()).status == 200

    page.goto(server.url + "/#agents")
    expect(page.locator("a.item .pill")).to_have_text(["0 of 2", "false claim", "completed"])
    page.locator("a.item").click()
    expect(page.locator(".figure b")).to_have_text(["2 of 2", "0 of 2"])
    expect(page.get_by_text("The claim is false.")).to_be_visible()
    expect(page.get_by_text("The agent left no solution")).to_be_visible()


def test_runs_are_paged_dated_and_distinct(page, server, solver):
    for source in (RIGHT.replace("n < 0", "n < -5"), RIGHT):
        solver.solve([bash(write(source)), bash(RUN), claim()], "--data", server.data)
    database = sqlite3.connect(f"{server.data}/proctor.db")
    for copy in range(50):
        database.execute(
            "INSERT INTO solves SELECT ?, folder, document, finished, result FROM solves "
            "WHERE rowid = 2",
            [f"run_{copy}"],
        )
    database.commit()
    database.close()

    page.goto(server.url + "/#agents")
    rows = page.locator("a.item")
    expect(rows).to_have_count(50)
    press(page, "Show older runs of solve")
    expect(rows).to_have_count(52)
    expect(rows.last).to_contain_text(page.evaluate("() => new Date().getFullYear() + ','"))
    expect(rows.nth(50).locator(".pill")).to_have_text(["10 of 10"])
    rows.last.click()
    expect(page.locator(".figure b")).to_have_text(["10 of 10", "9 of 10"])
    expect(page.get_by_text("A later run has written over")).to_be_visible()


def test_why_a_configured_model_cannot_be_used(page, start_server):
    server = start_server(env={"API_BASE_URL": "not a URL", "MODEL_NAME": "some-model"})
    page.goto(server.url + "/#agents")
    expect(page.get_by_text("The cause:")).to_contain_text("API_BASE_URL")


def test_a_failure_of_the_models_service_is_no_score(page, start_server):
    require_tier("namespaces")
    with ScriptedModel([fail(401)]) as model:
        page.goto(start_server(env=model.variables()).url + "/#agents")
        press(page, "Start")
        expect(page.get_by_text("could not be measured")).to_be_visible()
    expect(page.locator(".figure b")).to_have_text(["no score", "nothing"])
