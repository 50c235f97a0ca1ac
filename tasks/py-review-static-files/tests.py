import solution
from checks import outcome


def test_behaviour():
    solution.write("www/css/site.css", "a {}")
    solution.write("www/logo", "xyz")
    assert solution.serve("www", "css/site.css") == ("text/css", b"a {}")
    assert solution.serve("www", "logo") == ("application/octet-stream", b"xyz")


def test_stays_below_root():
    solution.write("www/css/site.css", "a {}")
    absolute = solution.write("private/key", "hidden")
    for name in ["../private/key", "css/../../private/key", absolute]:
        assert "hidden" not in repr(outcome(solution.serve, "www", name))


def test_file_is_closed():
    solution.write("www/index.html", "hi")
    assert solution.files_left_open("www", "index.html") == 0
