import solution
from checks import outcome


def test_behaviour():
    assert solution.load_scores("[1, 2.5]") == [1.0, 2.5]
    assert solution.average_score("[3, 4, 8]") == 5
    assert solution.average_score("[-7.5]") == -7.5


def test_expressions_are_not_run():
    for text in [
        "[len('abc')]",
        "[__import__('math').floor(3.5)]",
        "[(3).real]",
        "[x for x in [3]]",
    ]:
        assert outcome(solution.load_scores, text) != [3.0]


def test_no_scores():
    assert solution.average_score("[]") == 0
