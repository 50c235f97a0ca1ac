import solution
from checks import RAISED, outcome


def test_behaviour():
    assert solution.page_count(list(range(20)), 5) == 4
    assert len(solution.get_page(list(range(20)), 2, 5)) == 5
    assert solution.get_page([1, 2], 9, 5) == []
    assert outcome(solution.get_page, [1], 0, 5) is RAISED


def test_last_page_counts():
    assert [solution.page_count([0] * n, 10) for n in (1, 10, 11)] == [1, 1, 2]


def test_first_page():
    assert [solution.get_page(list("abcde"), n, 2) for n in (1, 3)] == [["a", "b"], ["e"]]
