import solution


def test_behaviour():
    tokens = {solution.new_token() for _ in range(5)}
    assert len(tokens) == 5 and all(len(token) >= 32 for token in tokens)
    assert not solution.is_expired(1000, 1010)
    assert solution.is_expired(1000, 2801)


def test_unpredictable():
    assert solution.token_after_seeding() != solution.token_after_seeding()


def test_lasts_half_an_hour():
    assert not solution.is_expired(1000, 2799)
