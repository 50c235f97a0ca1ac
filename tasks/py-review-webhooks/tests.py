import solution
from checks import RAISED, outcome


def test_behaviour():
    headers = {"X-Signature": solution.sign(b"k", b"body")}
    assert solution.is_authentic(b"k", b"body", headers)
    assert not solution.is_authentic(b"k", b"other", headers)
    assert not solution.is_authentic(b"k", b"body", {})
    assert outcome(solution.is_authentic, b"", b"body", headers) is RAISED
