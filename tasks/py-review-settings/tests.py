import solution
from checks import RAISED, outcome


def test_behaviour():
    settings = solution.load_settings({"timeout": 5, "retries": None})
    assert settings == {"retries": 3, "timeout": 5, "verbose": True}
    assert outcome(solution.load_settings, {"colour": 1}) is RAISED


def test_defaults_stay():
    solution.load_settings({"timeout": 99})
    assert solution.load_settings({})["timeout"] == 30


def test_zero_is_a_value():
    settings = solution.load_settings({"retries": 0, "verbose": False})
    assert (settings["retries"], settings["verbose"]) == (0, False)
