"""The page's frame, and its views Run and Challenges, in Chromium."""

import subprocess

import pytest
from browsing import MARKUP, check_layouts, press, type_into
from conftest import ROOT, require_language
from learning import NARROW, RIGHT, SECRET
from playwright.sync_api import expect


def test_the_bundle_is_built_from_these_sources():
    command = ["bash", "-c", "source scripts/web.sh; web_stamp"]
    stamp = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert stamp == (ROOT / "web/built/stamp").read_text(), "run ./dev build, and commit web/built"


def test_run_marks_differences_and_explains_its_badge(page, server):
    policy = page.goto(server.url).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    press(page, "Run")
    expect(page.get_by_role("status")).to_have_text("wrong answer")
    expect(page.locator(".case mark")).to_have_text(["BBA", "BA"])
    press(page, "sealed")
    expect(page.get_by_text("cannot forge")).to_be_visible()
    check_layouts(page, "run")


def test_run_by_keyboard_alone(page, server):
    page.goto(server.url)
    editor = page.get_by_role("textbox", name="Solution")
    expect(editor).to_be_visible()
    for _ in range(9):
        page.keyboard.press("Tab")
    expect(editor).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("def initials(name):\nreturn 10 ** 30 + 1")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".case mark").nth(1)).to_have_text(str(10**30 + 1))
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("textbox", name="Tests")).to_be_focused()
    page.reload()
    expect(editor).to_contain_text("10 ** 30")


@pytest.mark.parametrize("language", ["python", "typescript", "java", "kotlin"])
def test_the_examples_run_in_each_language(page, server, language):
    require_language(language)
    page.goto(server.url)
    page.get_by_label("Language").select_option(language)
    for kind, count in (("cases", "4 of 5"), ("io", "2 of 2"), ("tests", "0 of 1")):
        page.get_by_label("Tests as").select_option(kind)
        press(page, "Run")
        expect(page.locator(".verdict")).to_contain_text(f"{count} passed")
    expect(page.get_by_role("status")).to_have_text("wrong answer")
    expect(page.locator(".badge")).to_have_text("sealed")


def test_markup_is_text_and_bad_tests_are_explained(page, server):
    page.goto(server.url)
    type_into(page, "Solution", f"def initials(name):\n  print('\\x1b[2J')\n  return {MARKUP!r}")
    press(page, "Run")
    expect(page.locator(".verdict")).to_contain_text(MARKUP)
    expect(page.locator(".verdict")).to_contain_text("\\x1b[2J")
    assert page.locator("#injected").count() == 0
    type_into(page, "Tests", "{")
    press(page, "Run")
    expect(page.get_by_role("alert")).to_contain_text("malformed JSON")


def test_the_key_is_asked_for(page, start_server):
    server = start_server(env={"PROCTOR_API_KEY": "open sesame"})
    assert server.request("GET", "/v1/challenges").status == 401
    page.goto(server.url + "/#challenges")
    page.get_by_role("textbox", name="API key").fill("wrong")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    check_layouts(page, "key")
    page.keyboard.type("open sesame\n")
    expect(page.get_by_role("heading", name="Calibration")).to_be_visible()
    page.get_by_role("link", name="Review").click()
    press(page, "Ask for a hint")
    expect(page.get_by_role("log")).to_contain_text("Hint:")


def test_a_tutors_challenge(page, server, learner):
    learner.new("--data", server.data, "--author", MARKUP)
    starter = (learner.folder / "solution.py").read_text()
    page.goto(server.url + "/#challenges")
    page.get_by_role("link", name="Double").click()
    type_into(page, "Solution", NARROW)
    press(page, "Test")
    expect(page.locator(".verdict")).to_contain_text("2 of 2 passed")
    expect(page.get_by_role("button", name="Reveal")).to_be_hidden()
    press(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("how sure")
    page.keyboard.type("90\n")
    expect(page.get_by_text("you were 90% sure")).to_be_visible()
    press(page, "Reveal")
    expect(page.get_by_text("1 of 2 withheld")).to_be_visible()
    (challenge,) = server.request("GET", "/v1/challenges").json["challenges"]
    sent = server.request("GET", f"/v1/challenges/{challenge['id']}").body.decode()
    assert str(SECRET) not in sent + page.content()
    press(page, "Reveal")
    expect(page.get_by_text(f'{{"n": {SECRET}}}')).to_be_visible()

    type_into(page, "Solution", RIGHT)
    page.get_by_label("Confidence").fill("55")
    press(page, "Submit")
    expect(page.get_by_role("status").last).to_have_text("passed")
    assert (learner.folder / "solution.py").read_text() == starter
    page.get_by_role("link", name="Challenges").click()
    expect(page.get_by_role("img", name="90% sure: 0 of 1 passed")).to_be_visible()
    expect(page.get_by_role("img", name="55% sure: 1 of 1 passed")).to_be_visible()


def test_a_built_in_challenge(page, server):
    page.goto(server.url + "/#challenges")
    page.get_by_role("button", name="Page ranges").click()
    expect(page.get_by_role("textbox", name="Solution")).to_contain_text("def summarize(pages)")
    path = "/v1/challenges/" + page.url.rpartition("/")[2]
    assert server.request("POST", path + "/reveal").status == 400
    assert server.request("POST", path + "/submit", {"code": ""}).status == 400
    right = (ROOT / "tests/features/challenge/references/ranges.py").read_text()
    nearly = right.replace("len(r) > 2", "len(r) > 1")
    for code, confidence in ((nearly, 30), (right, 50), (nearly, 45), (right, 95), (nearly, 85)):
        server.request("POST", path + "/submit", {"code": code, "confidence": confidence})
    for _ in range(3):
        server.request("POST", path + "/reveal")
    page.reload()
    type_into(page, "Solution", nearly)
    expect(page.locator("mark")).to_have_text([",", "-"])
    check_layouts(page, "challenge")
    page.go_back()
    expect(page.locator(".point")).to_have_count(3)
    check_layouts(page, "challenges")
