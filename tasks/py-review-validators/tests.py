import solution


def test_behaviour():
    assert solution.invalid_fields({"a": "xxx", "b": "xxxx"}, {"a": 3, "b": 3, "c": 3}) == ["b"]
    assert solution.make_validators({"a": 2})["a"]("xy")


def test_each_has_its_limit():
    assert solution.invalid_fields({"zip": "x" * 9, "bio": "x" * 9}, {"zip": 5, "bio": 80}) == [
        "zip"
    ]
