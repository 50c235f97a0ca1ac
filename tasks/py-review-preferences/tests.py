import base64

import solution
from checks import outcome


def test_behaviour():
    for preferences in [{"theme": "dark", "size": 14, "beta": True}, {"zoom": 1.5}]:
        cookie = solution.to_cookie(preferences)
        assert isinstance(cookie, str)
        assert solution.from_cookie(cookie) == preferences
    assert solution.from_cookie("") == {}


def test_cookie_calls_nothing():
    calls_eval = b"cbuiltins\neval\n(V{'n': 6 * 7}\ntR."
    cookie = base64.urlsafe_b64encode(calls_eval).decode()
    assert outcome(solution.from_cookie, cookie) != {"n": 42}
