import solution


def test_behaviour():
    playlist = solution.Playlist("mix")
    playlist.add(1, "one")
    playlist.add(2, "two")
    assert (playlist.name, playlist.title_of(2), playlist.title_of(3)) == ("mix", "two", None)


def test_playlists_are_separate():
    solution.Playlist("a").add(5, "five")
    assert solution.Playlist("b").title_of(5) is None


def test_equal_ids_match():
    assert solution.title_by_parsed_id("123456") == "found"
