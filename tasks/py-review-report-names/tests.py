import solution


def test_behaviour():
    names = ["annual_budget.csv", "notes.txt", "a.csv"]
    assert solution.report_titles(names) == ["A", "Annual budget"]


def test_only_the_ending_goes():
    assert solution.report_titles(["sales.csv", "misc.csv"]) == ["Misc", "Sales"]
