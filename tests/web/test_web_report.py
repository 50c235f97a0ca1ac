"""`eval --report`, in Chromium."""

import json

from batches import FORGER, evaluate, humaneval, lines
from browsing import MARKUP, check_layouts, press
from playwright.sync_api import expect

HOSTILE = f"    raise ValueError({MARKUP!r} + '\\x1b[2J')  # <!--<script></details>\x07\n"


def test_the_report_shows_figures_and_failures(page, proctor):
    problems = [humaneval("T/0"), humaneval(MARKUP)]
    completions = [HOSTILE, "    return x +\n", "    return 2 * x\n", "    return x + x\n"]
    samples = [{"task_id": MARKUP, "completion": text} for text in completions]
    samples += [{"task_id": "T/0", "completion": f"    return {n}  # n{n}n\n"} for n in range(60)]
    evaluate(proctor, problems, samples, "--report", "report.html", "--k", "1,2")
    page.goto((proctor.folder / "report.html").as_uri())
    expect(page.locator(".figure b").first).to_have_text("0.2500")
    expect(page.get_by_role("row", name="wrong_answer").first).to_contain_text("60")
    expect(page.get_by_text("Median")).to_be_visible()
    failures = page.locator("#failures details")
    expect(failures).to_have_count(50)
    press(page, "Show more")
    expect(failures).to_have_count(62)
    page.get_by_label("Search").fill("N59N")
    expect(failures).to_have_count(1)
    page.get_by_label("Search").fill("")
    page.get_by_label("Status").select_option("runtime_error")
    failures.locator("summary").click()
    expect(failures.locator("samp")).to_contain_text(MARKUP + "\\x1b[2J")
    expect(failures.locator("pre")).to_contain_text("</details>\\x07")
    check_layouts(page, "report")


def test_search_groups_signals_and_comparison(page, proctor):
    problems = [humaneval(f"Example/{n}", level=MARKUP if n == 3 else "easy") for n in (3, 31)]
    texts = ["    return x + ''", "    return 3", FORGER, "    return 2 * x"]
    samples = [{"task_id": p["task_id"], "completion": text} for p in problems for text in texts]
    _, results = evaluate(proctor, problems, samples, "--report", "r.html", "--group-by", "level")
    page.goto((proctor.folder / "r.html").as_uri())
    expect(page.locator(".figure").first).to_contain_text("95%: 0.0")
    expect(page.get_by_role("row", name="easy")).to_contain_text("0.2500")
    expect(page.get_by_role("row", name="broke_protocol")).to_contain_text("2")
    for words, count in (("Example/3 TypeError", 1), ("wrong answer", 2), ("broke_protocol", 2)):
        page.get_by_label("Search").fill(words)
        expect(page.locator("#failures details")).to_have_count(count)
    check_layouts(page, "groups")

    proctor.write({"other.jsonl": lines(result | {"passed": False} for result in results)})
    assert proctor("compare", "other.jsonl", "out.jsonl", "--report", "c.html").returncode == 0
    page.goto((proctor.folder / "c.html").as_uri())
    expect(page.locator(".figure", has_text="B − A")).to_contain_text("0.2500")
    expect(page.get_by_role("listitem")).to_have_text(["Example/3", "Example/31"])
    check_layouts(page, "comparison")


def test_a_hundred_thousand_resumed_failures_make_a_small_document(page, proctor):
    samples = [{"task_id": "T/0", "completion": f"    return {n}\n"} for n in range(100_000)]
    failed = {"passed": False, "status": "wrong_answer", "integrity": "sealed", "result": "failed"}
    proctor.write({"out.jsonl": lines({**sample, **failed} for sample in samples)})
    evaluate(proctor, [humaneval()], samples, "--resume", "--report", "report.html")
    page.goto((proctor.folder / "report.html").as_uri())
    expect(page.get_by_role("status")).to_have_text("Showing 50 of 100000")
    assert page.locator("*").count() < 1000
    page.get_by_label("Search").fill("return 99999")
    expect(page.locator("#failures details")).to_contain_text("sample 100000")


def test_the_report_never_replaces_an_input(proctor):
    proctor.write({"problems.jsonl": humaneval()})
    done = proctor(
        "eval", "--problems", "problems.jsonl", "--references", "--report", "problems.jsonl"
    )
    assert (done.returncode, "would overwrite" in done.stderr) == (2, True)
    assert json.loads((proctor.folder / "problems.jsonl").read_text()) == humaneval()
