import solution
from checks import RAISED, outcome


def test_behaviour():
    articles = [{"tags": ["b", "a"]}, {}, {"tags": ["a", "c", "c"]}]
    assert solution.collect_tags(articles, []) == ["b", "a", "c"]
    assert solution.collect_tags(articles, ["c", "z"]) == ["c", "z", "b", "a"]


def test_calls_are_independent():
    solution.collect_tags([{"tags": ["old"]}])
    assert solution.collect_tags([{"tags": ["new"]}]) == ["new"]


def test_few_comparisons():
    ticks = []
    assert solution.count_comparisons(40, lambda: ticks.append(1)) == 40
    assert len(ticks) < 200


def test_other_errors_surface():
    broken = [[7], [{"tags": 7}], [None]]
    assert RAISED in [outcome(solution.collect_tags, articles, []) for articles in broken]
