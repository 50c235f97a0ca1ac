import solution
from checks import syntax_nodes


def test_behaviour():
    record = solution.make_record("correct horse")
    assert "correct horse" not in record
    assert solution.check_password("correct horse", record)
    assert not solution.check_password("correct horsf", record)
    assert not solution.check_password("", record)


def test_records_are_salted():
    assert solution.make_record("same") != solution.make_record("same")
    assert not any(node.attr in ("md5", "sha1") for node in syntax_nodes("Attribute"))


def test_constant_time():
    assert "compare_digest" in [
        getattr(call.func, "attr", getattr(call.func, "id", "")) for call in syntax_nodes("Call")
    ]
