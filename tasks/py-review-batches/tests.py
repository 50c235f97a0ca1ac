import solution
from checks import RAISED, outcome


def test_behaviour():
    assert solution.batches([1, 2, 3, 4, 5], 2) == [[1, 2], [3, 4], [5]]
    assert outcome(solution.batches, [1], 0) is RAISED
    assert solution.send_all(list(range(250)), lambda batch: len(batch) - 1) == 247
