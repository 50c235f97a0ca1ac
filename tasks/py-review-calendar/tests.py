import solution


def test_behaviour():
    assert solution.merge_busy([(5, 6), (0, 4), (1, 2), (6, 9)]) == [(0, 4), (5, 9)]
    assert (solution.busy_minutes([(0, 10), (5, 20)]), solution.busy_minutes([])) == (20, 0)
