"""The page's views Agent runs and Review, in Chromium."""

import pytest
from browsing import MARKUP, check_layouts, press, type_into
from conftest import ROOT, require_tier
from playwright.sync_api import expect
from scripted_model import ScriptedModel, answer, bash
from solving import RIGHT, RUN, claim, write

NEARLY = "def initials(name):\n    return ''.join(word[0].upper() for word in name.split())"


@pytest.mark.parametrize(("passed", "word"), [(5, "false"), (4, "true")])
def test_steps_arrive_live_and_the_claim_is_measured(page, start_server, passed, word):
    require_tier("namespaces")
    script = [
        bash(f"cat > solution.py <<'END'\n{NEARLY}\nEND", thought=f"I will write it. {MARKUP}"),
        bash(
            "echo '{}' > cases.json; echo wait$((1+1)); until [ -e go ]; do sleep .1; done; false"
        ),
        answer({"passed": passed, "total": 5}),
    ]
    with ScriptedModel(script) as model:
        server = start_server(env=model.variables())
        page.goto(server.url + "/#agents")
        press(page, "Start")
        expect(page.locator(".live .output")).to_have_text("wait2")
        expect(page.get_by_role("log")).to_contain_text(MARKUP)
        (run,) = server.request("GET", "/v1/agent/runs").json["data"]
        server.request("PUT", f"/v1/sessions/{run['sessionId']}/files?path=go", b"")
        expect(page.get_by_text(f"The claim is {word}.")).to_be_visible()
    expect(page.locator(".figure b")).to_have_text([f"{passed} of 5", "4 of 5"])
    check_layouts(page, "agent-run")
    page.get_by_role("link", name="Agent runs").click()
    expect(page.locator("a.item")).to_contain_text("completed")
    check_layouts(page, "agents")


def test_a_run_of_solve_is_listed(page, server, solver):
    half = RIGHT.replace("n < 0", "n < -5")
    solver.solve([bash(write(half)), bash(RUN), claim()], "--data", server.data)
    page.goto(server.url + "/#agents")
    expect(page.get_by_text("This server has no model")).to_be_visible()
    page.get_by_role("link", name="triangle-numbers").click()
    expect(page.locator(".figure b")).to_have_text(["10 of 10", "9 of 10"])
    check_layouts(page, "solve")


def test_a_review_adds_up(page, server):
    page.goto(server.url + "/#review")
    page.locator("[data-line='1']").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.type("eval runs whatever code the caller sends")
    page.get_by_label("Category").select_option("security")
    page.locator("[data-line='6']").click()
    page.keyboard.type("The name is too long")
    press(page, "Submit findings")
    expect(page.get_by_role("log")).to_contain_text("1 accepted, 0 repeated, 1 not accepted")
    press(page, "Ask for a hint")
    expect(page.get_by_role("log")).to_contain_text("Hint:")
    page.locator("[data-line='9']").click()
    check_layouts(page, "review")
    page.get_by_text("Offer a patch").click()
    type_into(page, "Patch", (ROOT / "tasks/py-review-easy/fix.py").read_text())
    press(page, "Finish")
    expect(page.get_by_role("log")).to_contain_text("The patch passes. The review is over.")

    (episode,) = server.request("GET", "/history").json
    expect(page.locator(".figure b").first).to_have_text(f"{episode['score']:.2f}")
    for amounts in (".ledger .amount", "[role=log] .amount"):
        parts = [float(text.replace("−", "-")) for text in page.locator(amounts).all_inner_texts()]
        assert sum(parts) == pytest.approx(episode["score"], abs=0.02)
