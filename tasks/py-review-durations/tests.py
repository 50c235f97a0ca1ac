import solution
from checks import RAISED, outcome


def test_behaviour():
    assert [solution.parse_duration(text) for text in ("90s", " 2H", "0m")] == [90, 7200, 0]
    assert all(outcome(solution.parse_duration, text) is RAISED for text in ("", "5", "-1s"))
