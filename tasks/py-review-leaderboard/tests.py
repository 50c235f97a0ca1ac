import solution


def test_behaviour():
    text = "name,points\na,3\nb,9\nc,5\nd,1\n"
    assert solution.top_players(text) == ["b", "c", "a"]
    assert solution.top_players(text, 1) == ["b"]


def test_points_are_numbers():
    assert solution.top_players("name,points\na,9\nb,100\nc,20\n") == ["b", "c", "a"]
