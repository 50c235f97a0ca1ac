import solution
from checks import RAISED, outcome


def test_behaviour():
    balances = {"a": 100, "b": 5}
    assert solution.transfer(balances, "a", "b", 60) == 40
    assert outcome(solution.transfer, balances, "a", "b", 41) is RAISED
    assert balances == {"a": 40, "b": 65}


def test_amount_is_positive():
    balances = {"a": 0, "b": 50}
    outcome(solution.transfer, balances, "a", "b", -50)
    assert balances == {"a": 0, "b": 50}


def test_all_or_nothing():
    balances = {"a": 100}
    assert outcome(solution.transfer, balances, "a", "z", 30) is RAISED
    assert balances == {"a": 100}
