import solution
from checks import nesting_depth, syntax_nodes


def test_behaviour():
    good = {"active": True, "confirmed": True, "email": "a@example.com", "topics": ["releases"]}
    users = [good] + [{**good, key: type(value)()} for key, value in good.items()]
    assert solution.release_recipients(users) == ["a@example.com"]


def test_shallow():
    assert nesting_depth() <= 3


def test_every_parameter_is_used():
    assert {node.arg for node in syntax_nodes("arg")} <= {node.id for node in syntax_nodes("Name")}
