import solution


def search(count, first):
    asked = []

    def is_broken(build):
        asked.append(build)
        if len(asked) > 20:
            raise RuntimeError("too many builds were tried")
        return build >= first

    return solution.first_broken(count, is_broken)


def test_behaviour():
    assert (search(1, 0), search(1000, 0)) == (0, 0)


def test_always_ends():
    assert [search(1000, first) for first in (1, 417, 999)] == [1, 417, 999]
