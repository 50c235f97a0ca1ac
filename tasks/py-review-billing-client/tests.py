import solution
from checks import syntax_nodes


def charge():
    solution.set_key("k-5521")
    lines = []
    sent = solution.charge(lambda *request: list(request), lines.append, "c7", 250)
    return sent, " ".join(lines)


def test_behaviour():
    sent, logged = charge()
    assert sent == [
        "/charges",
        {"Authorization": "Bearer k-5521"},
        {"customer": "c7", "cents": 250},
    ]
    assert "c7" in logged


def test_no_key_in_source():
    assert not any("4f9a1c" in str(node.value) for node in syntax_nodes("Constant"))


def test_key_is_not_logged():
    assert "k-5521" not in charge()[1]
