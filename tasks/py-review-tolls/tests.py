import solution


def test_behaviour():
    grid = [[1, 3, 1], [1, 5, 1], [4, 2, 1]]
    assert solution.cheapest_route(lambda r, c: grid[r][c], 3, 3) == 7
    assert solution.cheapest_route(lambda r, c: c + 1, 1, 4) == 10


def test_each_cell_once():
    asked = []
    assert solution.cheapest_route(lambda r, c: asked.append(1) or 2, 6, 6) == 22
    assert len(asked) <= 3 * 36
