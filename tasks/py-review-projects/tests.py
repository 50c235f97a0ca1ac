import solution
from checks import RAISED, outcome, syntax_nodes


def test_behaviour():
    projects = {"a": 1, "b": 2}
    assert solution.delete_project({"role": "admin"}, projects, "a") is True
    assert solution.delete_project({"role": "owner"}, projects, "z") is False
    suspended = {"role": "admin", "suspended": True}
    assert outcome(solution.delete_project, suspended, projects, "b") is RAISED
    assert projects == {"b": 2}


def test_guests_may_not():
    assert not any(solution.may_delete({"role": role}) for role in ("guest", "editor", ""))


def test_check_survives_optimising():
    assert not syntax_nodes("Assert")
