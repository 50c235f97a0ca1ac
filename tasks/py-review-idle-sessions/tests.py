import solution

NOW = "2024-03-10T12:00:00"


def test_behaviour():
    seen = {"b": "2024-03-10T10:00:00", "c": "2024-03-10T11:50:00", "a": "2024-03-10T11:49:59"}
    assert solution.idle_sessions(seen, NOW, 600) == ["a", "b"]


def test_days_count():
    assert solution.idle_sessions({"a": "2024-03-08T11:59:00"}, NOW, 600) == ["a"]
