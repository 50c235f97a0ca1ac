"""How often findings in a reviewer's own words count, and how seldom wrong ones do."""

from statistics import mean

import pytest
from reviewing import EASY, FAULTY, TASKS, finding, grade, wordings


def share(server, part, found):
    """Of the findings, each graded alone, the share that is counted in that part of the score."""
    return mean(
        grade(server, task_id, one)[part]
        for (task_id, _), findings in found.items()
        for one in findings
    )


@pytest.mark.parametrize(
    "name, least",
    [("tuned.txt", 0.98), ("held_out.txt", 0.85), ("everyday.txt", 0.85), ("unprompted.txt", 0.85)],
)
def test_right_wordings_count_and_are_hardly_ever_fined(server, name, least):
    assert share(server, "matched_findings", wordings(name)) >= least
    assert share(server, "false_positives", wordings(name)) < 0.02


def test_wordings_of_another_defect_seldom_count(server):
    found = wordings("everyday.txt", wrong=True)
    assert share(server, "matched_findings", found) < 0.05
    for defect, findings in wordings("unprompted.txt", wrong=True).items():
        found.setdefault(defect, []).extend(findings)
    assert share(server, "matched_findings", found) < 0.05


def test_the_words_for_one_defect_seldom_fit_another(server):
    defects = [(task, defect) for task in FAULTY for defect in task.defects]
    pairs = [
        (task.id, finding(defect["lines"][0], other["description"]))
        for task, defect in defects
        for source, other in defects
        if source != task and other["kind"] != defect["kind"]
    ]
    assert mean(grade(server, *pair)["matched_findings"] for pair in pairs) < 0.02


@pytest.mark.parametrize(
    "task, line, text",
    [
        (EASY, 2, "eval is a security risk"),
        (EASY, 2, "Never eval text from a request"),
        (EASY, 9, "Doesn't handle an empty list"),
        (EASY, 9, "len(scores) can be 0"),
        (TASKS["py-review-medium"], 8, "except is too broad"),
        (TASKS["py-review-hard"], 13, "Don't use shell=True"),
    ],
)
def test_a_few_plain_words_are_enough(server, task, line, text):
    assert grade(server, task.id, finding(line, text))["matched_findings"] == 1


def test_a_long_finding_is_not_taken_for_a_guess(server):
    def joined(findings):
        fields = ("title", "rationale", "recommendation")
        text = ". ".join(one[field] for one in findings for field in fields if one[field])
        return [finding(findings[0]["line"], text)]

    long = {defect: joined(findings) for defect, findings in wordings("tuned.txt").items()}
    assert share(server, "matched_findings", long) == 1
