import solution


def test_behaviour():
    assert solution.summarise(["1.5", " ", "2"])["total"] == 3.5
    assert solution.summarise([]) == {"total": 0, "peak": None}
    assert (solution.median(["1", "2", "7"]), solution.median(["1", "2", "4", "9"])) == (2, 3)


def test_peak_is_found():
    assert solution.summarise(["1", "8", "3"]) == {"total": 12, "peak": 8}


def test_any_order():
    assert (solution.median(["9", "1", "5"]), solution.median(["4", "9", "1", "2"])) == (5, 3)
