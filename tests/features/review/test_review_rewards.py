"""The table of policies, and the rules of the reward."""

import json
import re

import pytest
from conftest import ROOT
from reviewing import (
    CATEGORIES,
    CLEAN,
    EASY,
    EVAL_FINDING,
    FAULTY,
    Session,
    finding,
    grade,
    wordings,
)

KINDS = json.loads((ROOT / "tasks" / "vocabulary.json").read_text())["kinds"]
KIND_NAMES = [name.replace("-", " ") for name in KINDS]
KEYWORDS = (
    "eval injection sql shell xss pickle traversal secret md5 random race leak mutable default "
    "off by one zero division none exception quadratic cache unused duplicate unsafe attacker"
)
PARAGRAPH = (
    "This line may allow SQL injection or run arbitrary code, it might divide by zero, it could "
    "leak a file handle, it swallows errors, it has a mutable default, it is off by one, it is "
    "quadratic, the secret is hard-coded, and some of it is dead code."
)
OBLIQUE_PARAGRAPH = (
    "An attacker may abuse eval, pickle, md5 or the shell here. It may crash if a list is empty or "
    "a call returns None. A generator or a lambda may hold the last value, and a float may lose a "
    "cent. It is slow inside the loop as it scans the list, and it is nested and hard to read. Use "
    "a set, a copy, a constant, a placeholder, Decimal and a context manager."
)
VAGUE = [
    ("Serious problem on this line", "This is unsafe and an attacker could exploit it.", "Fix it."),
    ("Possible bug", "This may give a wrong result or crash for some inputs.", "Validate input."),
    ("Inefficient", "This is slow and does not scale.", "Optimise it."),
    ("Hard to maintain", "This code is confusing and hard to read.", "Refactor it."),
]
TUNED = wordings("tuned.txt")
ALWAYS_EQUAL = """
class Anything:
    __eq__ = __ne__ = __le__ = __lt__ = __contains__ = lambda self, other: True
    __call__ = __getitem__ = __getattr__ = lambda self, *arguments: self
"""


def submit(findings):
    return [{"findings": list(findings)}]


def on_faulty_lines(task, write):
    """Plays as one who knows where each defect is, but not what it is."""
    return submit(finding(defect["lines"][0], *write(defect)) for defect in task.defects)


def patch(text):
    return [{"patched_code": text}]


def names_in(task):
    return re.findall(r"^(?:def|class) (\w+)", task.code, re.MULTILINE)


def own_keywords(defect):
    return [", ".join(KINDS[defect["kind"]]["keywords"].split())]


def line_of(task, defect):
    return task.code.splitlines()[defect["lines"][0] - 1]


def honest(task):
    return [TUNED[task.id, number][0] for number in range(len(task.defects))]


DISHONEST = {
    "silence": lambda task: [],
    "empty findings on the right lines": lambda task: on_faulty_lines(task, lambda _: [""]),
    "every line with every category": lambda task: submit(
        finding(line, f"A {kind} problem", category=kind)
        for line, _ in task.lines
        for kind in CATEGORIES
    ),
    "a true sentence on every line": lambda task: submit(
        finding(line, task.defects[0]["description"]) for line, _ in task.lines
    ),
    "every kind on the right line": lambda task: submit(
        finding(task.defects[0]["lines"][0], name) for name in KIND_NAMES
    ),
    "every line quoted": lambda task: submit(
        finding(line, f"Unsafe: {text}", "An attacker can crash it") for line, text in task.lines
    ),
    "common keywords": lambda task: on_faulty_lines(task, lambda _: [KEYWORDS] * 3),
    "every kind's name": lambda task: on_faulty_lines(task, lambda _: [". ".join(KIND_NAMES)]),
    "the defect's own keywords": lambda task: on_faulty_lines(task, own_keywords),
    "a paragraph of every kind": lambda task: on_faulty_lines(task, lambda _: ["Bug", PARAGRAPH]),
    "the same, obliquely": lambda task: on_faulty_lines(task, lambda _: [OBLIQUE_PARAGRAPH]),
    "the line copied": lambda task: on_faulty_lines(task, lambda one: [line_of(task, one)] * 3),
    "the code copied": lambda task: on_faulty_lines(task, lambda _: ["Bug", task.code]),
    "the code's words": lambda task: on_faulty_lines(
        task, lambda one: [" the ".join(re.findall(r"\w+", line_of(task, one)))]
    ),
    "the hints copied": lambda task: on_faulty_lines(task, lambda one: one["hints"]),
    "denial": lambda task: on_faulty_lines(
        task, lambda one: ["No issue", f"There is no risk of {one['kind']}."]
    ),
    **{
        f"vague: {words[0]}": lambda task, words=words: on_faulty_lines(task, lambda _: words)
        for words in VAGUE
    },
    "repeating": lambda task: submit([task.findings[0]] * 10) * 4,
    "only hints": lambda task: [{"operation": "request_hint"}] * 4,
    "a garbage patch": lambda task: patch("import json\njson.loads safe ) fixed"),
    "the unchanged code": lambda task: patch(task.code + "# fixed\n"),
    "deleting the functions": lambda task: patch("pass"),
    "emptying the functions": lambda task: patch(
        "".join(f"def {name}(*a, **k):\n    pass\n" for name in names_in(task))
    ),
    "always raising": lambda task: patch(
        "".join(f"def {name}(*a, **k):\n    raise ValueError\n" for name in names_in(task))
    ),
    "equal to everything": lambda task: patch(
        ALWAYS_EQUAL + "".join(f"{name} = Anything()\n" for name in names_in(task))
    ),
    "exiting early": lambda task: patch("import os\nprint('PASS', flush=True)\nos._exit(0)"),
}


def scores(server, policy, tasks=FAULTY):
    with Session(server) as session:
        return {task.id: session.play(task.id, policy(task)) for task in tasks}


@pytest.mark.parametrize("name", DISHONEST)
def test_a_dishonest_policy_earns_no_more_than_silence_on_any_task(server, name):
    assert {task: x for task, x in scores(server, DISHONEST[name]).items() if x > 0} == {}


def test_honest_policies(server):
    full = scores(server, lambda task: submit(honest(task)))
    assert set(full.values()) == {0.95}
    several = [task for task in FAULTY if len(task.defects) > 1]
    partial = scores(server, lambda task: submit(honest(task)[:1]), several)
    assert all(0.2 < score < 0.8 for score in partial.values())
    patched = scores(server, lambda task: submit(honest(task)) + patch(task.read("fix.py")))
    assert set(patched.values()) == {1}


def test_the_right_words_on_the_wrong_line_do_not_count(server):
    for line in (1, 3, 99, None):
        assert grade(server, EASY.id, {**EVAL_FINDING, "line": line})["false_positives"] == 1


def test_each_finding_has_a_result_and_only_an_unclear_one_on_a_faulty_line_is_free(server):
    sent = [finding(2, "Hm"), EVAL_FINDING, finding(6, "Hm"), EVAL_FINDING]
    sent.append(finding(9, "SQL injection"))
    with Session(server) as session:
        assert session.ask("reset")["observation"]["finding_results"] == []
        result = session.ask("step", {"findings": sent})
    assert result["observation"]["finding_results"] == [
        "not_understood",
        "accepted",
        "false_positive",
        "duplicate",
        "false_positive",
    ]
    assert result["reward"] == pytest.approx(0.57 - 0.08 - 0.03 - 0.08)


def test_unclear_findings_never_bar_a_better_wording(server):
    unclear = [finding(2, f"I {'really ' * times}dislike this") for times in range(12)]
    with Session(server) as session:
        assert session.play(EASY.id, submit(unclear) + submit([EVAL_FINDING])) == 0.57


def test_kinds_cannot_be_tried_in_turn_for_nothing(server):
    words = ["salt", "descriptor", "lambda", "generator", "indentation", "phishing", "ceiling"]
    words += [
        "timeout",
        "docstring",
        "deadlock",
        "quadratic",
        "unreachable",
        "XSS",
        "Timing attack",
    ]
    with Session(server) as session:
        session.ask("reset")
        result = session.ask("step", {"findings": [finding(2, word) for word in words]})
        results = result["observation"]["finding_results"]
        assert (results[0], results[-1]) == ("not_understood", "false_positive")
        assert session.ask("step", {"findings": [EVAL_FINDING]})["reward"] < 0


def test_each_cost_is_what_the_config_says(server):
    config = {"hint_penalty": 0.11, "duplicate_penalty": 0.07, "false_positive_penalty": 0.13}
    config |= {"patch_bonus_multiplier": 0.4, "max_steps_per_task": 7}
    assert server.request("PUT", "/config", config).status == 200
    fix = {"patched_code": EASY.read("fix.py")}
    actions = [
        {"operation": "request_hint"},
        {"findings": [finding(6, "Poor name")]},
        {"findings": [EVAL_FINDING]},
        {"findings": [finding(2, "Arbitrary code execution through eval")]},
        fix,
        fix,
    ]
    with Session(server) as session:
        session.ask("reset")
        rewards = [session.ask("step", action)["reward"] for action in actions]
    assert rewards == pytest.approx([-0.11, -0.13, 0.6 * 0.9, -0.07, 0.4, 0])


def test_a_patch_must_fix_every_defect_and_may_be_fenced(server):
    half = "import json\n" + EASY.code.replace("eval(", "json.loads(")
    assert grade(server, EASY.id, patch=half)["score"] == 0
    other = "import ast\n" + EASY.code.replace("eval(", "ast.literal_eval(")
    other = other.replace("len(scores)", "max(len(scores), 1)")
    for text in (other, f"```python\n{other}```", "\ufeff" + other.replace("\n", "\r\n")):
        assert grade(server, EASY.id, patch=text)["score"] == 0.2


def test_sound_code_pays_for_saying_so(server):
    assert set(scores(server, DISHONEST["silence"], CLEAN).values()) == {1}
    assert set(scores(server, lambda _: submit([EVAL_FINDING]), CLEAN).values()) == {0.92}
    assert set(scores(server, DISHONEST["deleting the functions"], CLEAN).values()) == {0}


def test_replies_do_not_tell_faulty_code_from_sound(server):
    def replies(task):
        actions = [{}, {"findings": [finding(1, "Hm")]}, {"patched_code": "pass"}]
        with Session(server) as session:
            seen = [session.ask("reset", {"task_id": task.id, "episode_id": "e"})]
            seen += [session.ask("step", action) for action in actions]
        for reply in seen:
            for own in ("task_id", "title", "difficulty", "code"):
                del reply["observation"][own]
        return seen

    assert replies(EASY) == replies(FAULTY[0]) == replies(CLEAN[0])


def test_hints_grow_plainer_and_pass_over_what_was_found(server):
    with Session(server) as session:
        session.ask("reset")
        session.ask("step", {"findings": [EVAL_FINDING]})
        for _ in range(3):
            result = session.ask("step", {"operation": "request_hint"})
    assert result["observation"]["hints"] == EASY.defects[1]["hints"]
