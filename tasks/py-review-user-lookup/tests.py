import solution
from checks import RAISED, outcome

ROWS = [("ada", "a@example.com"), ("bo", "b@example.com"), ("o'neil", "o@example.com")]


def test_behaviour():
    assert solution.find_email(solution.database(ROWS), "bo") == "b@example.com"
    assert solution.find_email(solution.database(ROWS), "ada") == "a@example.com"
    assert solution.count_users(solution.database(ROWS)) == 3


def test_name_is_only_data():
    assert solution.find_email(solution.database(ROWS), "o'neil") == "o@example.com"
    assert outcome(solution.find_email, solution.database(ROWS), "' OR '1'='1") in (None, RAISED)


def test_unknown_user():
    assert solution.find_email(solution.database(ROWS), "cy") is None
