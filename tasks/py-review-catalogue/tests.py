import solution
from checks import RAISED, outcome


def test_behaviour():
    database = solution.database([("b", 5), ("a", 7), ("c", 99)])
    assert solution.find_products(database, 7) == ["a", "b"]
    assert solution.find_products(database, 99, "dearest") == ["c", "a", "b"]
    assert outcome(solution.find_products, database, 7, "1; --") is RAISED
