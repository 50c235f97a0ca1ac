import solution


def test_behaviour():
    cart = [{"name": "a"}, {"name": "b"}, {"name": "c"}]
    assert solution.drop_sold_out(cart, {"a": 1, "b": 0, "c": 4}) == ["b"]
    assert cart == [{"name": "a"}, {"name": "c"}]
    assert solution.total_cents([{"cents": 150, "quantity": 3}]) == 450


def test_neighbours():
    cart = [{"name": name} for name in "abcd"]
    assert solution.drop_sold_out(cart, {"d": 1}) == ["a", "b", "c"]
    assert cart == [{"name": "d"}]
