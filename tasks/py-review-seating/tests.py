import solution
from checks import RAISED, outcome


def test_behaviour():
    hall = solution.Hall(2, 3)
    assert [hall.book(0, 1), hall.book(0, 1), hall.book(1, 2)] == [True, False, True]
    assert outcome(hall.book, 2, 0) is RAISED and outcome(hall.book, 0, 3) is RAISED


def test_rows_are_separate():
    hall = solution.Hall(3, 2)
    assert [hall.book(row, 0) for row in range(3)] == [True, True, True]


def test_no_seat_below_zero():
    hall = solution.Hall(2, 2)
    assert outcome(hall.book, -1, 0) is RAISED and outcome(hall.book, 0, -1) is RAISED
