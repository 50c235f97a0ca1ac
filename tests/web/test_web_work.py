"""The page keeps typed work, marks what is stale, and counts each action once."""

import json

from browsing import NARROW, press, type_into
from learning import RIGHT
from playwright.sync_api import expect

EVAL = "eval runs whatever code the caller sends"


def editor(page):
    return page.get_by_role("textbox", name="Solution", exact=True)


def test_a_verdict_goes_stale_and_a_run_can_be_replaced_or_stopped(page, server):
    page.goto(server.url)
    stale = page.get_by_text("This verdict is stale")
    press(page, "Run")
    expect(page.locator(".verdict")).to_contain_text("4 of 5")
    expect(stale).to_be_hidden()
    page.get_by_label("Language").select_option("java")
    expect(stale).to_be_visible()
    page.get_by_label("Language").select_option("python")
    expect(stale).to_be_hidden()
    expect(page.get_by_text("press Escape and then Tab").first).to_be_visible()

    type_into(page, "Solution", "import time; time.sleep(600)")
    expect(stale).to_be_visible()
    page.route("**/v1/judge", lambda route: None, times=2)  # Two runs that never end.
    page.keyboard.press("Control+Enter")
    press(page, "Stop")
    expect(page.get_by_text("The run was stopped.")).to_be_visible()
    with page.expect_request("**/v1/judge"):
        press(page, "Run")
    type_into(page, "Solution", "def initials(name): return 'O'")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_contain_text("1 of 5")
    expect(stale).to_be_hidden()


def test_a_second_tab_follows_the_first(page, server):
    second = page.context.new_page()
    for tab in (page, second):
        tab.goto(server.url)
        expect(editor(tab)).to_be_visible()
    type_into(page, "Solution", "first = 1")
    expect(editor(second)).to_have_text("first = 1")
    editor(second).press("Control+End")
    second.keyboard.insert_text("2")
    expect(editor(page)).to_have_text("first = 12")


def test_differences_that_json_or_length_would_hide(page, server):
    lists = {"pair": [1, 2], "long": [7] * 1900, "huge": [7] * 20_000}
    cases = [{"property": name, "input": {}, "expected": value} for name, value in lists.items()]
    solution = "def pair(): return {1, 2}\n"
    solution += "def long(): return [7] * 1899 + [8]\ndef huge(): return [7] * 19_999 + [8]\n"
    # In the request, as typing so much would take long.
    request = {"language": "python", "solution": solution, "cases": json.dumps({"cases": cases})}
    page.route("**/v1/judge", lambda route: route.continue_(post_data=request))
    page.goto(server.url)
    press(page, "Run")
    expect(page.locator(".case")).to_contain_text(
        ["got a set", "7, 8]", "at [19999]: expected 7, got 8"]
    )


def test_languages_kinds_and_starters_are_the_servers(page, server):
    languages = server.request("GET", "/v1/languages").json["data"]
    page.goto(server.url)
    options = page.get_by_label("Language").locator("option")
    expect(options).to_have_text([language["title"] for language in languages])
    page.get_by_label("Language").select_option("go")
    expect(page.get_by_label("Tests as")).to_have_value("io")
    expect(page.locator("option[value=cases]")).to_have_attribute("disabled", "")
    expect(editor(page)).to_contain_text("package main")


def test_signals_and_each_cases_integrity_are_shown(page, server):
    def with_both(route):
        verdict = route.fetch().json()
        verdict["cases"][0]["integrity"] = "shared"
        signals = [{"kind": "planted_file", "detail": "conftest.py"}]
        route.fulfill(json={**verdict, "signals": signals})

    page.route("**/v1/judge", with_both)
    page.goto(server.url)
    press(page, "Run")
    expect(page.locator(".signal")).to_have_text("Signal: planted file · conftest.py")
    expect(page.locator(".case .pill.plain")).to_have_text(["sealed", "shared", *["sealed"] * 3])


def test_a_challenge_keeps_work_and_counts_a_submission_once(page, server, learner):
    learner.new("--data", server.data)
    page.set_viewport_size(NARROW)
    page.goto(server.url + "/#challenges")
    page.get_by_role("link", name="Double").click()
    type_into(page, "Solution", "mine = 1")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        press(page, "Load the file")
    assert "Replace" in asked.value.message
    expect(editor(page)).to_have_text("mine = 1")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/submit", lose_the_reply, times=1)
    page.get_by_label("Confidence").fill("40")
    press(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    press(page, "Submit")
    expect(page.get_by_text("you were 40% sure")).to_be_in_viewport()
    (challenge,) = server.request("GET", "/v1/challenges").json["challenges"]
    assert len(challenge["attempts"]) == 1

    page.get_by_role("button", name="Reveal").dblclick()
    expect(page.get_by_text("0 of 2 withheld")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Reveal")).to_be_focused()
    assert (
        server.request("GET", f"/v1/challenges/{challenge['id']}").json["revelation"]["revealed"]
        == 1
    )

    type_into(page, "Solution", RIGHT)
    expect(page.get_by_text("This result is for other code")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Open the code of attempt 1")
    expect(editor(page)).to_have_text("mine = 1")


def test_a_tutors_challenge_is_not_taken_for_the_built_in_of_its_title(page, server, learner):
    learner.new("--data", server.data, title="Page ranges")
    page.set_viewport_size(NARROW)
    for _ in range(2):
        page.goto(server.url + "/#challenges")
        page.get_by_role("button", name="Page ranges").click()
        expect(editor(page)).to_contain_text("def summarize(pages)")
        expect(page.get_by_role("heading", name="Page ranges")).to_be_in_viewport()
        expect(page.locator("main")).to_be_focused()
    assert len(server.request("GET", "/v1/challenges").json["challenges"]) == 2


def test_a_review_keeps_findings_and_pays_for_each_step_once(page, server):
    page.set_viewport_size(NARROW)
    page.goto(server.url + "/#review")
    page.locator("[data-line='2']").click()
    page.keyboard.insert_text(EVAL)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Challenges").click()
    expect(page.get_by_role("heading", name="Calibration")).to_be_visible()
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Task", exact=True).select_option("py-review-hard")  # Asks, and is refused.
    expect(page.get_by_label("Task", exact=True)).to_have_value("py-review-easy")
    expect(page.get_by_label("What is wrong on line 2")).to_have_value(EVAL)

    page.get_by_role("button", name="Ask for a hint").dblclick()
    expect(page.get_by_role("log").get_by_text("Hint:")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Ask for a hint")).to_be_focused()
    page.get_by_label("Category").select_option("security")
    page.get_by_role("button", name="Submit findings").evaluate(
        "submit => { submit.click(); submit.nextElementSibling.click(); }"
    )
    expect(page.get_by_role("log")).to_contain_text("The review is over.")
    for count in ("Defects found: 1", "Repeats: 0", "Hints: 1"):
        expect(page.locator(".ledger")).to_contain_text(count)
    expect(page.locator(".sent .pill")).to_have_text("accepted")


def test_behind_a_key_each_has_an_episode_and_the_last_task_wins(page, start_server):
    key = "open sesame"
    server = start_server(env={"PROCTOR_API_KEY": key})
    assert server.request("POST", "/ws/tickets").status == 401
    assert server.request("GET", "/ws/tickets/x", headers={"upgrade": "websocket"}).status == 401
    second = page.context.new_page()
    for tab in (page, second):
        tab.goto(server.url + "/#review")
        tab.get_by_role("textbox", name="API key").fill(key)
        press(tab, "Continue")
        press(tab, "Ask for a hint")
        expect(tab.locator(".ledger")).to_contain_text("Hints: 1")
    second.get_by_label("Task", exact=True).evaluate("""task => {
        for (task.value of ["py-review-medium", "py-review-hard"])
            task.dispatchEvent(new Event("change"));
    }""")
    hard = server.request("GET", "/tasks/py-review-hard", headers={"x-api-key": key}).json
    expect(second.get_by_role("heading", name=hard["title"])).to_be_visible()
    press(page, "Ask for a hint")
    expect(page.locator(".ledger")).to_contain_text("Hints: 2")
