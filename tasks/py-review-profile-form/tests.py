import solution
from checks import RAISED, outcome


def test_behaviour():
    user = solution.update_profile(
        solution.new_user("a"), {"bio": " hi ", "city": "Oslo", "name": "b"}
    )
    assert user == {"name": "b", "bio": "hi", "city": "Oslo", "is_admin": False}
    assert outcome(solution.update_profile, user, {"name": " "}) is RAISED


def test_only_profile_fields():
    user = solution.new_user("a")
    assert outcome(solution.update_profile, user, {"is_admin": "1", "plan": "pro"}) in (
        user,
        RAISED,
    )
