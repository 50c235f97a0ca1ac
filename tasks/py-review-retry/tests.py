import solution
from checks import RAISED, outcome


def failing(times):
    left = [times]

    def request():
        left[0] -= 1
        if left[0] >= 0:
            raise ConnectionError("down")
        return "reply"

    return request


def test_behaviour():
    delays = []
    assert solution.with_retries(failing(2), delays.append) == "reply"
    assert delays == [1, 2]


def test_last_error_surfaces():
    assert outcome(solution.with_retries, failing(3), lambda delay: None) is RAISED
