import solution
from checks import RAISED, outcome


def test_behaviour():
    solution.write("a.log", "disk full\nok\ndisk slow\n")
    solution.write("b.log", "ok\n")
    assert solution.count_matches("a.log", "disk") == 2
    assert solution.count_matches("a.log", "disk") == 2
    assert solution.count_matches("b.log", "disk") == 0


def test_word_is_only_data():
    for number, word in enumerate(["$(echo ok)", "`echo ok`", "x /dev/null >/dev/null; echo 2 #"]):
        solution.write(f"c{number}.log", "ok\nok\n")
        assert outcome(solution.count_matches, f"c{number}.log", word) in (0, RAISED)


def test_each_word_is_counted():
    solution.write("d.log", "up\nup\ndown\n")
    assert [solution.count_matches("d.log", word) for word in ("up", "down")] == [2, 1]


def test_no_shared_file():
    solution.write("e.log", "up\n")
    solution.write("matches.txt", "another call's result")
    assert solution.count_matches("e.log", "up") == 1
    assert solution.read("matches.txt") == "another call's result"
