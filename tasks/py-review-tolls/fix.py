from functools import lru_cache


def cheapest_route(toll, rows, columns):
    """The least sum of `toll(row, column)` from the top left to the bottom right corner."""

    @lru_cache(maxsize=None)
    def best(row, column):
        here = toll(row, column)
        if row == 0 and column == 0:
            return here
        if row == 0:
            return here + best(row, column - 1)
        if column == 0:
            return here + best(row - 1, column)
        return here + min(best(row - 1, column), best(row, column - 1))

    return best(rows - 1, columns - 1)
